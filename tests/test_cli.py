import inspect
import io
import random
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import spearmanr

import lscnb
from lscnb import cache
from lscnb.cli import discovering, main
from lscnb.corpus.benchmark import Benchmark
from lscnb.corpus.wug import write_wug
from lscnb.settings import Settings
from lscnb.study.params import Params
from lscnb.study.texts import open_texts, params_for


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["lscnb", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capsys.readouterr().out

    return run


def test_import_loads_nothing_heavy():
    code = "import lscnb, sys; print({'torch', 'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_resolves():
    assert all(getattr(lscnb, name) for name in lscnb.__all__)


def test_version(cli):
    assert cli("--version") == (0, f"{metadata.version('lscnb')}\n")


def test_score_prints_what_python_returns(cli, usages, model):
    usages.to_csv("usages.csv", index=False)
    code, out = cli(
        "score", "usages.csv", "--model", model, "--layers", "sum:2-3", "--measure", "prt"
    )
    table = pd.read_csv(io.StringIO(out), index_col="lemma")
    expected = lscnb.change_scores(lscnb.embed(usages, model), "prt", layers="sum:2,3")
    assert code == 0 and table["score"].is_monotonic_decreasing
    assert table["score"].to_dict() == pytest.approx(expected.to_dict(), rel=1e-5)
    assert set(table["earlier_usages"]) == {12}


def test_evaluate_agrees_with_scipy(cli, usages, model):
    gold = pd.Series({"bank": 0.9, "stock": 0.1, "post": 0.4})
    write_wug(Benchmark("mine", usages, gold=gold), "mine")
    _, out = cli("evaluate", "mine", "--model", model)
    scores = lscnb.change_scores(lscnb.embed(usages, model))
    row = pd.read_csv(io.StringIO(out)).iloc[0]
    assert row["spearman"] == pytest.approx(spearmanr(scores, gold[scores.index])[0])
    assert row["words"] == 3 and pd.isna(row["published"])


def test_check_lists_and_repairs(cli, usages):
    usages.assign(start=usages["start"] + (usages.index == 2)).to_csv("shifted.csv", index=False)
    code, out = cli("check", "shifted.csv", "--repair", "fixed.csv")
    assert code == 0 and "72 usages of 3 words in 2 periods" in out
    assert out.splitlines()[-1].split() == ["4", "bank", "1850-2", "repaired", "ank", "bank"]
    assert lscnb.read_usages("fixed.csv")["start"].equals(usages["start"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "absent.csv"], "Cannot read absent.csv"),
        (["score", "usages.csv", "--measure", "adp"], "Did you mean 'apd'"),
        (["score", "usages.csv", "--model", "xlm-r"], "Did you mean 'xlmr'"),
        (["score", "usages.csv", "--model", "bert"], "depends on the language"),
        (["score", "usages.csv", "--layers", "0"], "count from 1"),
        (["score", "usages.csv", "--periods", "1850", "1900"], "No usage is in the period '1900'"),
        (["score", "usages.csv", "--recipe", "recomended"], "Did you mean 'recommended'"),
        (["report", "."], "not a run's folder"),
        (["evaluate", "ru1"], "Did you mean 'ru1[23]'"),
        (["check", "usages.csv", "--repair", "usages.csv"], "would overwrite"),
        (["run", "quik"], "Did you mean 'quick'"),
        (["run", "quick", "--set", "modles=bert"], "Did you mean 'models'"),
        (["run", "quick", "--only", "layer"], "Did you mean 'layers'"),
    ],
)
def test_a_mistake_is_one_message(cli, usages, arguments, message):
    usages.to_csv("usages.csv", index=False)
    code, out = cli(*arguments)
    assert re.search(message, code) and out == ""


def test_init_copies_and_never_overwrites(cli, tmp_path):
    assert cli("init", "mine")[0] == 0
    (tmp_path / "mine/params/quick.yaml").write_text("seed: 3")
    assert "already has" in cli("init", "mine")[0]
    assert (tmp_path / "mine/params/quick.yaml").read_text() == "seed: 3"
    assert (tmp_path / "mine/notebooks/01-embedding.ipynb").exists()


def test_the_recipe_and_its_parts_reach_the_scores(cli, usages, model):
    usages.to_csv("usages.csv", index=False)
    _, out = cli("score", "usages.csv", "--model", model, "--recipe", "recommended", "--layers", 2)
    expected = lscnb.change_scores(lscnb.embed(usages, model), recipe="recommended", layers=2)
    scores = pd.read_csv(io.StringIO(out), index_col="lemma")["score"]
    assert scores.to_dict() == pytest.approx(expected.to_dict(), rel=1e-5)


def test_cache_shows_and_clears_and_spares_what_was_paid_for(cli, usages, model, tmp_path):
    lscnb.embed(usages, model)
    cache.write_text(cache.folder("answers", "one"), "Same")
    cache.write_text(tmp_path / "cache/notes.txt", "not ours")
    assert re.search(r"vectors +3 files", cli("cache")[1])
    assert "has no '..'" in cli("cache", "clear", "..")[0]
    assert "Kept answers" in cli("cache", "clear")[1]
    assert sorted(p.name for p in tmp_path.rglob("cache/**/*") if p.is_file()) == [
        "notes.txt",
        "one",
    ]


