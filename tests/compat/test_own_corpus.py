import random

import pandas as pd
import pytest
from lscnb.data.controls import vocabulary
from lscnb.study.context import Study
from lscnb.study.own_corpus import draw_sample, sample_of_usages
from lscnb.word2vec.candidates import split_documents

from lscnb import change_scores, embed, read_corpus
from lscnb.corpus.cleaning import REPAIRS, clean_corpus, clean_usages
from lscnb.errors import InputWarning
from lscnb.study.params import check_params


def sample(**values):
    return draw_sample(
        Study.open("test", check_params({"language": "en", "workers": 1} | values, "test"))
    )


def test_the_changed_word_is_proposed_and_tested_on_other_documents(tmp_path):
    pytest.importorskip("gensim")
    rng, corpus_folder = random.Random(0), tmp_path / "texts"
    corpus_folder.mkdir()
    for year in range(1840, 1960, 5):
        topics = [[f"{topic}x{letter}" for letter in "abcdefghijkl"] for topic in "pqrst"]
        topics[year >= 1900].append("bank")
        lines = (" ".join(rng.sample(rng.choice(topics), 8)) + "." for _ in range(200))
        (corpus_folder / f"{year}.txt").write_text("\n".join(lines))
    periods = ["1840-1899", "1900-1959"]
    drawn = sample(corpus=str(corpus_folder), periods=periods, candidates=3, min_frequency=10)
    assert drawn.candidates.index[0] == "bank"
    proposing, _ = split_documents(read_corpus(corpus_folder).in_periods(periods), 0)
    assert set(drawn.targets["document"]).isdisjoint(proposing.documents["id"])
    assert set(drawn.controls["lemma"]).isdisjoint(drawn.targets["lemma"])


def test_many_dates_are_grouped_and_an_absent_word_is_counted(corpus_folder):
    drawn = sample(corpus=str(corpus_folder), words=["bank", "radio"])
    assert drawn.counts.columns[0] == "1840-1859"
    assert drawn.counts.to_numpy().tolist() == [[48] * 6, [0] * 6]
    assert drawn.per_million.iloc[0, 0] == pytest.approx(1e6 / 45)


def test_a_usage_file_supplies_its_own_controls(usages):
    usages.to_csv("usages.csv", index=False)
    drawn = sample(usages="usages.csv", words="bank", min_usages=3, periods="1800-1899,1900-2099")
    assert drawn.counts.to_dict("index") == {"bank": {"1800-1899": 12, "1900-2099": 12}}
    controls = drawn.controls
    written = [
        text[start:end].lower()
        for text, start, end in controls[["context", "start", "end"]].to_numpy()
    ]
    assert (
        written == controls["lemma"].tolist()
        and not {"bank", "stock"} & set(written)
        and len(written)
    )


def test_names_are_told_by_capitals_in_mid_sentence():
    table = pd.DataFrame(
        {"text": ["Rain fell on Paris. Rain, rain, and Paris again."], "year": 1900}
    )
    counts, is_name = vocabulary(read_corpus(table, language="en"))
    assert counts.loc["rain", "1900"] == 3 and is_name[is_name].index.tolist() == ["paris"]


def test_cleaning_old_print():
    long = "This paragraph was printed twice, once in each of the two editions."
    table = pd.DataFrame(
        {"text": [f"The Congreſs of pre- and post-war gov-\nernment\n{long}", long], "year": 1900}
    )
    with pytest.warns(InputWarning, match="1 paragraph"):
        texts = [text for _, text in clean_corpus(read_corpus(table), REPAIRS).paragraphs()]
    assert texts == ["The Congress of pre- and post-war government", long]
    usage = pd.DataFrame(
        {"lemma": ["house"], "context": "A gov- ernment houſe", "start": 15, "end": 20}
    )
    assert clean_usages(usage, REPAIRS).iloc[0].tolist() == ["house", "A government house", 13, 18]


def test_a_respelling_alone_does_not_move_a_word_of_a_usage_file(usages, model):
    early = usages[usages["period"] == "1850"]
    late = early.assign(period="2000", id="late" + early["id"])
    late["context"] = late["context"].str.replace("bank", "banc")
    drawn = sample_of_usages("file", pd.concat([early, late]), check_params({}, "test"))
    targets, _ = drawn.compared(embed(drawn.targets, model))
    assert change_scores(targets, "prt")["bank"] < 1e-9
    assert change_scores(embed(drawn.targets, model), "prt")["bank"] > 1e-3
