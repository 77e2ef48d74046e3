import os
import subprocess
import sys
import time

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
WATCH = """
from lscnb.embedding.models import Model, download_weights, is_downloaded
from lscnb.progress import silently, watching

def stop(*report):
    print(*report)
    raise RuntimeError("The user has asked for something else.")

with watching(stop), silently():
    download_weights(Model("some/model", "a" * 40, 2, local=False))
assert is_downloaded("some/model", "a" * 40)
"""


def hub_at(server, folder):
    env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    return env | {"HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(folder / "hub")}


def test_a_download_reports_its_size_and_is_not_given_up(server, tmp_path):
    def answer(request):
        headers = {"X-Repo-Commit": "a" * 40, "ETag": '"weights"'}
        if not request.path.endswith(".bin"):
            request.reply(status=404, headers=headers | {"X-Error-Code": "EntryNotFound"})
            return
        request.reply(headers=headers, length=3_000_000)
        if request.command == "GET":
            time.sleep(1)  # quicker work shows no bar
            request.wfile.write(bytes(3_000_000))

    server.answer = answer
    env = hub_at(server, tmp_path)
    printed = subprocess.check_output([sys.executable, "-c", WATCH], env=env, text=True)
    assert printed.splitlines()[-1] == "Downloading model (3 MB) 3000000 3000000"


@pytest.mark.parametrize("fault", ["a proxy that asks for a password", "a dropped connection"])
def test_a_failed_download_is_unavailable_and_no_traceback(fault, server, tmp_path):
    """In a process of its own, since the hub reads its address when it is imported."""
    env = hub_at(server, tmp_path)
    if fault == "a dropped connection":
        server.answer = lambda request: None
    else:
        env |= {"HF_ENDPOINT": server.url.replace("http", "https"), "HTTPS_PROXY": server.url}
        server.answer = lambda request: request.reply(status=407)
    printed = subprocess.check_output([sys.executable, "-c", RESOLVE], env=env, text=True)
    assert server.requests and printed.startswith("some/model could not be downloaded")
