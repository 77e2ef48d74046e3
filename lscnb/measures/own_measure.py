"""A measure from a user's own file, which is named as in "mine:my_measure"."""

import functools
import importlib.util
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lscnb.cache import file_key
from lscnb.errors import LscnbError


def _blamed(path: Path, error: Exception) -> LscnbError:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    line = frames[-1].lineno if frames else getattr(error, "lineno", None)
    place = f"{path}, line {line}" if line else path
    return LscnbError(f"{place}: {type(error).__name__}: {error}")


@functools.lru_cache(maxsize=16)
def _load(path: Path, name: str, version: str) -> Callable:
    spec = importlib.util.spec_from_file_location(f"lscnb_own_{version}", path)
    assert spec
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        # From the source: Python's bytecode cache misses an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        raise _blamed(path, error) from error
    if not callable(function := getattr(module, name, None)):
        raise LscnbError(f"{path} has no function {name!r}.")
    return function


@dataclass(frozen=True)
class OwnMeasure:
    """It holds no code, so a worker can be sent it, and nothing runs until it is called."""

    path: Path
    name: str
    version: str  # a hash of the file

    def __call__(self, earlier: np.ndarray, later: np.ndarray) -> float:
        function = _load(self.path, self.name, self.version)
        try:
            return float(function(earlier, later))
        except Exception as error:
            raise _blamed(self.path, error) from error


def find_own_measure(name: str) -> OwnMeasure:
    file, _, function = name.rpartition(":")
    path = Path(f"{file.removesuffix('.py')}.py").expanduser().resolve()
    if not path.is_file():
        raise LscnbError(
            f"The measure {name!r} should be a function in {path}, which is not there."
        )
    return OwnMeasure(path, function, file_key(path))
