from .layers import (
    NAMED as NAMED,
    parse_layers as parse_layers,
    single_layers as single_layers,
    sweep_choices as sweep_choices,
)
from .models import MODELS as MODELS, SENSE_ENCODERS as SENSE_ENCODERS
from .recipe import PAPER as PAPER, RECOMMENDED as RECOMMENDED, Recipe as Recipe
