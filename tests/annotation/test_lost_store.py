"""A store that is deleted, damaged, doubled or read-only is noticed, and nothing in it is lost."""

import random
import shutil
from pathlib import Path

import pytest

from lscnb.annotation import repairs
from lscnb.annotation.senses import Senses
from lscnb.annotation.sheets import Sheets
from lscnb.annotation.store import Store, StoreLost
from lscnb.errors import LscnbError, LscnbWarning, muted

STORE, COPY = Path("judgments.sqlite"), Path("judgments.sqlite.bak")


def opened(folder="."):
    sheets = Sheets(Path(folder, "labels.csv"), Path(folder, "sense-names.csv"), "Ann", "en")
    sheets.sync()
    return sheets


def judge(sheets, number, name):
    """Add a label, and a rule with the same sense."""
    with sheets.store.step("a label and a rule") as step:
        senses = Senses.stored(step, "bank")
        id = senses.find_or_add(name)
        senses.save(step, "bank")
        label = {"anchor": [f"The [[bank]] no. {number}."], "sense": id, "teaches": True}
        step.set("bank", "label", f"u{number}", label)
        step.set("bank", "rule", str(step.version + 1), {"filters": number, "sense": id})
    sheets.sync()


def said(store):
    judgments = store.read()
    name = Senses.stored(judgments, "bank").name
    labels = {key: name(label["sense"]) for key, label in judgments.all("bank", "label").items()}
    return labels, {r["filters"]: name(r["sense"]) for r in judgments.all("bank", "rule").values()}


@pytest.fixture
def sheets():
    judge(sheets := opened(), 1, "river")
    judge(sheets, 2, "money")
    return sheets


@pytest.mark.parametrize("harm", [STORE.unlink, lambda: STORE.write_bytes(b"")])
def test_a_missing_or_empty_store_is_not_replaced_and_its_copy_is_offered(sheets, harm):
    expected = said(sheets.store)
    harm()
    for attempt in (opened, opened, lambda: judge(sheets, 3, "tilt")):
        with pytest.raises(StoreLost, match='its copy of 20.* judgments "." --restore'):
            attempt()
    repairs.restore(sheets)
    assert said(opened().store) == expected and len(expected[1]) == 2


def test_no_damaged_byte_changes_a_judgment_or_gives_another_error(sheets):
    expected, sound, rng, noticed = said(sheets.store), STORE.read_bytes(), random.Random(0), 0
    for place in rng.sample([place for place, byte in enumerate(sound) if byte], 300):
        damaged = bytearray(sound)
        damaged[place] ^= 1 << rng.randrange(8)
        STORE.write_bytes(damaged)
        try:
            assert said(Store(STORE, "Ann")) == expected
        except LscnbError:
            noticed += 1
    assert noticed > 150


def test_damage_under_an_open_store_never_reaches_the_copy(sheets):
    expected = said(sheets.store)
    STORE.write_bytes(STORE.read_bytes().replace(b"river", b"raver"))
    with pytest.warns(LscnbWarning, match="not renewed.*is damaged"):
        judge(sheets, 3, "money")
    repairs.restore(sheets)
    assert said(opened().store) == (expected[0] | {"u3": "money"}, expected[1])
    assert b"raver" in next(Path("kept").glob("*.sqlite")).read_bytes()


def test_without_a_copy_the_sheets_are_taken_in_on_purpose(sheets):
    labels, _ = said(sheets.store)
    STORE.write_bytes(b"no database"), COPY.unlink()
    with pytest.raises(StoreLost, match="It has no copy"):
        opened()
    repairs.restore(sheets)
    assert said(opened().store) == (labels, {})


def test_a_sound_store_is_not_restored(sheets):
    with pytest.raises(LscnbError, match="is sound"):
        repairs.restore(sheets)


def test_a_conflict_copy_is_noticed_and_can_be_merged(sheets):
    shutil.copy(STORE, "judgments - Copy.sqlite")  # it has nothing of its own
    shutil.copytree(".", "../laptop", dirs_exist_ok=False)
    judge(sheets, 3, "tilt")
    judge(laptop := opened("../laptop"), 4, "shoal")
    with laptop.store.step("renaming") as step:
        step.set("bank", "sense", "1", {"name": "shore"})
    shutil.move(laptop.store.path, copy := Path("judgments (Ann's conflicted copy).sqlite"))
    shutil.rmtree("../laptop")
    with pytest.warns(LscnbWarning, match="conflicted copy.* is a copy of the store, with 4"):
        sheets.sync()
    repairs.take_in(sheets, copy)
    senses = {1: "shore", 2: "money", 3: "tilt", 4: "shoal"}
    assert said(opened().store) == ({f"u{n}": name for n, name in senses.items()}, senses)


def test_a_store_that_was_put_back_to_an_earlier_one_does_not_cost_the_copy(sheets):
    earlier = STORE.read_bytes()
    judge(sheets, 3, "tilt")
    expected = said(sheets.store)
    STORE.write_bytes(earlier)
    with pytest.warns(LscnbWarning) as notices:
        sheets = opened()
    assert any("is a copy of the store" in str(notice.message) for notice in notices)
    with muted():
        repairs.take_in(sheets, next(Path().glob("judgments (*).sqlite")))
    assert said(opened().store) == expected


def test_a_read_only_folder_is_read_with_its_sheets_and_not_written(sheets, monkeypatch):
    Path("labels.csv").write_text(Path("labels.csv").read_text().replace("money", "cash"))
    before = {path: path.is_dir() or path.read_bytes() for path in Path().iterdir()}
    monkeypatch.setattr("os.access", lambda *_: False)  # permissions would not bind root
    reading = opened()
    assert said(reading.store)[0] == {"u1": "river", "u2": "cash"}
    with pytest.raises(LscnbError, match="is read-only"):
        judge(reading, 3, "tilt")
    assert {path: path.is_dir() or path.read_bytes() for path in Path().iterdir()} == before


def test_a_word_is_sorted_in_a_read_only_folder(open_bank, monkeypatch):
    open_bank().label([0, 1], "river")
    before = STORE.read_bytes()
    monkeypatch.setattr("lscnb.files.keeping.can_write", lambda _: False)
    assert open_bank().sorted()["labelled"].sum() == 2 and STORE.read_bytes() == before
