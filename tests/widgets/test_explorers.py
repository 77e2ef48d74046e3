import pandas as pd
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from scipy.spatial.distance import cosine
from scipy.stats import spearmanr

import lscnb
from lscnb import widgets
from lscnb.errors import Unavailable
from lscnb.study.params import Params
from lscnb.study.session import make_study


@pytest.fixture
def study(small_params):
    return make_study("test", Params.checked(small_params, "test"))


def choose(explorer, **values):
    """Move controls, click the button if one is offered, and return the message."""
    for name, value in values.items():
        explorer.controls[name.replace("_", " ")].value = value
    explorer.start.click()
    return explorer.message.value


def expected_spearman(study, model, *arguments, **options):
    benchmark = study.inputs.benchmark("mine")
    scores = lscnb.change_scores(lscnb.embed(benchmark.usages, model), *arguments, **options)
    return f"Spearman {spearmanr(scores, benchmark.gold[scores.index])[0]:.3f}"


def test_nothing_is_embedded_before_the_click(study, tmp_path):
    explorer = widgets.explore_change(study)
    assert explorer.start.description == "Embed 96 usages with tiny4"
    assert not (tmp_path / "cache").exists()


def test_change_shows_the_librarys_score_and_recovers_from_a_mistake(study, model):
    explorer = widgets.explore_change(study)
    assert "There is no such layer" in choose(explorer, layers="13") and not explorer.picture.value
    assert "has no BERT" in choose(explorer, layers="sum:1-2", model="bert")
    shown = choose(explorer, model="tiny4", measure="prt", standardise=True)
    assert expected_spearman(study, model, "prt", layers="sum:1,2", standardise=True) in shown


def test_a_view_is_saved_and_never_over_another(study):
    explorer = widgets.explore_change(study)
    choose(explorer), explorer.save.click()
    choose(explorer, layers="1"), explorer.save.click()
    first, second = (pd.read_csv(f"runs/study/saved/change-{n}.csv") for n in (1, 2))
    assert first["gold"].equals(second["gold"]) and not first["score"].equals(second["score"])
    assert (study.params.folder / "saved/change-2.png").read_bytes().startswith(b"\x89PNG")


def test_layers_scores_what_is_ticked(study, model):
    explorer = widgets.explore_layers(study)
    choose(explorer)
    shown = choose(explorer, join_by="concat", **{"2": True})
    assert f"concat:2,4 gives {expected_spearman(study, model, layers='concat:2,4')}" in shown
    assert "Tick at least one" in choose(explorer, **{"2": False, "4": False})


def test_the_threshold_runs_from_one_sense_to_one_for_each_usage(study):
    explorer = widgets.explore_graphs(study)
    assert "into 1 sense." in choose(explorer, threshold=-2)
    assert "into 16 senses." in choose(explorer, threshold=2)
    assert "16 usages" in choose(explorer, annotator="tiny4")


def test_annotators_shows_the_wic_of_the_notebook(study, run):
    cells = pd.read_csv(run / "tables/periti-table-2.csv").query("measure == 'wic'")
    assert f"Spearman {cells['value'].iloc[0]:.3f}" in choose(widgets.explore_annotators(study))


def test_reliability_lists_the_notebooks_neighbours(study, run):
    pytest.importorskip("gensim")
    explorer = widgets.explore_reliability(study)
    choose(explorer)
    assert explorer.shown.table.equals(pd.read_csv(run / "tables/neighbours.csv"))
    choose(explorer, epoch=1), explorer.save.click()
    saved = pd.read_csv("runs/study/saved/reliability-1.csv")
    assert set(saved["word"]) == {"bank"} and set(saved["epoch"]) == {1}
    assert "Did you mean &#x27;bank" in choose(explorer, word="bnak")


