import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gensim.models import Word2Vec
from scipy.stats import chisquare

from lscnb import read_corpus
from lscnb.papers.word2vec import skipgram, texts
from lscnb.papers.word2vec.counting import cooccurrences, ppmi
from lscnb.papers.word2vec.neighbours import reliability
from lscnb.papers.word2vec.ngrams import ngrams_of_corpus
from lscnb.papers.word2vec.protocols import (
    TABLE_1,
    Design,
    load_material,
    protocol_runs,
    shuffled_periods,
    text_runs,
)
from lscnb.papers.word2vec.skipgram import Run, Settings, epochs_trained, load, train_all

SMALL = Settings(dimensions=12, max_epochs=4, min_count=5, downsampling=0)
DESIGN = Design((1900, 1959), ((1840, 1899), (1900, 1959)), 500, SMALL, SMALL, SMALL, (0, 1))


@pytest.fixture
def corpus(corpus_folder):
    return read_corpus(corpus_folder)


@pytest.fixture
def text(corpus, tmp_path):
    return Path(shutil.copy(texts.running_text(corpus, corpus.documents["id"]), tmp_path))


@pytest.mark.parametrize("method", ["negative", "hierarchical"])
def test_runs_repeat_exactly_on_any_number_of_workers(text, method, tmp_path):
    runs = [Run((text,), replace(SMALL, method=method), seed) for seed in (0, 1)]
    first = [load(run).vectors for run in runs]
    shutil.rmtree(tmp_path / "cache")
    train_all(runs, workers=2)
    assert all(run.is_cached() for run in runs)
    assert all(np.array_equal(load(run).vectors, own) for run, own in zip(runs, first, strict=True))
    assert not np.allclose(*first)
    assert load(runs[0]).similarity("sword", "army") > load(runs[0]).similarity("sword", "wheat")


def test_a_killed_run_resumes_to_the_same_vectors(text, tmp_path, monkeypatch):
    run = Run((text,), SMALL, 0, keep_epochs=True)
    unbroken, second = load(run).vectors, load(run, 2).vectors
    shutil.rmtree(tmp_path / "cache")
    calls, train = [], Word2Vec.train

    def killed_once(self, **options):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        train(self, **options)

    monkeypatch.setattr(Word2Vec, "train", killed_once)
    with pytest.raises(KeyboardInterrupt):
        load(run)
    assert np.array_equal(load(run).vectors, unbroken) and len(calls) == 5
    assert np.array_equal(load(run, 2).vectors, second) and not np.array_equal(second, unbroken)


def test_training_stops_at_convergence(text):
    run = Run((text,), replace(SMALL, max_epochs=10, convergence=0.99), 0, keep_epochs=True)
    stop = epochs_trained(run)
    units = [load(run, epoch).get_normed_vectors() for epoch in range(1, stop + 1)]
    steadiness = [(a * b).sum(axis=1).mean() for a, b in zip(units, units[1:], strict=False)]
    assert stop < 10 and steadiness[-1] >= 0.99 and all(own < 0.99 for own in steadiness[:-1])


def test_continuous_training_keeps_old_words_and_learns_new_ones(text):
    Path("later").write_text("radio wave and the army\n" * 50)
    before, after = load(Run((text,), SMALL, 0)), load(Run((text, Path("later")), SMALL, 0))
    assert set(after.index_to_key) == {*before.index_to_key, "radio"}
    assert np.array_equal(after["wheat"], before["wheat"])
    assert not np.array_equal(after["army"], before["army"])


def test_draws_follow_the_match_counts():
    drawn = Counter(texts.draw([("a", 1), ("none", 0), ("b", 3), ("c", 6)], 10, 5000, [0]))
    assert chisquare([drawn[item] for item in "abc"], [500, 1500, 3000]).pvalue > 0.01


