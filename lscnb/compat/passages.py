"""`lscnb.data.passages`, which is now two modules."""

from lscnb.files.paragraphs import *  # noqa: F403
from lscnb.files.streams import File
from lscnb.files.tei import read_tei_header, tei_paragraphs as tei_paragraphs


def tei_metadata(file: File) -> dict[str, str]:
    return read_tei_header(file).metadata
