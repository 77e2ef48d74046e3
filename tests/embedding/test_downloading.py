import os
import subprocess
import sys

import pytest

RESOLVE = """
import time

from lscnb.embedding.models import hub_file
from lscnb.errors import Unavailable

time.sleep = lambda seconds: None  # the hub waits between its attempts
try:
    hub_file("some/model", "config.json")
except Unavailable as error:
    print(error)
"""


@pytest.mark.parametrize("fault", ["a proxy that asks for a password", "a dropped connection"])
def test_a_failed_download_is_unavailable_and_no_traceback(fault, server, tmp_path):
    """In a process of its own, since the hub reads its address when it is imported."""
    env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    env |= {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(tmp_path / "hub")}
    if fault == "a dropped connection":
        server.answer = lambda request: None
    else:
        env |= {"HF_ENDPOINT": server.url.replace("http", "https"), "HTTPS_PROXY": server.url}
        server.answer = lambda request: request.reply(status=407)
    printed = subprocess.check_output([sys.executable, "-c", RESOLVE], env=env, text=True)
    assert server.requests and printed.startswith("some/model could not be downloaded")
