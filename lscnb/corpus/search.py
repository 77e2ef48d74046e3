"""Finds the hits of a query in the index. What is typed reaches DuckDB only as a parameter."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from lscnb.corpus.index import Index
from lscnb.corpus.matching import key_of, matching_types
from lscnb.text.lemmas import bare
from lscnb.text.queries import Phrase, Query, Term, parse
from lscnb.text.spelling import simplified
from lscnb.text.words import UNSPACED, joined_word

# Any of these may stand between the words of a phrase. Within a sentence, a full stop is an
# abbreviation's.
JOINTS = ["", " ", "-", "'", "' ", ".", ". "]

_TYPE = ["type", "occurrences", "is_shared"]
# Every hit has these. `start` and `end` count within the document, whose `rank` it has.
_HIT = """t0.place, {last}.place AS last, t0.sentence, rank, period, t0.start,
    {last}.start + length(split_part({last}.type, '\t', 1)) AS end,
    t0.type, t0.passage, t0.passage_start, t0.passage_end, t0.opens,
    t0.before IN ('-', '- ') OR {last}.after IN ('-', '- ') AS is_hyphenated"""
TOKEN = _HIT.format(last="t0").replace("t0.", "t.")  # the same for a single token, called t


def _conditions(phrase: Phrase) -> Iterator[tuple[str, object]]:
    """Say what the characters around the words must be. A symbol is matched literally."""
    first, *inner, final = phrase.gaps
    if first.strip():
        yield "suffix(t0.before, ?)", first
    for number, gap in enumerate(inner, 1):
        this, previous = f"t{number}", f"t{number - 1}"
        in_sentence = f"{this}.sentence = {previous}.sentence"
        if gap not in JOINTS:
            yield f"{in_sentence} AND replace({this}.before, ' ', '') = ?", gap.replace(" ", "")
            continue
        # A typed full stop is also found where it was taken for the end of a sentence.
        across = f"{previous}.after = '.' AND {this}.document = t0.document" if "." in gap else "0"
        is_exact = gap == "-" and phrase.terms[number].match == "exact"
        condition = f"({in_sentence} AND list_contains(?, {this}.before) OR {across})"
        yield condition, [gap] if is_exact else JOINTS
    if final.strip():
        yield f"prefix(t{len(inner)}.after, ?)", final


def _find_phrase(index: Index, phrase: Phrase) -> pd.DataFrame:
    """Find the rarest word first, and then look for the others beside it."""
    matched = matching_types(index, phrase.terms)
    types = {n: pd.DataFrame(matched[term], columns=_TYPE) for n, term in enumerate(phrase.terms)}
    rarest, *others = sorted(types, key=lambda n: types[n]["occurrences"].sum())

    def tokens(n: int) -> str:
        return f"(FROM stored_tokens SEMI JOIN types{n} USING (type)) t{n}"

    source = tokens(rarest)
    for n in others:
        source = f"({tokens(n)} JOIN {source} ON t{n}.place = t{rarest}.place + {n - rarest})"
    conditions = list(_conditions(phrase))
    hits = index.query(
        f"""SELECT {_HIT.format(last=f"t{len(others)}")}
        FROM {source} JOIN ranks ON ranks.document = t0.document
        WHERE {" AND ".join(sql for sql, _ in conditions) or "true"}""",
        [value for _, value in conditions],
        **{f"types{n}": table[["type"]].astype("string") for n, table in types.items()},
    )
    before, after = len(phrase.gaps[0]), len(phrase.gaps[-1])  # as in #metoo and C++
    return hits.assign(start=hits["start"] - before, end=hits["end"] + after)


def _find_words(index: Index, terms: list[tuple[str, Term]]) -> Iterator[pd.DataFrame]:
    """Find single words, with one pass for them all and one for their hyphenated spellings."""
    matched = matching_types(index, (term for _, term in terms))
    rows = [(word, *match) for word, term in terms for match in matched[term]]
    wanted = pd.DataFrame(rows, columns=["lemma", *_TYPE]).astype({"is_shared": bool})
    yield index.query(
        f"SELECT {TOKEN}, lemma, is_shared FROM stored_tokens t JOIN wanted USING (type) "
        "JOIN ranks USING (document)",
        wanted=wanted.astype({"type": "string", "lemma": "string"}),
    )
    language = index.corpus.language
    keys = [(word, key_of(term.word, language)) for word, term in terms if term.match == "lemma"]
    asked = pd.DataFrame(keys, columns=["lemma", "key"], dtype="string")
    if len(pairs := index.query("FROM hyphenated JOIN asked USING (key)", asked=asked)):
        yield index.query(
            f"""SELECT {_HIT.format(last="t1")}, lemma FROM stored_tokens t1 JOIN (
                FROM stored_tokens JOIN pairs ON type = head WHERE after = '-'
            ) t0 ON t1.place = t0.place + 1 AND t1.type = tail AND t1.before = '-'
            JOIN ranks ON ranks.document = t0.document""",
            pairs=pairs,
        )


def _find_unspaced(index: Index, term: Term) -> pd.DataFrame:
    """Such a word may have been cut into several tokens, but is never part of one."""
    text, old, new = term.word, "", ""
    if index.corpus.language == "zh" and term.match != "exact":
        text = "".join(map(simplified, simplified(text)))
        old = "".join(letter for letter in index.letters if simplified(letter) in text)
        new = "".join(map(simplified, old))
    return index.query(
        f"""WITH pieces AS (
            FROM stored_tokens
            SEMI JOIN (FROM types WHERE contains($1, translate(form, $2, $3))) USING (type)
        )
        SELECT {_HIT.format(last="t1")}
        FROM stored_sentences s JOIN (
            pieces t0 JOIN pieces t1 ON t1.sentence = t0.sentence
                AND t1.start + length(split_part(t1.type, '\t', 1)) = t0.start + length($1)
        ) ON s.sentence = t0.sentence
        JOIN ranks ON ranks.document = t0.document
        WHERE translate(substring(s.text, t0.start - s.start + 1, length($1)), $2, $3) = $1""",
        [text, old, new],
    )


def _find_marked(index: Index, targets: pd.DataFrame) -> pd.DataFrame:
    """Find the tokens under the marked spans of a table of usages."""
    tokens = index.query(
        f"""SELECT {TOKEN}, t.document FROM stored_tokens t JOIN ranks USING (document)
        JOIN targets USING (document) WHERE t.start < targets.end
        QUALIFY row_number() OVER (PARTITION BY t.document ORDER BY
            t.start + length(split_part(t.type, '\t', 1)) <= targets.start, t.start) = 1""",
        targets=targets[["document", "start", "end"]],
    )
    hits = tokens.drop(columns=["start", "end"]).merge(targets).drop(columns="document")
    return hits.assign(is_hyphenated=False)


def _find_queries(index: Index, queries: Mapping[str, Query]) -> Iterator[pd.DataFrame]:
    words: list[tuple[str, Term]] = []
    for name, query in queries.items():
        for phrase in query.alternatives:
            first, *others = phrase.terms
            if not others and UNSPACED.fullmatch(first.word):
                yield _find_unspaced(index, first).assign(lemma=name)
            elif phrase.gaps == ["", ""]:
                words.append((name, first))
            else:
                yield _find_phrase(index, phrase).assign(lemma=name)
            is_hyphenated = phrase.gaps == ["", "-", ""] and first.match == "lemma"
            if is_hyphenated and (joined := joined_word(first.word, others[0].word)):
                words.append((name, Term(joined, "lemma")))
    if words:
        yield from _find_words(index, words)


def is_near(hits: pd.DataFrame, others: pd.DataFrame, distance: float = np.inf) -> pd.Series:
    """Mark the hits that have one of the others in their sentence, within so many words."""
    spans = hits[["sentence", "place", "last"]].reset_index(names="hit")
    pairs = spans.merge(others[["sentence", "place", "last"]], on="sentence", suffixes=("", "2"))
    apart = np.maximum(pairs["place2"] - pairs["last"], pairs["place"] - pairs["last2"])
    return pd.Series(hits.index.isin(pairs["hit"][apart.between(1, distance)]), hits.index)


def _hits(index: Index, queries: Mapping[str, Query], *marked: pd.DataFrame) -> pd.DataFrame:
    hits = pd.concat([*marked, *_find_queries(index, queries)], ignore_index=True)
    for name, query in queries.items():
        if query.near:
            is_kept = is_near(hits, _hits(index, {name: query.near}), query.distance)
            hits = hits[is_kept | (hits["lemma"] != name)]
    hits = hits.sort_values(["rank", "start", "end"]).drop_duplicates(
        ["lemma", "place"], keep="last"
    )
    extras = {"is_shared": False, "id": ""}
    hits = hits.assign(**{name: extras[name] for name in extras.keys() - set(hits)}).fillna(extras)
    return hits.astype({"lemma": str, "is_shared": bool, "id": str}).reset_index(drop=True)


def find_all(index: Index, words: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Find the hits of several queries, each of which may list its forms, in order of time.

    Of two hits of one query that begin at the same word, the longer is kept.
    """
    targets, marked = index.corpus.targets, []
    if targets is not None:
        lemmas = targets["lemma"]  # "plane" finds "plane_nn"
        asked = targets.assign(lemma=lemmas.where(lemmas.isin(words), lemmas.map(bare)))
        marked = [_find_marked(index, asked[asked["lemma"].isin(words)])]
        words = {word: forms for word, forms in words.items() if word not in set(asked["lemma"])}
    if not (words or marked):
        return find(index, "0")[:0]
    return _hits(index, {word: parse(word, forms) for word, forms in words.items()}, *marked)


def find(index: Index, query: str, forms: Sequence[str] = ()) -> pd.DataFrame:
    return find_all(index, {query: forms})


def written_forms(index: Index, hits: pd.DataFrame) -> pd.Series:
    """Give each hit's text in lower case."""
    forms = hits["type"].astype(str).str.replace(r"\t.*", "", regex=True)
    if len(longer := hits[hits["end"] - hits["start"] != forms.str.len()]):
        sentences = index.sentences(longer["sentence"])
        bounds = (longer[name] - sentences["start"] for name in ("start", "end"))
        forms[longer.index] = [t[a:b] for t, a, b in zip(sentences["text"], *bounds, strict=True)]
    return forms.str.lower()


def without_forms(index: Index, hits: pd.DataFrame, forms: Sequence[str]) -> pd.DataFrame:
    unwanted = [form.lower() for form in ([forms] if isinstance(forms, str) else forms)]
    return hits[~written_forms(index, hits).isin(unwanted)] if unwanted else hits
