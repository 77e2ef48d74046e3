"""Describes the types of a shard in one language. Another language needs no new reading."""

import functools
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from lscnb.text.languages import has_content, is_in_lexicon
from lscnb.text.lemmas import lemma_of, search_keys
from lscnb.text.spelling import lower, normal_form, plain_form
from lscnb.text.words import joined_word

_TEXT = pa.string()
_DESCRIPTION = {
    "form": _TEXT,
    "lower": _TEXT,
    "lemma": _TEXT,
    "lemma_key": _TEXT,
    "keys": pa.list_(_TEXT),  # the normal forms that find it
    "has_content": pa.bool_(),
    "is_known": pa.bool_(),  # null for a number, or what may be a name
}


@functools.lru_cache(maxsize=1 << 18)
def _describe(type: str, language: str | None) -> tuple:
    form, _, *stated = type.split("\t") if "\t" in type else (type, "")
    lemma = plain_form(stated[0], language) if stated else lemma_of(form, language)
    small = lower(form, language).replace("’", "'")
    keys = search_keys(form, stated, language)
    described = form, small, lemma, normal_form(lemma, language), keys
    return *described, has_content(form, language), is_in_lexicon(form, language)


def describe_types(source: Path, language: str | None, target: Path) -> None:
    table = parquet.ParquetFile(source).read()
    rows = [_describe(type, language) for type in table["type"].to_pylist()]
    for number, (name, kind) in enumerate(_DESCRIPTION.items()):
        table = table.append_column(name, pa.array([row[number] for row in rows], kind))
    parquet.write_table(table, target)


def describe_hyphenated(source: Path, language: str | None, target: Path) -> None:
    """Give each two tokens that may be one word, as in "to-day", the keys of that word."""
    table, keys = parquet.ParquetFile(source).read(), []
    for pair in zip(table["head"].to_pylist(), table["tail"].to_pylist(), strict=True):
        joined = joined_word(*(type.partition("\t")[0] for type in pair))
        keys.append(search_keys(joined, [], language) if joined else [])
    parquet.write_table(table.append_column("keys", pa.array(keys, pa.list_(_TEXT))), target)