def test_ones_own_data_gets_the_upper_layers_and_apd_unless_a_part_is_given(
    cli, usages, make_model
):
    usages.to_csv("usages.csv", index=False)
    model = make_model(12)
    vectors = lscnb.embed(usages, model)
    for flags, measure, layers in (([], "apd", "sum:7-12"), (["--layers", 8], "apd", 8)):
        out = cli("score", "usages.csv", "--model", model, *flags)[1]
        scores = pd.read_csv(io.StringIO(out), index_col="lemma")["score"].to_dict()
        expected = lscnb.change_scores(vectors, measure, layers=layers).to_dict()
        assert scores == pytest.approx(expected, rel=1e-5)


def test_discover_prints_the_ranked_words_and_writes_a_report(cli, usages, sense_encoder, tmp_path):
    usages.to_csv("usages.csv", index=False)
    code, out = cli("discover", "usages.csv", "--model", sense_encoder, "--words", "post", "bank")
    verdicts = pd.read_csv(io.StringIO(out), index_col="lemma")["verdict"]
    assert code == 0 and list(verdicts.items()) == [("bank", "changed"), ("post", "no evidence")]
    report = (tmp_path / "runs/usages/report.html").read_text("utf-8")
    assert "1 word changed in sense: “bank”." in report


def test_what_train_writes_is_a_model_for_score(cli, usages, model, make_labelled):
    make_labelled(random.Random(0)).to_csv("senses.csv", index=False)
    usages.to_csv("usages.csv", index=False)
    assert (
        cli("train", "--base", model, "--data", "senses.csv", "--tokens", 2000, "--out", "my")[0]
        == 0
    )
    scores = pd.read_csv(io.StringIO(cli("score", "usages.csv", "--model", "my")[1]), index_col=0)
    expected = lscnb.change_scores(lscnb.embed(usages, "my"), "apd")
    assert scores["score"].to_dict() == pytest.approx(expected.to_dict(), rel=1e-5)


def test_check_shows_a_corpus_as_it_was_read(cli, corpus_folder, tmp_path):
    shutil.copytree(corpus_folder, "letters")
    (tmp_path / "letters/notes.txt").write_text("No date.")
    code, out = cli("check", "letters")
    assert code == 0 and f"24 documents and {24 * 60 * 9:,} words" in out
    assert "file's name or folder (24)" in out and "left out notes.txt" in out
    assert (corpus_folder / "letter-1840.txt").read_text().splitlines()[0] in out


def test_the_stored_results_give_a_report_without_any_model(cli, tmp_path):
    figures = Path(__file__).parents[1] / "figures"
    assert cli("report", figures, "--out", "mine.html") == (0, "mine.html\n")
    report = (tmp_path / "mine.html").read_text()
    assert report.count("<table") == len(list(figures.glob("tables/*.md"))) + 1
    assert report.count("<img") == len(list(figures.glob("*.png"))) + 1
    prose = re.sub(r"(?s)<script\b.*?</script>", "", report)
    for text in (prose, (figures / "README.md").read_text()):
        assert not re.findall("this run|by this one|earlier run|†", text)
    opening = prose[prose.index("<header") : prose.index("</header>")]
    for said in (  # docs/results.md has these counts
        "PRT over WiDiD: holds (+0.15",
        "published values put PRT ahead",
        "3 of 3 for APD",
        "63 of the 78",
        "5 of their 11 claims hold on a smaller corpus. In studies much smaller",
        "only the other benchmarks are an independent test",
    ):
        assert said in opening


@pytest.fixture
def discover(cli, sense_encoder):
    def run(source, *arguments):
        options = ["--model", sense_encoder, "--language", "en", "--set", "word_pages=1"]
        code, out = cli("discover", source, *options, *arguments)
        return code or pd.read_csv(io.StringIO(out), index_col="lemma")["verdict"]

    return run


def test_a_narrower_or_failed_run_leaves_the_scan_whole(discover, corpus_folder):
    assert discover(corpus_folder, "--set", "candidates=5")["bank"] == "changed"
    scan = {path: path.read_bytes() for path in Path("runs/letters").glob("tables/*")}
    assert list(discover(corpus_folder, "--words", "stock").index) == ["stock"]
    assert "two periods" in discover(corpus_folder, "--periods", "1840-1959")
    assert len(scan) > 5 and {path: path.read_bytes() for path in scan} == scan
    assert Path("runs/letters/words-stock/report.html").exists()


def test_two_corpora_with_one_stem_get_two_folders(corpus_folder):
    def folder_of(source):
        open_texts(params := params_for(source, {}))
        return params.folder.name

    for parent in "ab":
        shutil.copytree(corpus_folder, f"{parent}/letters")
    assert [folder_of(f"{parent}/letters") for parent in "aba"] == [
        "letters",
        "letters-b",
        "letters",
    ]


def test_a_flag_a_param_and_a_keyword_share_their_name_and_default():
    flags = inspect.signature(discovering.discover).parameters
    shared = flags.keys() - {"corpus", "out", "overrides", "llm_url", "llm_model", "send"}
    for name in shared:
        default = Settings.model_fields[name].default
        assert Params.model_fields[name].default == default
        assert flags[name].default == (None if default in ([], {}) else default)
    assert {"by", "where", "periods", "model"} <= shared
