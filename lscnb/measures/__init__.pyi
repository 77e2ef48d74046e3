from .graded import (
    amd as amd,
    ap_jsd as ap_jsd,
    apd as apd,
    prt as prt,
    unit as unit,
    widid as widid,
)
from .scores import word_vectors as word_vectors
from .sweep import sweep_layers as sweep_layers
