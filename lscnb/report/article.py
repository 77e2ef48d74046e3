"""What a scholar takes into an article: quotations with references, and a methods paragraph."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import docx
import pandas as pd

import lscnb
from lscnb.annotation.checking import NOT_CHECKED
from lscnb.annotation.provenance import by_document, cautions_by_period
from lscnb.annotation.quotations import FIRST, TYPICAL, in_order_of_time
from lscnb.annotation.senses import FORM
from lscnb.annotation.word import Word
from lscnb.corpus.names import distinct_name
from lscnb.corpus.reader import CORPORA
from lscnb.corpus.sources import documents_of, references, whole_id
from lscnb.discovery.company import SPAN
from lscnb.discovery.embedded_corpus import EmbeddedCorpus
from lscnb.discovery.findings import Discovery
from lscnb.discovery.word_study import ERRORS
from lscnb.embedding.models import MODELS
from lscnb.errors import count, muted, some
from lscnb.files.keeping import replacing
from lscnb.report.bibliography import CITATION, cited_in
from lscnb.report.glossary import in_words
from lscnb.senses.marks import NOT_COUNTED, UNSORTED
from lscnb.senses.table import BY_ASSISTANT, BY_CHECK, BY_LABEL, BY_MODEL, BY_RULE
from lscnb.senses.verdict import LARGEST_P, LEAST_MOVE
from lscnb.text.passages import LONGEST

_DECIDERS = {
    BY_CHECK: "a check",
    BY_LABEL: "a label",
    BY_RULE: "a rule",
    BY_ASSISTANT: "the language model",
    BY_MODEL: "the encoder",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_QUOTED_AS = {FIRST: "First uses in these texts", TYPICAL: "Typical uses"}


def word_title(word: str, texts: EmbeddedCorpus) -> str:
    return f"“{word}” in {in_words(texts.corpus.name)}"


def write_quotations(usages: pd.DataFrame, path: Path, paragraphs: list[str]) -> None:
    """Write a Word file with the usages by word, sense and date, and then any paragraphs."""
    document = docx.Document()
    cited = usages.assign(reference=references(usages), quoted_as=usages.get("quoted_as", ""))
    cited = cited.replace(_NOT_IN_XML, " ", regex=True)
    for (lemma, sense), quotations in cited.groupby(["lemma", "sense"], sort=False):
        document.add_heading(f"{lemma}: {sense}", level=2)
        for kind, part in quotations.groupby("quoted_as"):
            if kind:
                document.add_heading(_QUOTED_AS[str(kind)], level=3)
            columns = ["context", "start", "end", "reference", "note"]
            for text, start, end, source, note in in_order_of_time(part)[columns].to_numpy():
                paragraph = document.add_paragraph(
                    f"[{note.capitalize()}] " * bool(note) + text[:start]
                )
                paragraph.add_run(text[start:end]).bold = True
                paragraph.add_run(f"{text[end:]} ({source})")
    if paragraphs:
        document.add_heading("Methods", level=2)
    for text in paragraphs:
        document.add_paragraph(_NOT_IN_XML.sub(" ", text))
    with replacing(path) as scratch:
        document.save(str(scratch))


def _encoder(model: str) -> str:
    model = model if model in MODELS else distinct_name(Path(model).name, MODELS)
    origin = f" ({MODELS[model].citation})" if model in MODELS else ""
    return (
        f"With {CITATION}, version {lscnb.__version__}, each usage was turned into a vector by the "
        f"encoder {model}{origin}, in a passage of about {LONGEST} words or fewer."
    )


def _with_references(sentences: list[str]) -> list[str]:
    paragraph = " ".join(filter(None, sentences))
    return [paragraph, *cited_in(paragraph)]


def _source(texts: EmbeddedCorpus) -> str:
    corpus, by = texts.corpus, texts.settings.by
    parts = f"the groups of {by}" if by else "the periods"
    parts += f" {', '.join(texts.index.periods)}"
    if corpus.targets is not None:
        return f"We studied a table of {count(len(corpus.targets), 'usage')}, in {parts}."
    name = CORPORA.get(corpus.name, f"the corpus {corpus.name}")
    wholes = corpus.documents["id"].map(whole_id).nunique()
    size = f"{count(wholes, 'document')} and {count(texts.index.tokens.sum(), 'word')}"
    text = f"Our source was {name}, with {size}, in {parts}."
    if wholes < len(corpus):
        text += f" Transcripts were divided by speaker, which makes {len(corpus):,} documents."
    return text


def _assistance(models: Collection[str], of_what: str) -> Iterator[str]:
    """`models` names the reader of each usage that the assistant read."""
    if models:
        names = " and ".join(dict.fromkeys(models))
        yield (
            f"A language model ({names}) read {count(len(models), 'usage')} {of_what} in random "
            "order, without their dates or authors, and sorted them into senses. Those are "
            "model-labelled."
        )


def _deciders(usages: pd.DataFrame) -> str:
    numbers = usages["decided_by"].value_counts()
    parts = [f"{who} for {numbers[by]:,}" for by, who in _DECIDERS.items() if by in numbers]
    return f"The sense was decided by {some(parts, len(_DECIDERS))}."


def _by_encoder(word: Word) -> Iterator[str]:
    """Say what the encoder's sorting was taught by."""
    judged, rules = word.judged, word.rules().query("usages > 0")
    defined = "; ".join(f"{sense}: {text}" for sense, text in judged.definitions.items() if text)
    is_clustered = any(entry.get("examples") for entry in judged.senses.entries.values())
    evidence = [
        "the language model's answers" * bool(len(judged.assisted)),
        count(len(judged.labels), "labelled usage") * bool(len(judged.labels)),
        count(len(rules), "rule") * bool(len(rules)),
        "typical usages of senses that were found by clustering" * is_clustered,
        f"these definitions ({defined})" * bool(defined),
    ]
    *others, last = [*filter(None, evidence)] or ["no examples"]
    listed = f"{', '.join(others)} and {last}" if others else last
    yield (
        "The encoder gave a usage the sense whose examples had the nearest mean vector. It "
        f"sorted from {listed}."
    )
    if any(judged.ruled[0]) or len(judged.labels) or len(judged.assisted):
        yield "The sentences' topics counted too, by latent semantic analysis of the same texts."


