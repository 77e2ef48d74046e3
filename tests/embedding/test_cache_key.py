import sys

from lscnb.embedding import devices
from lscnb.embedding.models import Model


def key(precision):
    return Model("a", "1", 1, True, precision).key


def test_the_key_says_what_8_bits_came_to(monkeypatch):
    keys = []
    for levels in (127, 63, None):
        monkeypatch.setattr("lscnb.embedding.products.int8_levels", lambda levels=levels: levels)
        keys.append(key("int8"))
    assert len(set(keys)) == 3 and keys[2] == key("float32")


def test_without_torch_the_trial_is_stored_for_each_instruction_set(monkeypatch):
    def key_in_new_process(levels, instructions):
        devices._stored_int8_trial.cache_clear()
        monkeypatch.setattr(devices, "_try_int8", lambda: f"int8-{levels}")
        monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", instructions)
        return key("int8")

    monkeypatch.delitem(sys.modules, "torch", raising=False)
    first = key_in_new_process(127, "ALL")
    assert key_in_new_process("not asked", "ALL") == first != key_in_new_process(63, "AVX2")
    devices._stored_int8_trial.cache_clear()
