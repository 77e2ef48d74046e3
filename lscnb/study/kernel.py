"""Starts notebooks in the Python that runs lscnb, whatever kernels the user has registered."""

import sys

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from traitlets import default

_LAUNCH = (
    "from lscnb.collector import collect_rarely; collect_rarely(); "
    "from ipykernel.kernelapp import launch_new_instance; launch_new_instance()"
)


class CurrentPython(KernelSpecManager):
    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        command = [sys.executable, "-P", "-c", _LAUNCH, "-f", "{connection_file}"]
        command += ["--log-level=CRITICAL", "--HistoryManager.enabled=False"]
        return KernelSpec(argv=command, display_name="lscnb", language="python")


class CurrentPythonKernel(AsyncKernelManager):
    @default("kernel_spec_manager")
    def _current_python(self) -> KernelSpecManager:
        return CurrentPython()
