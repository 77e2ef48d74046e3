from .company import collocate_changes as collocate_changes, collocates as collocates
from .shares import sense_shares as sense_shares
