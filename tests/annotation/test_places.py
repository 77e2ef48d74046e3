"""A judgment follows its usage through edits of the texts, or is kept aside. It never moves."""

import random
from pathlib import Path

import pandas as pd
import pytest

import lscnb
from lscnb.annotation.anchors import Anchor, marked
from lscnb.annotation.fingerprints import Fingerprints
from lscnb.annotation.places import Places
from lscnb.cache import content_key
from lscnb.corpus.concordance import usage_table
from lscnb.corpus.index import open_index
from lscnb.corpus.search import find
from lscnb.errors import muted

WOOL = "The first article lays a heavy duty for the use of the crown upon all wool."
WINE = "The second article lays a heavy duty for the use of the crown upon all wine."
SAME = "It is our duty to go on with the work that we have begun."
WORDS = [
    "river",
    "boat",
    "fish",
    "shore",
    "loan",
    "cash",
    "debt",
    "coin",
    "wheat",
    "plough",
    "barn",
    "sheep",
    "sword",
    "army",
]


def filler(rng, *words):
    return " ".join([*rng.sample(WORDS, 4), *words, *rng.sample(WORDS, 4)]).capitalize() + "."


class Texts:
    """Opens a table of texts without ids, or a folder with the given files."""

    def __init__(self, texts, where=None):
        if isinstance(texts, dict):
            (folder := Path(content_key(texts), "texts")).mkdir(parents=True, exist_ok=True)
            for name, sentences in texts.items():
                (folder / name).write_text(" ".join(sentences))
        with muted():
            corpus = lscnb.read_corpus(folder if isinstance(texts, dict) else texts, language="en")
        self.index = open_index(corpus.select(corpus.documents.eval(where)) if where else corpus)
        self.hits = find(self.index, "duty")
        self.places = Places(Fingerprints(self.index), self.hits)
        self.usages = usage_table(self.index, self.hits)

    def anchors(self):
        return dict(zip(self.hits.index, self.places.anchors(self.hits.index), strict=True))

    def anchors_of_first_store(self):
        """As release 0.5.0 made them."""
        anchors, documents = {}, self.index.documents
        for row, anchor in self.anchors().items():
            about = documents.iloc[rank := self.hits["rank"][row]]
            query = "SELECT text FROM sentences WHERE document = ? ORDER BY start"
            opening = self.index.sql(query, [about["id"]])["text"][0][:60]
            start = content_key([about.get(n, "") for n in ("author", "title", "date")], opening)
            anchors[row] = anchor._replace(fingerprint=f"f{start[:10]}-{self.index.sizes[rank]}")
        return anchors

    def locate(self, anchors):
        return {key: row for key, (row,) in self.places.locate(anchors).items()}


BOTH = pytest.mark.parametrize("anchors_of", [Texts.anchors, Texts.anchors_of_first_store])


@pytest.fixture
def table():
    rng = random.Random(0)
    texts = [f"{filler(rng)} {filler(rng, 'duty')}" for _ in range(12)]
    texts += [filler(rng, "duty"), filler(rng, "duty"), SAME, SAME]
    authors = [f"A. {name.title()}" for name in [*WORDS, "Bo", "Cy"]]
    return pd.DataFrame({"date": map(str, range(1850, 1866)), "author": authors, "text": texts})


@BOTH
@pytest.mark.parametrize(
    "edit",
    [
        lambda table: table.assign(title=[f"Letter {n}" for n in table.index]),
        lambda table: table.assign(author=table["author"].str.replace("A.", "Ann")),
        lambda table: table.assign(date=table["date"] + "-03-14"),
        lambda table: table.assign(text=table["text"].str.replace("^(.).", r"\1x", regex=True)),
        lambda table: table[::-1],
        lambda table: table[::-1].assign(title="A letter"),
    ],
    ids=["title", "authors", "dates", "openings", "sorted", "sorted with title"],
)
def test_a_table_without_ids_keeps_all_its_labels(table, edit, anchors_of):
    anchors = anchors_of(Texts(table))
    assert Texts(edit(table)).locate(anchors) == {row: row for row in range(16)}


@BOTH
@pytest.mark.parametrize("other", [WINE, WOOL.replace("wool", "wood")])
def test_the_label_of_a_deleted_sentence_does_not_go_to_a_like_one(other, anchors_of):
    anchors = anchors_of(Texts({"1850.txt": ["Be it known.", WOOL, other, "So be it."]}))
    after = Texts({"1850.txt": ["Be it known.", other, "So be it."]})
    assert after.locate({0: anchors[0]}) == {}
    # The first store's anchor cannot rule out that the deleted sentence was a copy of its own.
    assert after.locate(anchors) == ({1: 0} if anchors_of is Texts.anchors else {})
    assert after.places.likely_rows(anchors[0], 3) == [0]


