from .graded import apd as apd, prt as prt, unit as unit
from .scores import word_vectors as word_vectors
from .sweep import sweep_layers as sweep_layers
