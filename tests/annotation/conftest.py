import shutil

import pytest

from lscnb.workbench import open_workbench


@pytest.fixture
def open_bank(corpus_folder, sense_encoder):
    """Opens "bank" in a copy of the letters. It is a river's up to row 143, and then money's."""
    shutil.copytree(corpus_folder, "letters")

    def call(source="letters", **settings):
        settings = {"language": "en", "periods": 60, "model": sense_encoder} | settings
        word = (bench := open_workbench(source, ".", **settings)).word("bank")
        word.bench = bench
        return word

    return call
