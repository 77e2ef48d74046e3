import shutil
import unicodedata
from pathlib import Path

import pandas as pd
import pytest

from lscnb import LscnbError, load_benchmark, read_gold
from lscnb.corpus.benchmark import Benchmark
from lscnb.corpus.usages import COLUMNS
from lscnb.corpus.wug import file_names, write_wug
from lscnb.errors import InputWarning


def write(path, *lines):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(line.replace("|", "\t") + "\n" for line in lines))


@pytest.fixture
def folder():
    word = unicodedata.normalize("NFD", "bål")
    write(
        f"wug/data/{word}/uses.tsv",
        "lemma|grouping|identifier|context|indexes_target_token|identifier_system",
        'bål|1980-1990|b|"Et bål, sa hun.|4:7|11',
        "bål|1929-1965|a|Bålet brant.|0:5|10",
        "bål|1980-1990|noise|Et bål til.|3:6|12",
        "bål|1980-1990|unlisted|Nok et bål.|7:10|13",
    )
    write(
        f"wug/data/{word}/judgments.tsv",
        "identifier1|identifier2|annotator|judgment",
        "10|11|x|4.0",
        "a|noise|x|0",
    )
    write(f"wug/clusters/{word}.tsv", "identifier|cluster", "a|0", "b|1", "noise|-1")
    write("wug/stats/stats_groupings.csv", "lemma|COMPARE", "bål|3.5")
    return Path("wug")


def test_the_layouts_oddities(folder):
    bench = load_benchmark(folder, language="no")
    assert bench.usages["id"].tolist() == ["b", "a"] and bench.language == "no"
    assert bench.usages["period"].min() == "1929-1965"
    assert bench.usages["context"][0] == '"Et bål, sa hun.'
    assert bench.judgments.to_numpy().tolist() == [["bål", "a", "b", "x", 4.0]]
    assert bench.gold.to_dict() == {"bål": -3.5}
    whole = load_benchmark(folder, noise=True)
    assert (len(whole.usages), len(whole.judgments)) == (4, 2)


def test_any_part_but_the_usages_may_be_absent(folder):
    shutil.rmtree(folder / "clusters"), shutil.rmtree(folder / "stats")
    next(folder.glob("data/*/judgments.tsv")).unlink()
    bench = load_benchmark(folder)
    assert len(bench.usages) == 4 and bench.gold.empty and bench.judgments.empty


def test_bad_judgments_are_counted_or_refused(folder):
    path = next(folder.glob("data/*/judgments.tsv"))
    write(path, "identifier1|identifier2|judgment", "a|b|NaN", "a|b|3")
    with pytest.warns(InputWarning, match="left out 1 judgment"):
        assert len(load_benchmark(folder).judgments) == 1
    write(path, "identifier1|identifier2|judgment", "a|z|3")
    with pytest.raises(LscnbError, match="judgments.tsv, row 2: no usage .* 'z'"):
        load_benchmark(folder)


def test_what_is_written_reads_back_and_suits_a_plain_reader():
    rows = [("a/b", "1", "=x", '- "An a/b test', 6, 9), ("a/b", "2", "y", "An a/b test", 3, 6)]
    judgments = pd.DataFrame(
        [("a/b", "=x", "y", "bert", -0.25)],
        columns=["lemma", "identifier1", "identifier2", "annotator", "judgment"],
    )
    write_wug(Benchmark("b", pd.DataFrame(rows, columns=COLUMNS), judgments), "out")
    back = load_benchmark("out")
    assert list(back.usages[COLUMNS].itertuples(index=False, name=None)) == rows
    assert back.judgments.equals(judgments)
    plain = pd.read_csv("out/data/a_b/uses.csv", sep="\t", quoting=3).iloc[0]
    start, end = map(int, plain["indexes_target_token"].split(":"))
    assert plain["context"][start:end] == "a/b" and plain["context"][0] == "'"


@pytest.mark.parametrize(
    "lines",
    [
        ["null|0.5", "nan_nn|1"],
        ['"null"|"0.5"', '"nan_nn"|"1"'],
        ["Word;Score", "null;0,5", "nan_nn;1"],
    ],
)
def test_gold_files(lines):
    write("gold.txt", *lines)
    assert read_gold("gold.txt").to_dict() == {"null": 0.5, "nan_nn": 1}


def test_a_score_with_a_word_before_it_is_not_taken_into_the_lemma():
    write("gold.txt", "tree|0.1", "plane|about 0.5")
    with pytest.raises(LscnbError, match="row 2: expected a word, a tab and a number"):
        read_gold("gold.txt")


