from .experiments import Experiments as Experiments
from .params import short_name as short_name, years as years
from .session import Study as Study, open_study as open_study
