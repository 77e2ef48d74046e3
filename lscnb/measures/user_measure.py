"""A measure from a user's own file, which is named as in "mine:my_measure"."""

import ast
import functools
import importlib.util
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from lscnb.cache import content_key, file_key
from lscnb.errors import LscnbError

_INSTALLED = sys.prefix, sys.base_prefix


def _blamed(path: Path, error: Exception) -> LscnbError:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    line = frames[-1].lineno if frames else getattr(error, "lineno", None)
    place = f"{path}, line {line}" if line else path
    return LscnbError(f"{place}: {type(error).__name__}: {error}")


@functools.lru_cache(maxsize=16)
def _load(path: Path, name: str, version: str) -> Callable:
    spec = importlib.util.spec_from_file_location(f"lscnb_measure_{version}", path)
    assert spec
    imports = _with_imports(path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    for name_imported, imported in list(sys.modules.items()):
        if Path(getattr(imported, "__file__", None) or "") in imports:
            del sys.modules[name_imported]  # it may have been edited since
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        # From the source: Python's bytecode cache misses an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        raise _blamed(path, error) from error
    if not callable(function := getattr(module, name, None)):
        raise LscnbError(f"{path} has no function {name!r}.")
    return function


@dataclass(frozen=True)
class UserMeasure:
    """It holds no code, so a worker can be sent it, and nothing runs until it is called."""

    path: Path
    name: str
    version: str  # a hash of the file, and of the modules that it imports

    def __call__(self, earlier: np.ndarray, later: np.ndarray) -> float:
        function = _load(self.path, self.name, self.version)
        try:
            return float(function(earlier, later))
        except Exception as error:
            raise _blamed(self.path, error) from error


def _imported_names(path: Path) -> set[str]:
    names = set()
    with suppress(SyntaxError, ValueError):  # which running the file reports
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", None) or ""
                names |= {module, *(f"{module}.{name.name}".strip(".") for name in node.names)}
    return names - {""}


def _with_imports(path: Path) -> list[Path]:
    """List a file, and all that it imports from outside Python's own and installed packages."""
    folders = [Path(entry) for entry in sys.path if not entry.startswith(_INSTALLED)]
    files = [path]
    for file in files:
        for name, folder in product(sorted(_imported_names(file)), [file.parent, *folders]):
            module = folder.resolve().joinpath(*name.split("."))
            for source in (module.with_suffix(".py"), module / "__init__.py"):
                if source.is_file() and source not in files and not name.startswith("lscnb"):
                    files.append(source)
    return files


def find_user_measure(name: str) -> UserMeasure:
    file, _, function = name.rpartition(":")
    path = Path(f"{file.removesuffix('.py')}.py").expanduser().resolve()
    if not path.is_file():
        raise LscnbError(
            f"The measure {name!r} should be a function in {path}, which is not there."
        )
    return UserMeasure(path, function, content_key([file_key(f) for f in _with_imports(path)]))
