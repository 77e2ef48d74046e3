"""Where a model can run. Torch takes seconds to import, so it is asked only if it has to be."""

from __future__ import annotations

import functools
import os
import platform
import sys
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from lscnb import cache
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


@functools.cache
def _cpu_flags() -> list[str]:
    lines = CPU_INFO.read_text().splitlines() if CPU_INFO.exists() else []
    return next((line.split() for line in lines if line.startswith("flags")), [])


def cpu_has_bfloat16() -> bool:
    """Say whether Linux reports bfloat16 in hardware. Emulated, it is slower than float32."""
    return "avx512_bf16" in _cpu_flags() or "amx_bf16" in _cpu_flags()


def _try_int8() -> str:
    from lscnb.embedding.products import int8_levels

    return f"int8-{levels}" if (levels := int8_levels()) else "float32"


@functools.cache
def _stored_int8_trial() -> str:
    limits = [os.environ.get(f"{name}_MAX_CPU_ISA") for name in ("ONEDNN", "DNNL")]
    machine = metadata.version("torch"), platform.uname()[1:], _cpu_flags(), limits
    return cache.cached_json(cache.entry("devices", "int8", machine), _try_int8)


def int8_as_run() -> str:
    """Say what "int8" comes to here: weights up to 127 or up to 63, or single precision."""
    return _try_int8() if "torch" in sys.modules else _stored_int8_trial()
