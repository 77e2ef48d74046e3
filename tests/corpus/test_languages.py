"""Counting and finding agree on what a word is, in any language and spelling."""

import pandas as pd
import pytest
from hypothesis import given, strategies as st

from lscnb import find_usages, read_corpus
from lscnb.corpus import open_index
from lscnb.corpus.language import with_language
from lscnb.discovery.vocabulary import open_vocabulary
from lscnb.errors import InputWarning
from lscnb.text.words import sentence_spans, sentences, word_spans, written_words

TITLES = (
    "Monsieur Roux et madame Roux sont à 3 m de Mme Vell, de Mlle Vell et de M. Tarn. "
    "Ces messieurs et Mmes Roux ont vu MM. Vell et Tarn, et mademoiselle."
)


def corpus_of(language, *texts):
    table = pd.DataFrame({"text": texts, "year": range(1900, 1900 + len(texts))})
    return read_corpus(table, language=language)


@pytest.mark.parametrize(
    ("language", "text", "word", "number"),
    [
        ("zh", "学校很大。孩子们喜欢学校。", "学校", 2),
        ("zh", "商人 民主 。 人民 劳动 。", "人民", 1),
        ("ja", "町の学校は古い。学校に行く。", "学校", 2),
        ("ko", "정부는 말했다. 정부의 계획이다.", "정부", 2),
        ("th", "ฉันไปโรงเรียน โรงเรียนใหญ่มาก", "โรงเรียน", 2),
        ("hi", "लड़का पानी पीता है। पानी ठंडा है।", "पानी", 2),
        ("fa", "او در کتاب\u200cخانه است. کتاب خوب است.", "کتاب", 1),
        ("fr", "Il m'attend à un mètre de là.", "mètre", 1),
        ("fr", "L’école ferme, et l'École aussi.", "école", 2),
        ("fr", "Son coeur, ton cœur.", "cœur", 2),
        ("fr", "Les cœurs, les coeurs et un cœur.", "cœur", 3),
        ("fr", "Des vœux, des voeux et un vœu.", "vœu", 3),
        ("fr", "Des bœufs et un boeuf.", "bœuf", 2),
        ("fr", "Le coefficient et les coefficients.", "coefficient", 2),
        ("fr", TITLES, "monsieur", 4),
        ("fr", TITLES, "madame", 3),
        ("fr", TITLES, "mademoiselle", 2),
        ("fr", TITLES, "mètre", 1),
        ("fr", "Le siége et le siège.", "siège", 2),
        ("de", "Wir schulen sie in zwei Schulen und einer Schule.", "Schule", 2),
        ("de", "Er macht es, denn er hat Macht.", "Macht", 1),
        ("de", "Ein Theil der Teile.", "Teil", 2),
        ("en", "They loueth and we love.", "love", 2),
        ("en", "We developed it, and they develop it.", "develop", 2),
        ("en", "It was growing, and had grown.", "grow", 2),
        ("en", "They were singing, and we sang.", "sing", 2),
        ("en", "She swore, and he swears too.", "swear", 2),
        ("en", "The skies, and a ski.", "sky", 1),
        ("en", "Two reeds, and a reed re the pond.", "reed", 2),
        ("en", "We are indebted to them.", "indebted", 1),
        ("en", "Its defence is our defense.", "defense", 2),
        ("en", "The car's _car_ is at https://example.org/car/", "car", 2),
    ],
)
@pytest.mark.filterwarnings("ignore:.*took out marks")
def test_a_word_is_counted_scanned_and_found_alike(language, text, word, number):
    corpus = corpus_of(language, text)
    vocabulary = open_vocabulary(open_index(corpus))
    assert vocabulary.counts.loc[word].sum() == len(find_usages(corpus, [word])) == number


@pytest.mark.parametrize(
    ("language", "text", "scanned"),
    [
        (
            "fr",
            "Lorsqu'il pleut aujourd'hui, quelqu'un et le vélo et le vélo.",
            {"pleuvoir", "vélo"},
        ),
        ("de", "Die Zeit und das Jahr sind nicht hier.", {"Zeit", "Jahr"}),
        ("pl", "To jest maszyna i to jest maszyna.", {"maszyna"}),
        ("zh", "十六 经济 经济 經濟 生活 的", {"经济", "生活"}),
        ("en", "See the xxiv and 1850 of it, a mix.", {"see", "mix"}),
    ],
)
def test_grammar_and_numerals_are_not_scanned_and_common_nouns_are(language, text, scanned):
    assert set(open_vocabulary(open_index(corpus_of(language, text))).lemma_of) == scanned


def test_sentences_end_where_a_reader_would_end_them():
    expected = ['"Go!" said Mr. Ames of St. Paul.', "वह घर गया।", "他来了。", "A 😀 ran."]
    assert list(sentences(" ".join(expected))) == expected


@given(st.text("ab Z.!'_-\n工厂😀𝒜é", max_size=60))
def test_spans_lie_on_the_words_and_sentences_hold_them_all(text):
    assert [text[start:end] for start, end in word_spans(text)] == written_words(text)
    held = "".join(text[start:end] for start, end in sentence_spans(text))
    assert "".join(held.split()) == "".join(text.split())


def test_the_language_is_told_or_doubted():
    english = "It was the best that we could do, and they were not at all glad of it."
    with pytest.warns(InputWarning, match="looks like 'en', and not like 'de'"):
        with_language(corpus_of("de", english))
    german = corpus_of(None, "Es ist nicht so, dass wir die Stadt und das Land nicht kennen.")
    assert german.language == "de"
    assert with_language(corpus_of(None, english)).language == "en"


def test_german_keeps_an_adjective_from_its_noun_and_joins_old_spellings():
    counts = open_index(corpus_of("de", "Der Rath und der Rat thun es zum Ärger ärger.")).counts
    assert counts.sum(axis=1)[["Rat", "tun", "Ärger"]].tolist() == [2, 1, 1]


@pytest.mark.parametrize(
    ("language", "text", "scanned", "not_scanned"),
    [
        ("en", "We say AI and TV, so IT IS an ox, as we'll see.", {"ai", "tv", "ox"}, {"it", "ll"}),
        ("de", "Er goss im Haus Öl zu dem Ei.", {"Öl", "Ei"}, {"im", "zu", "er"}),
    ],
)
def test_words_of_two_letters_are_scanned(language, text, scanned, not_scanned):
    corpus = read_corpus(pd.DataFrame({"year": [1990], "text": [text]}), language=language)
    lemmas = set(open_vocabulary(open_index(corpus)).counts.index)
    assert scanned <= lemmas and not not_scanned & lemmas
