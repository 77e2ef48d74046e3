"""The BibTeX entries for what a run credits."""

import re
from collections.abc import Iterable
from importlib import resources


def bibliography(citations: Iterable[str]) -> str:
    """A credit for which lscnb has no entry becomes a comment."""
    text = resources.files(__package__).joinpath("references.bib").read_text(encoding="utf-8")
    entries = dict(re.findall(r"^% (.*)\n((?:.+\n)+)", text, re.MULTILINE))
    parts = []
    for citation in citations:
        found = [entry for short, entry in entries.items() if short in citation]
        parts += found or [f"% No entry for: {citation}\n"]
    return "\n".join(dict.fromkeys(parts))
