"""What stays out of results that get shared: local paths and, if asked, sentences."""

import re

import pandas as pd
from bs4 import BeautifulSoup

from lscnb.cache import cache_folder
from lscnb.files.download import data_folder
from lscnb.report.markup import notes_html

LEFT_OUT = "Usage sentences are left out of this report."
# The folders of an absolute path, on any system.
_FOLDERS = re.compile(
    r"""(?:(?<![\w:/.~])~?/|\b[A-Za-z]:[\\/]|\\\\)"""
    r"""(?:[^\s/\\"](?:(?![.,:;'] | ~?/)[^/\\"\n])*[/\\])+"""
)


def without_local_paths(text: str) -> str:
    """A message that names a file keeps only the file's own name."""
    for folder, name in ((data_folder(), "$LSCNB_DATA"), (cache_folder(), "$LSCNB_CACHE")):
        text = re.sub(rf"(?<![\w/]){re.escape(str(folder))}(?![\w-])", name, text)
    return _FOLDERS.sub("", text)


def without_sentences(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=["context", "start", "end"], errors="ignore")


def without_marked_sentences(body: str) -> str:
    soup = BeautifulSoup(body, "html.parser")
    for sentence in soup.select(".sentence"):
        sentence.decompose()
    for link in soup.select('a[href^="#usages"]'):
        link.unwrap()
    for table in soup.select("figure.sentences .scroll"):
        table.replace_with(BeautifulSoup(notes_html([LEFT_OUT]), "html.parser"))
    return str(soup)
