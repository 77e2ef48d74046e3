"""The seam, on a real Dask cluster of separate processes on loopback."""

import os
import signal
import socket
import threading
from pathlib import Path

import pandas as pd
import pytest
import yaml
from distributed import Client, LocalCluster
from threadpoolctl import threadpool_info

from lscnb import LscnbError, embed, parallel
from lscnb.parallel import run_all, use_scheduler
from lscnb.study.run import run_study


@pytest.fixture
def cluster(tmp_path, request):
    """Workers with a cache of their own, and no limit on their threads from the environment."""
    env = {"LSCNB_CACHE": str(tmp_path / "elsewhere"), "OPENBLAS_NUM_THREADS": "4"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50, "env": env}
    options["preload"] = "from lscnb.collector import collect_rarely\ncollect_rarely()"
    size = getattr(request, "param", 2)
    with LocalCluster(n_workers=size, threads_per_worker=1, **options) as running:
        yield running
        use_scheduler(None)


def test_tasks_run_in_order_elsewhere_on_one_core_and_failures_are_told(cluster, tmp_path):
    def describe(number):
        import numpy  # noqa: F401

        return number, os.getpid(), {pool["num_threads"] for pool in threadpool_info()}

    def run(function, tasks):
        return list(run_all(function, tasks, total=len(tasks), label=""))

    use_scheduler(cluster.scheduler_address)
    numbers, processes, threads = zip(*run(describe, [(n,) for n in range(9)]), strict=True)
    assert numbers == tuple(range(9)) and os.getpid() not in processes
    assert set().union(*threads) == {1}
    with pytest.raises(ZeroDivisionError):
        run(divmod, [(1, 0)])
    cluster.scheduler.allowed_failures = 0
    with pytest.raises(LscnbError, match="ended every worker"):
        run(os._exit, [(1,)])


@pytest.mark.parametrize("cluster", [1], indirect=True)  # each worker would import torch
def test_embedding_needs_no_shared_cache(cluster, model, usages, monkeypatch, tmp_path):
    expected = embed(usages, model).of("post")
    monkeypatch.setenv("LSCNB_CACHE", str(tmp_path / "fresh"))
    monkeypatch.setattr("lscnb.embedding.encoder.load_encoder", None)  # here, not on the workers
    use_scheduler(cluster.scheduler_address)
    assert embed(usages, model).of("post") == pytest.approx(expected, abs=1e-6)
    assert not (tmp_path / "elsewhere").exists()


def test_tables_equal_the_local_ones_though_a_worker_is_killed(cluster, run, small_params):
    pytest.importorskip("gensim")
    killed, finished = [], threading.Event()

    def kill_a_busy_worker():
        with Client(cluster, set_as_default=False) as client:
            processes = client.run(os.getpid)
            while not killed and not finished.wait(0.05):
                if busy := [worker for worker, tasks in client.processing().items() if tasks]:
                    os.kill(processes[busy[0]], signal.SIGKILL)
                    killed.append(busy[0])

    Path("small.yaml").write_text(yaml.dump(small_params))
    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    try:
        run_study("small.yaml", {"scheduler": cluster.scheduler_address}, ["layers", "word2vec"])
    finally:
        finished.set(), killer.join()
    tables = sorted(Path("runs/small/tables").glob("*.csv"))
    assert killed and {"periti-table-8", "hellrich-table-1"} <= {path.stem for path in tables}
    for path in tables:
        pd.testing.assert_frame_equal(pd.read_csv(path), pd.read_csv(run / "tables" / path.name))


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(LscnbError, match=f"No Dask scheduler answers at {address}"):
            use_scheduler(address)
