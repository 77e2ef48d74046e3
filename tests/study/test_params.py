import re
from pathlib import Path

import pytest

from lscnb import LscnbError
from lscnb.settings import Settings
from lscnb.study.experiments import design_of
from lscnb.study.params import Params
from lscnb.study.params_file import load_params, paper_grid, parse_settings, tracked_folder
from lscnb.study.templates import packaged


def load(text, encoding="utf-8"):
    Path("mine.yaml").write_text(text, encoding)
    return load_params("mine.yaml")


@pytest.mark.parametrize("path", sorted(packaged("params").glob("*.yaml")), ids=lambda p: p.stem)
def test_the_packaged_files_are_valid(path, monkeypatch):
    monkeypatch.chdir(path.parents[1])  # examples.yaml names figures/
    assert load_params(path.stem).name == path.stem


def test_the_defaults_are_the_second_papers_settings():
    design = design_of(load_params("google-books"))
    assert design == design_of(Params())
    assert design.sampled == tuple((year, year) for year in range(1850, 1901))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yamls_reserved_words_are_words(encoding):
    params = load("language: no\nw2v_word: null\nstrict: yes\nlayers: 8\nworkers:\n", encoding)
    assert (params.language, params.w2v_word, params.strict, params.layers) == (
        "no",
        "null",
        True,
        "8",
    )
    assert params.workers is None and params.name == "mine"


def test_papermills_reading_of_no_is_refused_with_the_cause():
    with pytest.raises(LscnbError, match="language: YAML reads no"):
        Params.checked({"language": False}, "params")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("benchmark: [en]", "Unknown key 'benchmark'. Did you mean 'benchmarks'"),
        ("measures: [apd, widdid]", "measures: .* Did you mean 'widid'"),
        ("models: [bert, bert]", "'bert' is named twice"),
        ("seed: many", "seed: .* not 'many'"),
        ("seed: 1\nseed: 2", "line 2: seed is set twice"),
        ("models: [bert", "line 1"),
        ("llm_url: http://127.0.0.1/v1", "go together"),
        ("name: ../elsewhere", "name: "),
        ("w2v_whole_period: soon", "not a year or a span"),
        ("- seed", "key: value"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(LscnbError, match=message):
        load(text)


def test_settings_from_the_command_line():
    values = parse_settings(["benchmarks=en, de", "models=[bert]", "layers=concat:4,5"])
    params = load_params("quick", values)
    assert (params.benchmarks, params.models, params.layers) == (
        ["en", "de"],
        ["bert"],
        "concat:4,5",
    )


@pytest.mark.parametrize(
    ("name", "overrides", "tracked"),
    [
        ("paper", {}, True),
        ("paper", {"benchmarks": "en", "models": "bert", "workers": 1}, True),
        ("paper", {"benchmarks": "planted"}, False),
        ("paper", {"whole_sweeps": "en"}, True),
        ("paper", {"whole_sweeps": "planted"}, False),
        ("paper", {"seed": 1}, False),
        ("quick", {}, False),
    ],
)
def test_only_the_papers_study_touches_tracked_files(name, overrides, tracked):
    assert (paper_grid(load_params(name, overrides)) is not None) == tracked


def test_the_manual_lists_every_param():
    manual = (Path(__file__).parents[2] / "docs/params.md").read_text()
    assert set(Params.model_fields) <= set(re.findall(r"`(\w+)`", manual))


def test_a_folder_is_never_named_as_the_catalogues_model():
    Path("bert").mkdir()
    assert load_params("quick", {"models": ["./bert", "bert"]}).model_names == ["own-bert", "bert"]


@pytest.mark.parametrize("name", ["cafe\u0301", "हिन्दी", "จดหมายเก่า", "km²"])
def test_a_run_can_be_named_in_any_script(name):
    assert Params(name=name).name == name


def test_a_file_that_names_only_a_corpus_gets_the_defaults_of_discover():
    assert load("corpus: sotu").keywords() == Settings().keywords()


def test_the_names_of_earlier_releases_still_work():
    params = load("compare_by: party\nlimit_to: [party = Whig]\nperiod_years: 20\ncontrols: 60")
    assert (params.by, params.where, params.periods) == ("party", {"party": ["Whig"]}, 20)


def test_the_papers_study_leaves_a_users_own_figures_alone():
    assert tracked_folder(load_params("paper")) == Path("figures")
    Path("figures").mkdir(), Path("figures/README.md").write_text("Mine.")
    assert tracked_folder(load_params("paper")) == Path("paper-figures")