def _sorting(word: Word) -> Iterator[str]:
    usages, judged = word.table().query("is_sampled"), word.judged
    rules = word.rules().query("usages > 0")
    part = "All" if word.is_all_sorted else f"A sample of {len(usages):,} of the"
    found = f"{part} {count(len(word.occurrences), 'occurrence')} of {word.name}"
    yield f"{found}, in {count(documents_of(usages).nunique(), 'document')}, were studied."
    yield from _assistance(list(usages["assistant"][usages["assistant"] != ""]), f"of {word.name}")
    yield _deciders(usages)
    if (usages["decided_by"] == BY_MODEL).any():
        yield from _by_encoder(word)
    if forms := list(judged.all(FORM)):
        yield f"We left out the forms {some(forms, 30)}."
    if documents_left_out := by_document(word).query("not is_counted")["rank"].tolist():
        cited = some(word.occurrences.cited(pd.Series(documents_left_out)), 30, "; ")
        yield f"We left out {count(len(documents_left_out), 'document')} ({cited})."
    yield from (f"{caution}." for caution in cautions_by_period(word.occurrences).values())
    if len(rules):
        said = "; ".join(f"{rule} ({count(n, 'usage')})" for rule, n in rules.to_numpy())
        yield f"These rules applied, each to the usages in brackets: {said}."
    if unsorted := (usages["sense"] == UNSORTED).sum():
        yield f"No sense could be told for {unsorted:,}, which stayed unsorted."
    if others := (usages["sense"] == NOT_COUNTED).sum():
        yield f"Shares leave out the {others:,} that are names, misprints or other words."
    if reprints := usages["is_reprint"].sum():
        yield f"Shares leave out the {reprints:,} that repeat an earlier sentence."
    yield from (word.agreement(), word.accuracy())
    if word.accuracy() != NOT_CHECKED:
        with muted():
            is_corrected = word.shares().groupby("period", observed=True)["corrected"].any()
        if is_corrected.any():
            yield (
                "Shares and intervals were corrected for the errors of sorting in that sample, by "
                "post-stratifying it on the sorted sense."
            )
        if few := list(is_corrected.index[~is_corrected]):
            yield (
                f"Too few usages were checked to correct the shares of {some(few, 20)}. Where "
                "a period had a few checks, its intervals allow for the errors they leave open."
            )


