"""The works that a text cites, as BibTeX or as references to read."""

import re
from collections.abc import Iterable
from importlib import resources

CITATION = "lscnb (2026)"


def _entries_in(text: str) -> list[str]:
    """Both "Wilson (1927)" and "(Wilson, 1927)" cite the entry that is headed with the first."""
    source = resources.files(__package__).joinpath("references.bib").read_text(encoding="utf-8")
    entries = re.findall(r"^% (.*) \((\d{4})\)\n((?:.+\n)+)", source, re.MULTILINE)
    return [
        entry for who, year, entry in entries if re.search(rf"{re.escape(who)}(, | \(){year}", text)
    ]


def bibliography(citations: Iterable[str]) -> str:
    """A credit for which lscnb has no entry becomes a comment."""
    parts = [
        p
        for citation in citations
        for p in _entries_in(citation) or [f"% No entry for: {citation}\n"]
    ]
    return "\n".join(dict.fromkeys(parts))


def _reference(entry: str) -> str:
    fields = {
        name: re.sub("[{}]", "", value) for name, value in re.findall(r"(\w+) = (.*),", entry)
    }
    authors = fields["author"].replace(" and others", " et al.").replace(" and ", "; ")
    places = (fields.get(name) for name in ("booktitle", "journal", "volume", "pages"))
    where = ", ".join(filter(None, places)).replace("--", "-")
    return f"{authors} ({fields['year']}). {fields['title']}. {where}".rstrip(". ") + "."


def cited_in(text: str) -> list[str]:
    return sorted(map(_reference, _entries_in(text)))
