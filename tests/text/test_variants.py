"""A notice is printed again with another price or a slip, and a news item with another name."""

import pytest

from lscnb.text.spelling import simplified
from lscnb.text.variants import are_variants
from lscnb.text.words import written_words

SENTENCES = {
    "en": "Mr Wilson said on Monday that shares in Austria rose by three shillings and a half",
    "de": "Minister Krause hat am Montag in Hamburg die Bestellung für drei Mark angenommen",
    "zh": "总理今天在北京会见了代表团，每月三元，读者可以订阅",
}


def compared(language, changes):
    one = other = SENTENCES[language]
    for change in changes.split(","):
        other = other.replace(*change.split(">"), 1)
    assert one != other
    return {are_variants(one, other, language), are_variants(other, one, language)}


@pytest.mark.parametrize(
    ("language", "changes"),
    [
        *[("en", change) for change in ["Monday>Friday", "three shillings>2s. 6d.", "and>arid"]],
        *[("en", change) for change in ["that>tlint", "Wilson>Wilsou", "said>s4id,rose>rise"]],
        *[("de", change) for change in ["drei Mark>fünfzig Pfennig", "Minister>Miuistcr"]],
        *[("zh", change) for change in ["三元>五元", "订阅>订阋", "总理>總理"]],
    ],
)
def test_a_quantity_or_a_slip_leaves_the_same_sentence(language, changes):
    assert compared(language, changes) == {True}


@pytest.mark.parametrize(
    ("language", "changes"),
    [
        *[("en", change) for change in ["Wilson>Nilsen", "Austria>Australia", "rose>rise"]],
        *[("en", change) for change in ["rose>never rose", "that>tliat,rose>fell", "by>to"]],
        *[("de", change) for change in ["Hamburg>Homburg", "angenommen>abgenommen"]],
        *[("zh", change) for change in ["北京>南京", "可以>不可以"]],
    ],
)
def test_another_name_place_or_verb_makes_another_sentence(language, changes):
    assert compared(language, changes) == {False}


def test_chinese_has_the_same_words_in_both_scripts():
    traditional = "中華人民共和國的經濟發展隨著社會主義建設而顯著"
    words = written_words("中华人民共和国的经济发展随着社会主义建设而显著")
    assert [simplified(word) for word in written_words(traditional)] == words
