import numpy as np

from lscnb.corpus.reader import read_corpus
from lscnb.discovery.counted_change import Contexts, steady_move
from lscnb.discovery.index import build_index
from lscnb.discovery.vocabulary import count_words


def test_counts_find_a_sense_that_a_third_of_the_late_usages_have(corpus_folder, tmp_path):
    for path in corpus_folder.iterdir():
        text = path.read_text()
        is_late = int(path.stem[-4:]) >= 1900
        (tmp_path / path.name).write_text(text.replace("charge", "stock", 5 * is_late))
    corpus = read_corpus(tmp_path, language="en").in_periods(["1840-1899", "1900-1959"])
    vocabulary = count_words(corpus)
    index = build_index(corpus, vocabulary.tokens.sum())
    sides = {
        word: tuple(places[index.at(places, "period") == period] for period in (0, 1))
        for word, places in index.places(vocabulary.content_forms()).items()
        if word in ("stock", "charge", "post", "yield")
    }
    contexts = Contexts(index, sides, "en", seed=0)
    compared = {word: contexts.compare(own) for word, own in sides.items()}
    assert max(compared, key=lambda word: compared[word][0]["novelty"]) == "stock"

    war = {"sword", "army", "fort", "flag", "camp", "shot", "march", "foe"}
    _, (_, later) = compared["stock"]
    is_planted = [bool(war & set(index.span(place)[0].lower().split())) for place in later]
    assert np.mean(is_planted[:30]) > 1.5 * np.mean(is_planted)  # those are read first


def test_a_steady_move_is_as_rare_by_chance_as_its_p_says():
    rng = np.random.default_rng(0)
    documents = np.repeat(np.arange(40), rng.integers(1, 6, 40))

    def p(move):
        styles = rng.normal(size=(40, 20))[documents]
        usages = (styles + rng.normal(size=styles.shape)) / np.arange(1, 21) ** 0.5
        return steady_move(usages + move * documents[:, None] / 40, documents)

    by_chance = np.array([p(0) for _ in range(2000)])
    assert 0.03 < (by_chance <= 0.05).mean() < 0.07 and (by_chance <= 0.005).mean() < 0.01
    assert p(1.5) < 1e-4
