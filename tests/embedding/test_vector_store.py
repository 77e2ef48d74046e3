import numpy as np
import pytest

from lscnb.embedding.store import VectorStore


def spans(numbers):
    return [(f"text {number // 3}", number % 3, 9) for number in numbers]


@pytest.mark.parametrize("seed", range(5))
def test_the_store_answers_like_a_dictionary(seed, tmp_path):
    rng, store, held = np.random.default_rng(seed), VectorStore(tmp_path), set()
    for step in range(12):
        numbers = rng.choice(60, rng.integers(1, 9), replace=False)
        deep = {"2": -numbers} if step % 2 else {}
        store.add(spans(numbers), {"1": numbers} | deep)
        held |= set(numbers) if deep else set()
        asked = rng.choice(70, step * 4)
        expected = [(place, n, -n) for place, n in enumerate(asked) if n in held]
        parts = store.read(spans(asked), ["1", "2"])
        found = [row for places, arrays in parts for row in zip(places, *arrays, strict=True)]
        assert sorted(found) == expected
        assert store.lacks(spans(asked), ["2"]).tolist() == [n not in held for n in asked]


@pytest.mark.parametrize("was_read", [True, False])
def test_a_damaged_file_is_lacking_and_can_be_written_again(tmp_path, was_read):
    store = VectorStore(tmp_path / "store")
    store.add(spans([1]), {"1": np.array([7])})
    if was_read:
        assert list(store.read(spans([1]), ["1"]))
    next(store.folder.iterdir()).write_bytes(b"damaged")
    assert not list(store.read(spans([1]), ["1"])) and store.lacks(spans([1]), ["1"]).all()
    store.add(spans([1]), {"1": np.array([7])})
    assert next(store.read(spans([1]), ["1"]))[1] == [7]
