"""Where a model can run. Torch takes seconds to import, so it is asked only if it has to be."""

from __future__ import annotations

import functools
import platform
import sys
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from lscnb.errors import LscnbError

if TYPE_CHECKING:
    import torch

CPU_INFO = Path("/proc/cpuinfo")


def choose_device(name: str = "auto") -> torch.device:
    import torch

    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    counts = {"cuda": gpus, "mps": int(torch.mps.is_available()), "cpu": 1}
    kinds = [kind for kind, number in counts.items() if number]
    numbered = [f"{kind}:{index}" for kind in kinds for index in range(counts[kind])]
    if name not in ("auto", *kinds, *numbered):
        usable = ", ".join(sorted([*kinds, *(n for n in numbered if n.startswith("cuda"))]))
        raise LscnbError(f"There is no device {name!r} here. Choose from auto, {usable}.")
    return torch.device(kinds[0] if name == "auto" else name)


@functools.cache
def _may_have_gpu() -> bool:
    return sys.platform == "darwin" or not metadata.version("torch").endswith("+cpu")


def device_kind(name: str) -> str:
    return choose_device(name).type if name != "cpu" and _may_have_gpu() else "cpu"


def cpu_is_x86() -> bool:
    return platform.machine() in ("x86_64", "AMD64")


def cpu_has_bfloat16() -> bool:
    """In hardware, as far as Linux tells. Emulated, it is slower than single precision."""
    flags = CPU_INFO.read_text().split() if CPU_INFO.exists() else []
    return "avx512_bf16" in flags or "amx_bf16" in flags
