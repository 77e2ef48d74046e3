from .company import collocate_changes as collocate_changes, collocates as collocates
from .findings import Discovery as Discovery
from .settings import Settings as Settings
from .shares import sense_shares as sense_shares
from .shift import shift_between as shift_between
