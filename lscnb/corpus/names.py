"""Keeps a user's folders apart from the catalogues' entries of the same name."""

from collections.abc import Iterable


def distinct_name(name: str, catalogue: Iterable[str]) -> str:
    """Case does not count, as it does not in some file systems."""
    return f"own-{name}" if name.casefold() in catalogue else name
