from .bench import Workbench as Workbench, open_workbench as open_workbench
from .checking import sample_to_check as sample_to_check, sorting_accuracy as sorting_accuracy
from .corrections import keep_edits as keep_edits
from .quotations import (
    cited as cited,
    concordance as concordance,
    earliest as earliest,
    typical as typical,
)
from .readers import Agreement as Agreement
from .trends import by_group as by_group, frequency_by_year as frequency_by_year