@BOTH
def test_a_misprint_is_followed_and_another_sentence_in_its_place_is_not(anchors_of):
    anchors = anchors_of(Texts({"1850.txt": ["Be it known.", WOOL.replace("crown", "crovvn")]}))
    assert Texts({"1850.txt": ["Be it known.", WOOL]}).locate(anchors) == {0: 0}
    assert Texts({"1850.txt": ["Be it known.", WINE]}).locate(anchors) == {}


def test_two_copies_of_a_sentence_keep_their_own_labels():
    text = ["Be it known.", SAME, SAME, "So be it."]
    anchors = Texts({"1850.txt": text}).anchors()
    assert Texts({"1850.txt": [WOOL, *text]}).locate(anchors) == {0: 1, 1: 2}
    assert Texts({"1850.txt": [text[0], *text[2:]]}).locate(anchors) == {}


def test_copies_in_the_first_store_are_kept_aside_when_they_have_moved():
    text = ["Be it known.", SAME, SAME, "So be it."]
    anchors = Texts({"1850.txt": text}).anchors_of_first_store()
    assert Texts({"1850.txt": text}).locate(anchors) == {0: 0, 1: 1}
    assert Texts({"1850.txt": [WOOL, *text]}).locate(anchors) == {}
    assert Texts({"1850.txt": [text[0], *text[2:]]}).locate(anchors) == {}


@BOTH
def test_a_label_stays_with_its_text_when_two_files_swap_names(anchors_of):
    one, other = ["Be it known.", SAME], ["We the people say.", SAME, "So be it."]
    anchors = anchors_of(Texts({"a-1850.txt": one, "b-1850.txt": other}))
    assert Texts({"a-1850.txt": other, "b-1850.txt": one}).locate(anchors) == {0: 1, 1: 0}


def test_a_label_does_not_go_to_the_same_sentence_of_an_author_who_was_left_out(table):
    [anchor] = Texts(table, "author == 'A. Bo'").anchors().values()
    assert Texts(table, "author == 'A. Cy'").locate({0: anchor}) == {}
    assert Texts(table.drop(14)).locate({0: anchor}) == {}


def test_an_anchor_without_a_document_holds_for_every_copy(table):
    texts = Texts(table)
    anchors = {year: Anchor(marked(texts.usages)[15], year) for year in ("1865", "", "1700")}
    assert texts.places.locate(anchors) == {"1865": (14, 15), "": (14, 15)}


@pytest.mark.parametrize("seed", range(12))
def test_through_any_edits_a_label_is_on_its_own_sentence_or_on_none(seed):
    """Each sentence is a list that is never copied, so that the test knows it by its id."""
    rng = random.Random(seed)

    def sentence():
        return [rng.choice([SAME, WOOL, WINE, *(filler(rng, *w) for w in [(), (), (), ["duty"]])])]

    def opened():
        files = {name: [text for [text] in sentences] for name, sentences in sorted(texts.items())}
        ids = [id(s) for _, text in sorted(texts.items()) for s in text if "duty" in s[0]]
        return Texts(files), ids

    texts = {f"{year}.txt": [sentence() for _ in range(14)] for year in range(1850, 1856)}
    everything, (before, ids) = [s for text in texts.values() for s in text], opened()
    anchors = {ids[row]: anchor for row, anchor in before.anchors().items()}
    for _ in range(6):
        name, other = rng.sample(sorted(texts), 2)
        text, place = texts[name], rng.randrange(len(texts[name]))
        action = rng.choice(["delete", "insert", "misprint", "swap", "rename", "remove"])
        if action == "delete":
            del text[place]
        elif action == "insert":
            text.insert(place, [filler(rng, *rng.choice([(), ["duty"]]))])
        elif action == "misprint":
            text[place][0] = text[place][0][:-2] + "x."
        elif action == "swap":
            texts[name], texts[other] = texts[other], text
        elif action == "rename":
            texts[f"{rng.randrange(1900, 1999)}.txt"] = texts.pop(name)
        elif len(texts) > 3:
            del texts[name]
    after, ids = opened()
    found = after.locate(anchors)
    assert {key: ids[row] for key, row in found.items()} == {key: key for key in found}
    assert len(found) >= 0.85 * len({*ids} & {*map(id, everything)})


def test_an_earlier_label_follows_its_usage_into_a_speakers_document():
    turns = f"JUDGE: {WOOL} (Applause.)\nWITNESS: Yes. {WINE}\nJUDGE: {SAME}"
    texts = Texts({"1910.txt": [turns]})
    wanted = {"wool": f"JUDGE: {WOOL}", "wine": WINE, "gone": "He did his duty at home in Leeds."}
    anchors = {
        key: Anchor(text.replace("duty", "[[duty]]"), "1910", "1910.txt", 0, "f0123456789-50")
        for key, text in wanted.items()
    }
    found = texts.places.locate(anchors)
    contexts = {key: texts.usages["context"][row] for key, (row,) in found.items()}
    assert contexts == {"wool": WOOL, "wine": WINE}
