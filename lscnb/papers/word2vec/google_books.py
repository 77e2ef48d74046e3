"""Downloads the English Fiction 5-grams of Google Books, keeping only the years wanted."""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string import ascii_lowercase, digits

from lscnb.cache import write_text, writing
from lscnb.errors import Unavailable
from lscnb.files.download import NotFound, download, find_data, remote_size, writable_data_folder
from lscnb.papers.word2vec.ngrams import Years, read_ngram_file
from lscnb.progress import progress

BASE_URL = "https://storage.googleapis.com/books/ngrams/books"
VERSIONS = {"google-books-2": 2, "google-books-3": 3}

_OTHER_YEARS = "(other years)"


def file_urls(version: int) -> list[str]:
    """Version 2 also has a file for each part-of-speech tag, in which every n-gram is tagged."""
    if version == 3:
        return [f"{BASE_URL}/20200217/eng-fiction/5-{n:05}-of-01449.gz" for n in range(1449)]
    pairs = [first + second for first in ascii_lowercase for second in "_" + ascii_lowercase]
    return [
        f"{BASE_URL}/googlebooks-eng-fiction-all-5gram-20120701-{index}.gz"
        for index in [*digits, *pairs, "other", "punctuation"]
    ]


def _size(url: str) -> int | None:
    try:
        return remote_size(url)
    except NotFound:  # not every pair of letters begins an n-gram
        return None


def _sizes(version: int, folder: Path) -> dict[str, int]:
    """The files that exist, with their sizes. Kept, so that a finished download works offline."""
    listing = folder / "files.json"
    if not listing.exists():
        first, *others = urls = file_urls(version)
        sizes = [_size(first)]  # alone, so as to fail at once when offline
        with ThreadPoolExecutor(8) as pool:
            sizes += pool.map(_size, others)
        found = {url: size for url, size in zip(urls, sizes, strict=True) if size is not None}
        if not found:
            raise Unavailable(f"{BASE_URL} has none of the files")
        write_text(listing, json.dumps(found))
    return json.loads(listing.read_text())


def _keep_years(source: Path, target: Path, years: Years) -> None:
    """Write the wanted years in the format of version 2, and one total for each other year."""
    others: Counter[int] = Counter()
    with writing(target) as scratch, gzip.open(scratch, "wt", 3, encoding="utf-8") as file:
        for ngram, year, matches in read_ngram_file(source):
            if years[0] <= year <= years[1]:
                file.write(f"{ngram}\t{year}\t{matches}\t0\n")
            else:
                others[year] += matches
        file.writelines(f"{_OTHER_YEARS}\t{year}\t{total}\t0\n" for year, total in others.items())


def fetch_google_books(version: int, periods: Sequence[Years]) -> list[Path]:
    """The files for these periods. An interrupted download carries on where it stopped."""
    years = min(first for first, _ in periods), max(last for _, last in periods)
    name = f"google-books-{version}-{years[0]}-{years[1]}"
    folder = find_data(name) or writable_data_folder() / name
    try:
        sizes = _sizes(version, folder)
        paths = {url: folder / url.rpartition("/")[2] for url in sizes}
        if missing := [url for url in sizes if not paths[url].exists()]:
            size = sum(sizes[url] for url in missing) / 1e9
            print(
                f"Downloading {len(missing):,} files, {size:.2f} GB, into {folder}", file=sys.stderr
            )
        for url in progress(missing, desc="Google Books", unit=" files"):
            whole = folder / "whole" / paths[url].name
            whole.parent.mkdir(exist_ok=True)
            if not whole.exists():
                download(url, whole)
            _keep_years(whole, paths[url], years)
            whole.unlink()
    except Unavailable as error:
        advice = "download the 5-gram files yourself and name their folder as the corpus"
        raise Unavailable(f"{error}; {advice}") from error
    return list(paths.values())