def test_all_texts_holds_every_match_when_shuffled_in_piles(corpus, monkeypatch):
    monkeypatch.setattr(texts, "LINES_IN_MEMORY", 500)
    ngrams = ngrams_of_corpus(corpus, [DESIGN.whole])
    lines = texts.all_ngrams(ngrams, DESIGN.whole).read_text().splitlines()
    listed = [ngram for ngram, _ in ngrams.counted(DESIGN.whole)]
    assert lines != listed and Counter(lines) == Counter(listed)


def test_the_protocols_differ_as_the_paper_says(corpus_folder):
    ngrams = load_material(str(corpus_folder), DESIGN).ngrams
    shapes = {}
    for row in TABLE_1:
        runs = protocol_runs(ngrams, DESIGN, row)
        assert [run.seed for run in runs] == [0, 1]
        shapes[row[0], row[2]] = len({run.texts for run in runs}), len(runs[0].texts)
    assert len(TABLE_1) == 10 and shapes == {
        ("independent", "all texts"): (1, 1),
        ("independent", "same sample"): (1, 1),
        ("independent", "between samples"): (2, 1),
        ("continuous", "same sample"): (1, 2),
        ("continuous", "between samples"): (2, 2),
    }


def test_google_files_of_both_versions_train_the_same_model(corpus, tmp_path):
    years = corpus.years().tolist()
    ngrams = ngrams_of_corpus(corpus, [(year, year) for year in years])
    counts = Counter((ngram, year) for year in years for ngram, _ in ngrams.counted((year, year)))
    vectors = []
    for name, line in {"v2/a-5gram-aa": "{}\t{}\t{}\t1\n", "v3/5-00000": "{}\t{},{},1\n"}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("".join(line.format(*key, n) for key, n in counts.items()))
        material = load_material(name[:2], DESIGN)
        assert material.ngrams.per_year.equals(ngrams.per_year)
        vectors.append(load(protocol_runs(material.ngrams, DESIGN, TABLE_1[-1])[0]).vectors)
    assert np.array_equal(*vectors)


def test_ppmi_by_hand():
    counts = cooccurrences([["a", "b", "rare", "c"], ["c", "a"]], {"a": 2, "b": 1, "c": 2}, 2, 0)
    dense = np.array([[0, 1, 1.5], [1, 0, 1], [1.5, 1, 0]])
    assert np.array_equal(counts.toarray(), dense)
    context = dense.sum(0) ** 0.75 / (dense.sum(0) ** 0.75).sum()
    expected = np.log(np.maximum(dense / dense.sum(1, keepdims=True) / context, 1))
    np.testing.assert_allclose(ppmi(counts).toarray(), expected)


def test_ppmi_repeats_on_fixed_documents_and_not_on_resampled_ones(corpus):
    ids = corpus.documents["id"].tolist()
    fixed, resampled = (text_runs(corpus, DESIGN, "ppmi", ids, resample=r) for r in (False, True))
    assert (
        reliability([load(run) for run in fixed])
        == 1
        > reliability([load(run) for run in resampled])
    )


def test_shuffled_periods_mix_evenly():
    first, second = shuffled_periods(list("abcdef"), list("XYZ"), 0)
    assert sorted(first + second) == sorted("abcdefXYZ")
    assert [sum(id.isupper() for id in group) / len(group) for group in (first, second)] == [
        1 / 3
    ] * 2


def test_gensim_is_given_a_path_that_windows_can_open(tmp_path):
    (tmp_path / "Müller").mkdir()
    (tmp_path / "Müller/text").write_text("words")
    with skipgram._ascii_path(tmp_path / "Müller/text") as path:
        assert path.isascii() and Path(path).read_text() == "words"


def test_without_gensim_only_word2vec_is_unavailable():
    program = (
        "import sys; sys.modules['gensim'] = None; import lscnb; from lscnb.widgets import *; "
        "from lscnb.papers.word2vec import skipgram; skipgram._gensim()"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "Unavailable: word2vec needs gensim" in done.stderr
