"""Checks of single params, and their use as pydantic validators."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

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


def check_usages(name: str) -> None:
    if not Path(name).expanduser().exists() and name not in (*BENCHMARKS, PLANTED):
        raise LscnbError(f"There is no file, folder or benchmark {name!r}.")


def check_stored_results(folder: str) -> None:
    if not Path(folder, "store").expanduser().is_dir():
        raise LscnbError(
            f"{folder} has no store of results. The papers' is in figures/ of lscnb's repository, "
            "and `lscnb run paper` writes one."
        )


def check_name(name: str) -> None:
    if not regex.fullmatch(r"[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .+-]*", name):
        raise LscnbError(
            f"{name!r} cannot name a folder. Begin with a letter or a digit, and use only those, "
            "spaces and . + - _"
        )
