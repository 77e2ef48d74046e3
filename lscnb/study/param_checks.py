"""Checks of single params, and their use as pydantic validators."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import regex
from pydantic import AfterValidator

from lscnb.errors import LscnbError, unknown
from lscnb.papers.benchmarks.catalogue import BENCHMARKS, PLANTED


def checked_by(check: Callable[[Any], object]) -> AfterValidator:
    def validate(value: Any) -> Any:
        try:
            check(value)
        except LscnbError as error:
            raise ValueError(str(error)) from None
        return value

    return AfterValidator(validate)


def one_of(kind: str, *valid: str) -> AfterValidator:
    def check(name: str) -> None:
        if name not in valid:
            raise unknown(kind, name, valid)

    return checked_by(check)


def check_url(url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username or parts.query:
        raise LscnbError("Expected an address such as http://localhost:8080/v1, with no key in it.")


def check_usages(name: str) -> None:
    if not Path(name).expanduser().exists() and name not in (*BENCHMARKS, PLANTED):
        raise LscnbError(f"There is no file, folder or benchmark {name!r}.")


def check_name(name: str) -> None:
    if not regex.fullmatch(r"[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .+-]*", name):
        raise LscnbError(
            f"{name!r} cannot name a folder. Begin with a letter or a digit, and use only those, "
            "spaces and . + - _"
        )
