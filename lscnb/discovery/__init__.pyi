from .checking import sample_to_check as sample_to_check, sorting_accuracy as sorting_accuracy
from .company import collocate_changes as collocate_changes, collocates as collocates
from .findings import Discovery as Discovery
from .labels import keep_edits as keep_edits
from .quotations import (
    cited as cited,
    concordance as concordance,
    earliest as earliest,
    typical as typical,
)
from .settings import Settings as Settings
from .shares import sense_shares as sense_shares
from .texts import open_texts as open_texts
from .trends import by_group as by_group, frequency_by_year as frequency_by_year
from .workbench import Workbench as Workbench, open_workbench as open_workbench
