import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest


@pytest.mark.skipif(os.name == "nt", reason="it reads POSIX permissions")
def test_the_browser_is_given_a_private_file_and_not_the_token(browser_page):
    browser = Path("browser").absolute()
    browser.write_text('#!/bin/sh\necho "$@"\n')
    browser.chmod(0o755)
    command = [sys.executable, "-P", "-m", "lscnb", "explore", "--port", "0"]
    environment = os.environ | {"BROWSER": str(browser), "TMPDIR": str(Path.cwd())}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address, argument = (server.stdout.readline().strip() for _ in range(2))
            assert address.partition("token=")[2] not in argument
            assert Path(url2pathname(urlparse(argument).path)).parent.stat().st_mode & 0o77 == 0
            browser_page.goto(argument)
            browser_page.get_by_text("Bring your texts").wait_for(timeout=300_000)
        finally:
            server.terminate()
