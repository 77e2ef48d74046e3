import numpy as np
import pytest
from hypothesis import given, strategies as st

from lscnb import LscnbError, cache


@given(st.integers(0, 10_000), st.integers(1, 255))
def test_a_damaged_entry_is_absent_or_unchanged(tmp_path, place, flip):
    path, array = tmp_path / "entry", np.arange(40.0).reshape(8, 5)
    cache.save_arrays(path, {"a": array})
    content = bytearray(path.read_bytes())
    content[place % len(content)] ^= flip
    path.write_bytes(content)
    loaded = cache.load_arrays(path)
    assert loaded is None or np.array_equal(loaded["a"], array)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "out" / "table.csv"
    cache.write_text(path, "old")
    with pytest.raises(LscnbError, match="No space left"), cache.writing(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(p.name, p.read_text()) for p in path.parent.iterdir()] == [("table.csv", "old")]


def test_a_cached_file_is_made_once_and_again_when_damaged():
    made = []

    def get():
        return cache.cached_file("texts", "key", lambda path: made.append(path.write_text("whole")))

    get(), get()
    assert len(made) == 1
    get().write_text("who")
    assert get().read_text() == "whole" and len(made) == 2
