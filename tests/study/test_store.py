import json

import numpy as np
import pandas as pd
import pytest

from lscnb import LscnbError
from lscnb.study.store import Key, Provenance, Store

KEY = Key("scores", "en", "some/model", {"layers": "last"})
TABLE = pd.DataFrame({"lemma": ["null", "007", "=a", ""], "score": [0.5, np.nan, -1e-9, 2], "n": 3})


def test_a_table_comes_back_the_same(tmp_path):
    Store(tmp_path).save(KEY, TABLE, Provenance("abc", footnote="a copy"))
    table, provenance = Store(tmp_path).load(KEY)
    pd.testing.assert_frame_equal(table, TABLE)
    assert provenance.footnote == "a copy"


def test_other_data_or_settings_never_replace_a_result(tmp_path):
    store = Store(tmp_path)
    store.save(KEY, TABLE, Provenance("old"))
    store.save(KEY, TABLE[:1], Provenance("new"))
    assert len(store.load(KEY, "old")[0]) == 4 and store.load(KEY)[1].fingerprint == "new"
    assert store.load(KEY, "other") is store.load(Key("scores", "en", "some/model")) is None


def test_saving_the_same_result_changes_no_file(tmp_path):
    def save():
        Store(tmp_path).save(KEY, TABLE, Provenance("abc"))
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    assert save() == save()


def test_a_later_format_is_refused(tmp_path):
    Store(tmp_path).save(KEY, TABLE, Provenance("abc"))
    path = next(tmp_path.rglob("*.json"))
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 3}))
    with pytest.raises(LscnbError, match="later lscnb"):
        Store(tmp_path).load(KEY)