@pytest.mark.parametrize("lines", [["word|score", "plane|n/a"], ["plane|NaN"]])
def test_a_word_without_a_gold_score_is_named(lines):
    write("gold.txt", *lines, "tree|0.1")
    with pytest.warns(InputWarning, match="left out plane"):
        assert read_gold("gold.txt").to_dict() == {"tree": 0.1}


def test_the_semeval_layout():
    write("task/corpus1/token/old.txt", "the plane of the table", "two planes meet")
    write("task/corpus1/lemma/old.txt", "the plane_nn of the table")
    write("task/corpus2/token/new.txt", "the plane took off")
    write("task/truth/graded.txt", "plane_nn|0.8")
    write("task/targets.txt", "plane_nn")
    bench = load_benchmark("task", language="en")
    assert bench.usages["period"].tolist() == ["corpus1", "corpus1", "corpus2"]
    assert bench.gold.to_dict() == {"plane_nn": 0.8}


@pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")
@pytest.mark.parametrize(
    ("name", "words", "size"), [("en", 46, 9107), ("de", 50, 9125), ("sv", 44, 8750)]
)
def test_released_benchmarks_are_whole_and_barely_repaired(released, name, words, size):
    bench = load_benchmark(name, noise=True)
    assert (bench.usages["lemma"].nunique(), len(bench.usages)) == (words, size)
    assert (bench.audit["finding"] == "repaired").sum() <= 0.002 * size


@pytest.mark.filterwarnings("ignore::lscnb.LscnbWarning")
@pytest.mark.parametrize(
    ("old", "new"),
    [("nor_dia_change-1.0.0/subset1", "no12"), ("rushifteval-2.0.0/rushifteval1", "ru12")],
)
def test_older_releases_are_repaired_as_their_publishers_did(released, old, new):
    if not (released / "other-releases" / old).exists():
        pytest.skip("the older release is not at hand")
    corrected = load_benchmark(new, noise=True)
    folder = released / "other-releases" / old
    repaired = load_benchmark(folder, noise=True, language=corrected.language)
    ids = corrected.usages["id"].str.replace(r"(?<=\d)-\d\d$", "", regex=True)
    same = repaired.usages.merge(
        corrected.usages.assign(id=ids), on=["lemma", "id", "start", "end"]
    )
    assert len(repaired.usages) == len(corrected.usages) and len(same) >= 0.97 * len(ids)
    assert len(repaired.judgments) == len(corrected.judgments)


def test_a_graph_of_usages_and_senses_gives_its_usages(tmp_path):
    files = {
        "uses": "lemma\tgrouping\tidentifier\tcontext\nvia\t1\ta\tLonga via est.\n",
        "senses": "identifier_sense\tdescription_sense\nvia0\ta road\n",
        "judgments": "identifier1\tidentifier2\tjudgment\na\tvia0\t4\n",
    }
    (tmp_path / "usg/data/via").mkdir(parents=True)
    for name, content in files.items():
        (tmp_path / f"usg/data/via/{name}.csv").write_text(content)
    loaded = load_benchmark("usg", language="la")
    assert len(loaded.usages) == 1 and loaded.judgments.empty


def test_written_files_have_the_columns_that_durel_asks_for(usages, tmp_path):
    judged = {"lemma": ["bank"], "identifier1": "1850-0", "identifier2": "1850-1"}
    judgments = pd.DataFrame(judged | {"annotator": "a", "judgment": 4})
    write_wug(Benchmark("mine", usages, judgments), "mine")
    uses, judgments = (
        (tmp_path / f"mine/data/bank/{name}.csv").read_text().splitlines()[0].split("\t")
        for name in ("uses", "judgments")
    )
    assert uses == [
        *("lemma", "pos", "date", "grouping", "identifier", "description", "context"),
        *("indexes_target_token", "indexes_target_sentence"),
    ]
    assert judgments == ["identifier1", "identifier2", "annotator", "judgment", "comment", "lemma"]


def test_folder_names_are_valid_and_distinct_on_windows():
    names = file_names(["Polish", "polish", "con", "a/b", "a?b"])
    assert list(names.values()) == ["Polish", "polish_", "con_", "a_b", "a_b_"]


def test_a_folder_is_never_taken_for_the_catalogues_benchmark(usages):
    write_wug(Benchmark("mine", usages), "en")
    assert load_benchmark("./en").name == "own-en"


def test_a_stray_first_row_costs_no_judgment(folder):
    uses = next(folder.glob("data/*/uses.tsv"))
    header, *rows = uses.read_text().splitlines()
    write(uses, header, "|-||||", *rows)
    with pytest.warns(InputWarning, match="left out 1 row"):
        assert len(load_benchmark(folder, noise=True).judgments) == 2
