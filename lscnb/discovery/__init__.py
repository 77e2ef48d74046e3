"""Finds which words of a corpus changed, when and how."""

from lscnb.discovery.company import collocate_changes, collocates
from lscnb.senses.shares import sense_shares

__all__ = ["collocate_changes", "collocates", "sense_shares"]
