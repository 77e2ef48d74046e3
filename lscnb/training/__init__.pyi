from .averaging import average as average
from .trainer import SMALL_BASE as SMALL_BASE, train as train