def test_sentences_shows_the_cosine_of_the_two_vectors(study, model):
    explorer = widgets.explore_sentences(study)
    assert "The meanings differ." in choose(
        explorer, first="river bank boat", second="tax bank loan"
    )
    shown = choose(explorer, model="tiny4", first="the bank", second="old bank loan")
    usages = pd.DataFrame({"context": ["the bank", "old bank loan"], "start": 4, "end": 8})
    vectors = lscnb.embed(usages.assign(lemma="bank"), model).of("bank")
    assert f"{1 - cosine(*vectors[:, -1]):.3f} at the last layer" in shown
    assert "second sentence does not have" in choose(explorer, second="no such word")


@pytest.mark.parametrize(
    ("word", "look_alike"), [("plane", "planned"), ("dog", "doing"), ("bank", "banned")]
)
def test_sentences_takes_no_other_word_for_a_missing_one(study, word, look_alike):
    explorer = widgets.explore_sentences(study)
    texts = {"first": f"The {word}.", "second": f"They were {look_alike} it."}
    assert "second sentence does not have" in choose(explorer, language="en", word=word, **texts)


def test_sentences_knows_forms_by_the_languages_name_and_owns_up_to_a_guess(study):
    explorer = widgets.explore_sentences(study)
    explorer.controls["language"].label = "English (en)"
    assert "taken for" not in choose(explorer, word="mouse", first="A mouse.", second="Two mice.")
    assert "<mark>mice</mark>" in explorer.details.value
    assert {"different", "the same"} < {t.get_text() for t in explorer.shown.figure().axes[0].texts}
    assert "“Blanc” was taken for" in choose(explorer, word="bank", first="bank", second="Mr Blanc")


@pytest.mark.parametrize(
    ("explore", "controls", "about"),
    [
        (widgets.explore_change, {"layers": "2"}, {"model": "tiny4", "layers": 2}),
        (widgets.explore_annotators, {"layers": "3"}, {"benchmark": "mine", "layers": 3}),
        (widgets.explore_sentences, {}, {"word": "bank", "model": "tiny-senses"}),
    ],
)
def test_saved_files_have_the_sentences_on_view_and_say_what_they_are(
    study, explore, controls, about, monkeypatch
):
    explorer, drawn = explore(study), []
    choose(explorer, **controls)
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.extend(figure.texts))
    explorer.save.click()
    stem = f"runs/study/saved/{explorer.name}-1"
    table, sentences = pd.read_csv(f"{stem}.csv"), pd.read_csv(f"{stem}-sentences.csv")
    on_view = BeautifulSoup(explorer.details.value, "html.parser").select("td:has(mark)")
    assert on_view and list(sentences["context"]) == [cell.get_text() for cell in on_view]
    for name, value in about.items():
        assert set(table[name]) == set(sentences[name]) == {value}
        assert f"{name}: {value}" in " ".join(drawn[-1].get_text().split())


def test_a_study_without_sentences_saves_none(small_params):
    private = Params.checked(small_params | {"report_sentences": False}, "test")
    explorer = widgets.explore_sentences(make_study("test", private))
    choose(explorer), explorer.save.click()
    assert [path.name for path in private.folder.glob("saved/*.csv")] == ["sentences-1.csv"]


def test_a_graph_is_saved_as_it_is_shown(study):
    explorer = widgets.explore_graphs(study)
    choose(explorer, period=explorer.controls["period"].options[1])
    explorer.save.click()
    assert pd.read_csv("runs/study/saved/usage-graph-1.csv")["period"].nunique() == 1
    assert len(explorer.shown.figure().axes) == 1


def test_a_download_that_failed_is_tried_again(study, monkeypatch):
    def offline(*_, **__):
        raise Unavailable("the connection was lost")

    with monkeypatch.context() as lost:
        lost.setattr("lscnb.study.inputs.resolve_model", offline)
        explorer = widgets.explore_change(study)
        assert "connection was lost" in explorer.message.value
    assert explorer.start.description == "Try again"
    assert "Spearman" in choose(explorer)
