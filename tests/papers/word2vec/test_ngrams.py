import gzip
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from lscnb import LscnbError, read_corpus
from lscnb.errors import InputWarning, Unavailable
from lscnb.files import download
from lscnb.papers.word2vec import google_books
from lscnb.papers.word2vec.ngrams import ngram_files, ngrams_of_corpus, ngrams_of_files
from lscnb.papers.word2vec.wordnet import find_wordnet, synset_counts

PERIOD = (1900, 1904)


def counts(ngrams, period=PERIOD):
    return sum((Counter({ngram: n}) for ngram, n in ngrams.counted(period)), Counter())


def test_running_text_is_cut_within_sentences():
    texts = pd.DataFrame({"text": ["A b c d e f g2. Too short. A b c d ee!"], "year": [1901]})
    expected = ["a b c d e", "b c d e f", "c d e f g2", "a b c d ee"]
    assert counts(ngrams_of_corpus(read_corpus(texts), [PERIOD])) == Counter(expected)


V2 = (
    "A b c d e\t1900\t3\t1\nA b c d e\t1950\t7\t2\na b c d e\t1904\t2\t1\na_DET b c d "
    "e\t1900\t9\t1\n"
)
V3 = "A b c d e\t1900,3,1\t1950,7,2\na b c d e\t1904,2,1\n_START_ b c d e\t1900,9,1\n"


@pytest.mark.parametrize("text", [V2, V3, V2.replace("\n", "\r\n")])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_both_versions(tmp_path, text, pack):
    (tmp_path / "5-00000-of-00001").write_bytes(pack(text.encode()))
    ngrams = ngrams_of_files(ngram_files(tmp_path), [PERIOD])
    assert counts(ngrams) == {"a b c d e": 5}
    assert ngrams.per_year.to_dict() == {1900: 3, 1904: 2, 1950: 7}


def test_malformed_lines_are_counted_also_from_the_cache():
    Path("f").write_bytes(V2.encode() + b"no counts\nx\t1900\tmany\t1\n\xff\t1900\t1\t1\n")
    for _ in range(2):
        with pytest.warns(InputWarning, match="3 malformed lines, first at line 5"):
            ngrams_of_files([Path("f")], [PERIOD])


def test_a_period_without_text_is_refused():
    Path("f").write_text(V2)
    with pytest.raises(LscnbError, match="no 5-grams from 1800-1800"):
        ngrams_of_files([Path("f")], [(1800, 1800)])


def test_the_download_states_its_size_keeps_the_years_and_resumes(server, monkeypatch, capsys):
    urls = [f"{server.url}/x-5gram-{index}.gz" for index in ("aa", "qx", "zz")]
    monkeypatch.setattr(google_books, "file_urls", lambda version: urls)
    monkeypatch.setattr(download, "PAUSE", 0)
    failing = {("GET", "/x-5gram-zz.gz")}

    def answer(request):
        status = (
            404
            if "qx" in request.path
            else 500
            if (request.command, request.path) in failing
            else 200
        )
        request.reply(gzip.compress(V2.encode()), status)

    server.answer = answer
    with pytest.raises(Unavailable, match="HTTP 500"):
        google_books.fetch_google_books(2, [PERIOD])
    assert "Downloading 2 files, 0.00 GB" in capsys.readouterr().err
    failing.clear(), server.requests.clear()
    files = google_books.fetch_google_books(2, [PERIOD])
    assert [request[:2] for request in server.requests] == [("GET", "/x-5gram-zz.gz")]
    assert "a b c d e\t1950" not in gzip.decompress(files[0].read_bytes()).decode()
    ngrams = ngrams_of_files(files, [PERIOD])
    assert counts(ngrams) == {"a b c d e": 10} and ngrams.per_year[1950] == 14


def test_synsets_are_counted_over_base_forms(tmp_path):
    files = {
        "index.noun": "  licence\nsaw n 3 0\nmouse n 4 0\n",
        "index.verb": "saw v 1 0\nsee v 24 0\n",
    }
    files |= {"noun.exc": "mice mouse\n", "verb.exc": "saw see\n"}
    for name in (
        "index.noun",
        "index.verb",
        "index.adj",
        "index.adv",
        "noun.exc",
        "verb.exc",
        "adj.exc",
        "adv.exc",
    ):
        (tmp_path / name).write_text(files.get(name, ""))
    found = synset_counts(["saw", "saws", "mice", "the"], find_wordnet(str(tmp_path)))
    assert found.to_dict() == {"saw": 28, "saws": 4, "mice": 4, "the": 0}
