"""A killed run, a full disk and a shared cache. Each keeps finished work and ends right."""

import errno
import io
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest

from lscnb import LscnbError, change_scores, embed
from lscnb.embedding.models import resolve_model
from lscnb.embedding.vectors import Vectors
from lscnb.files.table_writer import write_table

DIES_IN_ITS_SECOND_WRITE = """
import os, pathlib, signal
from lscnb.cli import main
write, calls = pathlib.Path.write_bytes, []
def dying(path, content):
    calls.append(path)
    write(path, content if len(calls) == 1 else content[: len(content) // 2])
    if len(calls) == 2:
        os.kill(os.getpid(), signal.SIGKILL)
pathlib.Path.write_bytes = dying
main()
"""
KEEPS_WORKERS_BUSY = """
import os, time
from lscnb.parallel import run_all
def work():
    print(os.getpid(), flush=True)
    time.sleep(600)
list(run_all(work, [(), ()], total=2, label="", workers=2))
"""


@pytest.fixture
def expected(model, usages, monkeypatch, tmp_path):
    usages.to_csv("usages.csv", index=False)
    with monkeypatch.context() as apart:
        apart.setenv("LSCNB_CACHE", str(tmp_path / "undisturbed"))
        return pytest.approx(change_scores(embed(usages, model)).to_dict(), rel=1e-5)


def unfinished(model, usages):
    vectors = Vectors(usages, resolve_model(model))
    return {lemma for lemma, _ in vectors.missing(vectors.lemmas, vectors.depth)}


def test_a_run_killed_in_the_middle_of_a_write(model, usages, expected):
    command = [sys.executable, "-c", DIES_IN_ITS_SECOND_WRITE, "score", "usages.csv"]
    assert subprocess.run([*command, "--model", model]).returncode == -signal.SIGKILL
    assert unfinished(model, usages) == {"stock", "post"}
    assert change_scores(embed(usages, model)).to_dict() == expected


def test_a_full_disk(model, usages, expected, monkeypatch, tmp_path):
    write, room = Path.write_bytes, [20_000]

    def filling(path, content):
        write(path, content[: room[0]])
        room[0] -= len(content)
        if room[0] < 0:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full, pytest.raises(LscnbError, match="cache.*No space left"):
        full.setattr(Path, "write_bytes", filling)
        embed(usages, model)
    assert unfinished(model, usages) == {"stock", "post"} and not list(tmp_path.rglob("*.partial"))
    assert change_scores(embed(usages, model)).to_dict() == expected


def test_two_runs_on_one_cache(model, usages, expected):
    command = [sys.executable, "-m", "lscnb", "score", "usages.csv", "--model", model]
    for process in [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in "ab"]:
        table = pd.read_csv(io.StringIO(process.communicate()[0]), index_col="lemma")
        assert process.returncode == 0 and table["score"].to_dict() == expected
    assert not unfinished(model, usages)


def test_a_full_disk_keeps_the_earlier_workbook(monkeypatch):
    def full(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_table(pd.DataFrame({"word": ["car"]}), "words.xlsx")
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(LscnbError, match="words.xlsx.*No space left"):
        write_table(pd.DataFrame({"word": ["cart"]}), "words.xlsx")
    assert pd.read_excel("words.xlsx", engine="openpyxl")["word"].tolist() == ["car"]


def test_workers_end_with_a_run_that_is_killed():
    with subprocess.Popen(
        [sys.executable, "-c", KEEPS_WORKERS_BUSY], stdout=subprocess.PIPE
    ) as run:
        workers = [psutil.Process(int(run.stdout.readline())) for _ in range(2)]
        run.kill()
    _, alive = psutil.wait_procs(workers, timeout=60)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