def _intervals(unit: str) -> str:
    return "Shares have 95% intervals (Wilson, 1927)" + (
        ", which take the usages to be independent."
        if unit == "usage"
        else ", widened for the dependence between the usages of one document, and for few "
        "documents (Korn and Graubard, 1998)."
    )


def describe_method(words: Sequence[Word]) -> list[str]:
    """Write a methods paragraph for some sorted words, followed by its references."""
    texts = words[0].texts
    sentences = [
        _source(texts),
        _encoder(texts.encoder.model.source),
        *(sentence for word in words for sentence in _sorting(word)),
        *(
            f"For {word}, the senses of a document's other usages were taken as the prior."
            for word in texts.settings.one_sense_per_document
        ),
        _intervals(texts.settings.independent_unit),
        f"Collocates were ranked by logDice (Rychlý, 2008), within {SPAN} words on either side.",
    ]
    return _with_references(sentences)


def describe_discovery(found: Discovery) -> list[str]:
    """Write a methods paragraph for what `discover` found, followed by its references."""
    texts, sampled, unit = found.texts, found.words["sampled"], found.texts.design.unit_name
    side = "group" if texts.settings.by else "end of the corpus"
    screening = (
        f"Counts, and small samples of {count(found.words['screened'].sum(), 'word')} that were "
        f"read by {Path(texts.screener.model.source).name}, chose those to study."
    )
    dating = "A change was dated by the best step in a sense's share, with a 90% range from "
    is_judged = ~found.usages["decided_by"].isin([BY_MODEL, BY_ASSISTANT])
    read = found.usages[found.usages["decided_by"] == BY_ASSISTANT]
    overruled = f"Judgments overruled that for {count(is_judged.sum(), 'usage')}."
    sentences = [
        _source(texts),
        screening * found.is_scan,
        f"We sampled {count(sampled.sum(), 'usage')} of {count((sampled > 0).sum(), 'word')}, "
        "spread over the authors, and counted a reprint once.",
        _encoder(texts.encoder.model.source),
        "Usages were grouped into senses by Ward's method, without their dates.",
        *_assistance(
            list(read.get("assistant", [])), f"of {count(read['lemma'].nunique(), 'word')}"
        ),
        "Their accuracy has been checked only where a word's own page says so." * bool(len(read)),
        overruled * bool(is_judged.any()),
        f"A word was said to have changed if a sense's share moved by {100 * LEAST_MOVE:.0f} "
        "points or more, also within its word class and without names, compounds and shared "
        f"forms, and if p was at most {LARGEST_P} when the {unit}s were permuted.",
        "It stands out among all the words if its q (Benjamini and Hochberg, 1995) is at most "
        f"{texts.settings.false_discovery_rate:g}.",
        f"Words were ranked by their shift less {ERRORS} standard errors. Shift is the mean cosine "
        f"between {unit}s of one {side}, less that between {unit}s of different ones.",
        f"{dating}resampling the {unit}s." * (not texts.settings.by),
        _intervals(texts.design.unit),
    ]
    return _with_references(sentences)
