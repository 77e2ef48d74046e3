"""The public names for studying one word up close."""

from lscnb.annotation.quotations import concordance
from lscnb.annotation.word import Word
from lscnb.annotation.workbench import Workbench, open_workbench
from lscnb.chat import Endpoint

__all__ = ["Endpoint", "Word", "Workbench", "concordance", "open_workbench"]
