"""Opens the texts that the page names or uploads, and says what was read."""

import re
from pathlib import Path, PureWindowsPath
from typing import Any

from lscnb.cache import file_key
from lscnb.corpus.quality import quality_notes, shown_quality
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.errors import LscnbError, count
from lscnb.explorer.views import Answer, as_rows
from lscnb.report.glossary import in_words
from lscnb.study.params import Params
from lscnb.study.texts import params_for

LARGEST_UPLOAD = 2 * 10**9  # bytes; a larger file is quicker to name by its path
SHOWN_DOCUMENTS = 8
MOST_VALUES = 300  # of a column, for it to have a menu
_OF_ANY_TEXTS = {"model", "device", "precision", "seed", "reader", "candidates", "min_frequency"}
_OF_ANY_TEXTS |= {"llm_url", "llm_model", "llm_max_calls", "llm_concurrency", "llm_language"}
_OF_ANY_TEXTS |= {"report_sentences"}


def choice_of(params: Params) -> Answer:
    """Give the values of the form in which texts are chosen."""
    periods = params.periods or ""
    return {
        "source": params.source,
        "language": params.language or "",
        "periods": " ".join(periods) if isinstance(periods, list) else str(periods),
        "metadata": params.metadata or "",
        "columns": params.columns,
    }


def chosen_params(first: Params, choice: dict[str, Any]) -> Params:
    """Other texts have another folder, and none of the first texts' settings."""
    source, metadata = (choice[name].strip().strip("\"'") for name in ("source", "metadata"))
    if not source:
        raise LscnbError("Type a path, upload a file, or choose one of the corpora above.")
    chosen = {
        "columns": {role: header for role, header in choice["columns"].items() if header},
        "language": choice["language"].strip(),
        "metadata": metadata or None,
        "periods": choice["periods"].replace(",", " ").split(),
    }
    if source == first.source:
        return Params.checked(first.model_dump() | chosen)
    values = first.model_dump(include=_OF_ANY_TEXTS) | chosen
    if first.out and not first.source:
        return params_for(source, values, first.folder)
    return params_for(source, values, first.folder.parent)


def describe(texts: EmbeddedCorpus, params: Params) -> Answer:
    corpus, index = texts.corpus, texts.index
    documents = index.documents.assign(words=index.sizes.to_numpy())
    shown = documents.iloc[:: max(1, len(documents) // SHOWN_DOCUMENTS)]
    metadata = index.documents.drop(columns=["id", "date", "year", "period"])
    metadata = metadata.astype(object).fillna("").astype(str)
    values = {name: sorted(set(cells) - {""}) for name, cells in metadata.items()}
    return {
        "name": in_words(corpus.name),
        "size": f"{count(len(documents), 'document')} and {count(index.tokens.sum(), 'word')}",
        "dates": f"Dates are from {corpus.dated_by}.",
        "language": corpus.language or "",
        "periods": index.periods,
        "hasYears": bool(documents["year"].notna().all()),
        "sizes": as_rows(shown_quality(index)),
        "quality": " ".join(quality_notes(index)),
        "documents": as_rows(shown.drop(columns=["period", "year"]).iloc[:SHOWN_DOCUMENTS, :7]),
        "roles": corpus.roles,
        "headers": list(dict.fromkeys([*corpus.roles.values(), *metadata])),
        "columns": {name: cells for name, cells in values.items() if 1 < len(cells) <= MOST_VALUES},
        "assistant": {"chat": ""}
        | {
            name: getattr(params, f"llm_{name}") or ""
            for name in ("url", "model", "language", "instruction")
        },
        "folder": str(params.folder),
    }


def receive(folder: Path, name: str, offset: int, size: int, content: bytes) -> Path:
    """One piece of an upload. The file appears when it is whole, and an earlier one is kept."""
    if size > LARGEST_UPLOAD:
        raise LscnbError(f"{name} is over {LARGEST_UPLOAD // 10**9} GB. Type its path instead.")
    path = folder / "uploads" / re.sub(r"^\.+", "_", PureWindowsPath(name).name or "texts")
    partial = path.with_name(f".{path.name}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("ab" if offset else "wb") as file:
        file.write(content)
    if offset + len(content) < size:
        return path
    if path.exists() and file_key(path) != file_key(partial):
        path.replace(path.with_name(f"earlier-{file_key(path)[:8]}-{path.name}"))
    return partial.replace(path)
