import signal
import subprocess
import sys
import time

import pytest

ENDLESS = """
import sys
import pandas as pd
import lscnb
from lscnb.corpus import index

corpus = lscnb.read_corpus(pd.DataFrame({"text": ["A car."], "year": [1900]}), language="en")
endless = "SELECT sum(hash(a.range * b.range)) FROM range(10000000) a, range(10000000) b"
fetch, types = index._fetch, index._TYPES
def announcing(cursor, sql, *rest):
    if sql == endless:
        print("started", flush=True)
    return fetch(cursor, sql, *rest)
index._fetch = announcing
try:
    if sys.argv[1] == "building":
        index._TYPES = endless
    index.open_index(corpus).query(endless)
except KeyboardInterrupt:
    index._TYPES = types
    print(index.open_index(corpus).tokens.sum(), "words")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent there")
@pytest.mark.parametrize("stage", ["building", "querying"])
def test_ctrl_c_stops_a_query_and_leaves_the_index_usable(stage):
    allow = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", allow + ENDLESS, stage]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "started\n"
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0 and process.stdout.read().endswith("2 words\n")
        finally:
            process.kill()
