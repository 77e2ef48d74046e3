"""Old spellings meet today's, and different words stay apart."""

import pytest

from lscnb.text.lemmas import search_keys
from lscnb.text.lexicons import lemmas_of
from lscnb.text.offsets import find_target
from lscnb.text.spelling import in_modern_spelling, normal_form
from lscnb.text.words import sentences, written_words

SAME = {
    "sv": "Qvinnan:kvinna lifvet:liv hjelpa:hjälpa verlden:värld bref:brev ansigte:ansikte Af:av",
    "fr": "enfans:enfant tems:temps foible:faible connoître:connaître Roy:roi étoit:être",
    "de": "bey:bei Hülfe:Hilfe giebt:geben Waaren:Ware Kenntniß:Kenntnis Cultur:Kultur",
    "es": "mugeres:mujer dixo:decir quando:cuando cavallo:caballo corazon:corazón habia:haber "
    "pais:país politica:política arbol:árbol mio:mío relijion:religión",
    "nl": "menschen:mens visch:vis groote:groot tyd:tijd jaer:jaar",
    "da": "Aar:år Kjærlighed:kærlighed Qvinde:kvinde Huus:hus Vei:vej",
    "en": "colours:color color:colour centre:center realised:realize publick:public",
}
APART = {
    "sv": "golf:golv graf:grav",
    "fr": "pays:paître pois:paître Mary:mari gens:gent",
    "de": "Thron:Tron",
    "es": "baca:vaca hacia:hacer papa:papá",
    "nl": "kitsch:kit",
    "en": "four:for timbre:timber prise:prize poet:pet",
}


def is_found(pair, language):
    written, typed = pair.split(":")
    return normal_form(typed, language) in search_keys(written, [], language)


@pytest.mark.parametrize("language", SAME)
def test_spellings_meet_and_words_do_not(language):
    assert [pair for pair in SAME[language].split() if not is_found(pair, language)] == []
    assert [pair for pair in APART.get(language, "").split() if is_found(pair, language)] == []


def test_the_encoder_gets_todays_spelling_but_keeps_a_living_variant():
    assert in_modern_spelling("The publick loue colour.", "en") == "The public love colour."
    assert in_modern_spelling("Parfois le pays étoit beau.", "fr") == "Parfois le pays était beau."


def test_a_form_lists_all_its_lemmas():
    assert {"leaf", "leave"} <= {*lemmas_of("leaves", "en")}
    assert {"basis", "base"} <= {*lemmas_of("bases", "en")}


@pytest.mark.parametrize(
    "expected",
    [
        ["I thank my hon. Friend.", "The right hon. Baronet and MR. AMES agree."],
        ["Das sog. Recht gilt inkl. Steuer.", "Er kam."],
        ["Det sade hon.", "Han gick."],
        ["Ik zag dhr. Smit en mevr. Bos.", "Parla l'on. Rossi.", "Go on.", "Stop."],
        ["It is 5 km.", "Then we rest."],
    ],
)
def test_an_abbreviation_ends_no_sentence(expected):
    assert list(sentences(" ".join(expected))) == expected


def test_an_elided_word_is_parted_from_the_next():
    words = written_words("mezz'ora nient'altro pover'uomo ne'er ma'am aujourd'hui")
    assert words[1:6:2] + words[6:] == ["ora", "altro", "uomo", "ne'er", "ma'am", "aujourd'hui"]


@pytest.mark.parametrize(
    ("lemma", "other", "form"),
    [
        *[
            ("plane", "planned", "planes"),
            ("dog", "doing", "dogged"),
            ("bank", "banned", "banking"),
        ],
        *[("car", "cares", "cars"), ("leaf", "leading", "leaves"), ("rag", "raging", "ragged")],
    ],
)
def test_a_look_alike_is_no_target(lemma, other, form):
    assert find_target(lemma, f"It was {other}.", "en").span is None
    start = len(f"It was {other} ")
    assert find_target(lemma, f"It was {other} {form}.", "en").span == (start, start + len(form))
