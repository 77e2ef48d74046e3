import pytest

from lscnb.report.page import Page
from lscnb.report.privacy import without_local_paths


@pytest.mark.parametrize(
    ("message", "shared"),
    [
        ("/mnt/Ann Smith/secret/a.csv, row 2: bad.", "a.csv, row 2: bad."),
        (r"Cannot read C:\Users\Ann Smith\a.csv: gone.", "Cannot read a.csv: gone."),
        (r"'\\server\share\a.csv' and ~/notes/b.csv", "'a.csv' and b.csv"),
        ("Both /one/a.csv and /two/b.csv", "Both a.csv and b.csv"),
        *[(kept, kept) for kept in ("https://zenodo.org/a/b", "go/went/goes", "a / b / c")],
    ],
)
def test_a_message_keeps_only_a_files_own_name(message, shared):
    assert without_local_paths(message) == shared


def test_without_sentences_no_table_holds_one(usages, tmp_path):
    page = Page("test", tmp_path / "run", None, False, sentences=False)
    page.table("shown", usages, "Caption", data=usages)
    page.export("exported", usages)
    texts = [path.read_text() for path in tmp_path.glob("run/tables/*")]
    assert len(texts) == 4 and all("bank" in text and "river" not in text for text in texts)


def test_words_that_differ_in_case_get_distinct_files_on_any_system(tmp_path):
    page = Page("test", tmp_path, None, False)
    names = [page.path("tables", word).name.lower() for word in ("Polish", "polish", "polish")]
    assert names[0] != names[1] == names[2]
