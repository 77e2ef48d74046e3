"""The one seam for parallel work.

Work runs on this machine or, after `use_scheduler`, on a Dask cluster.
"""

import functools
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import psutil
from joblib import Parallel, ParallelBackendBase, delayed, effective_n_jobs
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import threadpool_limits

from lscnb.collector import collect_rarely
from lscnb.errors import LscnbError
from lscnb.progress import progress

T = TypeVar("T")

CONNECT_SECONDS = 10

# Per thread, so that work started while joblib prepares a task stays here and cannot deadlock.
_cluster = threading.local()


def use_scheduler(address: str | None) -> None:
    """Send parallel work to the Dask scheduler at this address, or in this scheduler file.

    None brings it back to this machine.
    """
    if on_cluster():
        _cluster.client.close()
    _cluster.client = None
    if address is None:
        return
    try:
        from distributed import Client
    except ImportError:
        raise LscnbError("A scheduler needs Dask: pip install 'lscnb[cluster]'.") from None
    place = {"scheduler_file" if address.endswith(".json") else "address": address}
    try:
        client = Client(**place, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LscnbError(f"No Dask scheduler answers at {address}: {error}") from error
    if not client.nthreads():
        print(f"Waiting for a worker to join {address}", file=sys.stderr)
        client.wait_for_workers(1)
    _cluster.client = client


def on_cluster() -> bool:
    return getattr(_cluster, "client", None) is not None


class _Dask(ParallelBackendBase):
    """joblib's own Dask backend hangs when a task kills its workers, and ignores a lone worker."""

    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__(nesting_level=0)
        self.client = client

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, sum(self.client.nthreads().values()))

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Any:
        future = self.client.submit(func, pure=False)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Any) -> Any:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker as error:
            raise LscnbError(
                "A task ended every worker that tried it, most likely for lack of memory."
            ) from error
        except Exception as error:
            if future.status == "error":  # the task's own
                raise
            raise LscnbError("The Dask scheduler is gone. Finished work is kept.") from error


def release_workers() -> None:
    """End this machine's idle worker processes, which would hold their memory for minutes."""
    get_reusable_executor(reuse=True).shutdown()


def one_thread() -> AbstractContextManager:
    """The number of BLAS threads changes the order of sums, and so the last digits of results."""
    return threadpool_limits(1, "blas")


@functools.cache
def end_with_process(parent: int) -> None:
    """End this process soon after that one, which cannot stop it if it is itself killed."""

    def watch() -> None:
        while psutil.pid_exists(parent) and parent in (p.pid for p in psutil.Process().parents()):
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _on_one_thread(parent: int, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    if os.getpid() != parent:
        end_with_process(parent)
        collect_rarely()
    with one_thread():
        return function(*arguments)


def _on_worker(function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    threadpool_limits(1)  # for good: a worker's other threads run tasks too
    return function(*arguments)


def run_all(
    function: Callable[..., T],
    tasks: Iterable[tuple[Any, ...]],
    *,
    total: int,
    label: str,
    workers: int | None = None,
    threads: bool = False,
) -> Iterator[T]:
    """Yield `function(*task)` for each task, in order, with one core for each.

    On this machine `workers=None` uses every core, and `threads` suits short tasks that release
    the GIL. A cluster uses all its workers.
    """
    if total == 0:
        return
    options: dict[str, Any] = {"return_as": "generator", "batch_size": 1, "max_nbytes": None}
    wrapper: Callable[..., T]
    if on_cluster():
        pool, wrapper = Parallel(-1, backend=_Dask(_cluster.client), **options), _on_worker
    else:
        jobs = min(total, effective_n_jobs(workers or -1))
        pool = Parallel(jobs, prefer="threads" if threads else "processes", **options)
        wrapper = functools.partial(_on_one_thread, os.getpid())
    calls = (delayed(wrapper)(function, task) for task in tasks)
    with one_thread():  # threads would otherwise restore one another's limits
        yield from progress(pool(calls), total=total, desc=label)
