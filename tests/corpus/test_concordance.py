from collections import Counter

import pandas as pd
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import chisquare

from lscnb import find_usages, load_benchmark, plant, read_corpus
from lscnb.corpus.concordance import search_corpus
from lscnb.errors import TooFewUsagesWarning


def corpus_of(*texts, language="en"):
    table = pd.DataFrame({"text": texts, "year": range(1900, 1900 + len(texts)), "author": "Ames"})
    return read_corpus(table, language=language)


def found(usages):
    rows = usages[["context", "start", "end"]].to_numpy()
    return [f"{text[:start]}[{text[start:end]}]{text[end:]}" for text, start, end in rows]


def test_sentences_and_inflected_forms():
    usages = find_usages(corpus_of("Dr. Ames saw mice. A mousetrap! The Mouse ran."), ["mouse"])
    assert found(usages) == ["Dr. Ames saw [mice].", "The [Mouse] ran."]
    assert usages.iloc[0][["author", "year", "language"]].tolist() == ["Ames", 1900, "en"]


def test_given_forms_replace_the_lemmatiser():
    usages = find_usages(corpus_of("We shew it. He showed it. I show it."), {"show": ["shew"]})
    assert found(usages) == ["We [shew] it.", "I [show] it."]


def test_phrases():
    usages = find_usages(corpus_of("She gave up. They give, up north. Give up!"), ["give up"])
    assert found(usages) == ["She [gave up].", "[Give up]!"]


def test_a_script_without_spaces():
    usages = find_usages(
        corpus_of("他下海了。我们不下。海很大，别下海！", language="zh"), {"下海": []}
    )
    assert found(usages) == ["他[下海]了。", "海很大，别[下海]！"]


def test_an_absent_word_is_reported():
    with pytest.warns(TooFewUsagesWarning, match=r"no usages of radio \(1900\)"):
        assert len(find_usages(corpus_of("A cart.", "A radio."), ["radio"])) == 1


def test_samples_are_uniform_seeded_and_independent_of_other_words():
    corpus = corpus_of(" ".join(f"The key and lock {n} rust." for n in range(10)))

    def sample(words, seed):
        usages = find_usages(corpus, words, per_period=3, seed=seed)
        return usages.loc[usages["lemma"] == "key", "id"].tolist()

    assert sample(["key"], 1) == sample(["lock", "key"], 1) != sample(["key"], 2)
    drawn = Counter(id for seed in range(100) for id in sample(["key"], seed))
    assert len(drawn) == 10 and chisquare(list(drawn.values())).pvalue > 0.01
    counted = search_corpus(corpus, ["key"], per_period=3)
    assert counted.per_million.loc["key", "1900"] == pytest.approx(1e6 / 6)


def test_planting_in_any_corpus(corpus_folder):
    bench = plant(read_corpus(corpus_folder), {"stock": "charge"}, shares=[0.4], per_period=10)
    table = bench.usages.merge(bench.clusters)
    assert pd.crosstab(table["period"], table["cluster"]).to_numpy().tolist() == [[10, 0], [6, 4]]
    assert {text.split("[")[1][:6] for text in found(table)} == {"stock]"}
    assert bench.gold["stock"] == pytest.approx(jensenshannon([1, 0], [0.6, 0.4], base=2))
    cluster = table.set_index("id")["cluster"]
    judgments = bench.judgments
    same = judgments["identifier1"].map(cluster) == judgments["identifier2"].map(cluster)
    assert judgments["judgment"].tolist() == [4 if own else 1 for own in same]
    assert len(plant(read_corpus(corpus_folder), words=4, per_period=5).gold) == 4


def test_the_planted_benchmark_needs_no_download(share_indexes):
    share_indexes()  # with the example of load_benchmark, which needs the same large one
    bench = load_benchmark("planted")
    assert bench.usages.groupby(["lemma", "period"]).size().tolist() == [25] * 32
    assert (bench.gold == 0).sum() == 4 and "Constructed" in bench.note and bench.language == "en"
