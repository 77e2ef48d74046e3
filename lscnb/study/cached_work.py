"""Notes in the cache which slow work is there, so that a dry run knows it under any run's name."""

from pathlib import Path

from lscnb import cache
from lscnb.study.params import Params

_TEXTS = "corpus usages columns encoding sheet day_first dates_from remove clean language words"
_SAMPLE = "periods period_years candidates min_frequency also_scan usages_per_period seed"
_WORD2VEC = " ".join(name for name in Params.model_fields if name.startswith("w2v_"))
# For each notebook: the part of the cache that its slow work goes to, and the params behind it.
_SLOW_WORK = {
    "word2vec": ("word2vec", f"{_WORD2VEC} seed"),
    "own-corpus": ("vectors", f"{_TEXTS} {_SAMPLE} models precision"),
}


def _note(notebook: str, params: Params) -> Path:
    kind, names = _SLOW_WORK[notebook]
    values = params.model_dump(include=set(names.split()) - {"w2v_word"})
    return cache.folder(kind, f"finished-{cache.content_key(notebook, values)}")


def note_cached(notebook: str, params: Params) -> None:
    if notebook in _SLOW_WORK:
        cache.write_text(_note(notebook, params), "")


def is_cached(notebook: str, params: Params) -> bool:
    return _note(notebook, params).exists()
