"""What a scholar takes into an article: quotations with references, and a methods paragraph."""

import re
from pathlib import Path

import docx
import pandas as pd

import lscnb
from lscnb.corpus.passages import LONGEST
from lscnb.corpus.reader import CORPORA
from lscnb.corpus.sources import documents_of, references
from lscnb.data.names import own_name
from lscnb.discovery.company import SPAN
from lscnb.discovery.findings import Discovery
from lscnb.discovery.measuring import ERRORS
from lscnb.discovery.verdicts import LARGEST_P, LEAST_SHIFT
from lscnb.embedding.models import MODELS
from lscnb.errors import count, some
from lscnb.files.keeping import replacing
from lscnb.report.bibliography import cited_in
from lscnb.workbench.bench import Workbench
from lscnb.workbench.checking import NOT_CHECKED, sorting_accuracy, uncorrected_periods

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_quotations(usages: pd.DataFrame, path: Path, paragraphs: list[str]) -> None:
    """Write a Word file with the usages by word and sense, surest first; then any paragraphs."""
    document = docx.Document()
    is_doubtful = usages.get("doubt", pd.Series("", usages.index)).eq("doubtful").to_numpy()
    cited = usages.assign(reference=references(usages), is_doubtful=is_doubtful)
    cited["confidence"] = usages.get("confidence", 1.0)
    cited = cited.replace(_NOT_IN_XML, " ", regex=True)
    for (lemma, sense), own in cited.groupby(["lemma", "sense"], sort=False):
        document.add_heading(f"{lemma}: {sense}", level=2)
        columns = ["context", "start", "end", "reference", "is_doubtful"]
        surest_first = own.sort_values(["is_doubtful", "confidence"], ascending=[True, False])
        for text, start, end, source, is_unsure in surest_first[columns].to_numpy():
            paragraph = document.add_paragraph("[Sense doubtful] " * is_unsure + text[:start])
            paragraph.add_run(text[start:end]).bold = True
            paragraph.add_run(f"{text[end:]} ({source})")
    if paragraphs:
        document.add_heading("Methods", level=2)
    for text in paragraphs:
        document.add_paragraph(_NOT_IN_XML.sub(" ", text))
    with replacing(path) as scratch:
        document.save(str(scratch))


def _encoder(model: str) -> str:
    model = model if model in MODELS else own_name(Path(model).name, MODELS)
    origin = f" ({MODELS[model].citation})" if model in MODELS else ""
    return (
        f"With lscnb {lscnb.__version__}, each usage was turned into a vector by the encoder "
        f"{model}{origin}"
    )


def _with_references(sentences: list[str]) -> list[str]:
    paragraph = " ".join(filter(None, sentences))
    return [paragraph, *cited_in(paragraph)]


def _texts(bench: Workbench) -> str:
    periods = ", ".join(bench.usages["period"].cat.categories)
    if bench.corpus is None:
        return f"We studied a table of {count(len(bench.usages), 'usage')} ({periods})."
    name = CORPORA.get(bench.corpus.name, f"the corpus {bench.corpus.name}")
    size = f"{count(len(bench.corpus), 'document')} and {count(bench.counts().sum().sum(), 'word')}"
    return f"Our source was {name}, with {size}, in the periods {periods}."


def _word(word: str, usages: pd.DataFrame, bench: Workbench, occurrences: int) -> str:
    part = "All" if len(usages) == occurrences else f"A sample of {len(usages):,} of the"
    found = f"{part} {count(occurrences, 'occurrence')} of {word}"
    documents = count(documents_of(usages).nunique(), "document")
    definitions = bench.definitions.get(word, {}).items()
    defined = "; ".join(f"{sense}: {text}" for sense, text in definitions if text)
    labelled, named = int(usages["labelled"].sum()), bench.named_examples(word)["sense"].nunique()
    evidence = [
        labelled and count(labelled, "labelled usage"),
        named and f"typical usages of {count(named, 'sense')} that had been found by clustering",
        defined and f"these definitions ({defined})",
        not (labelled or named or defined) and "typical usages of senses found by clustering",
    ]
    sources = " and ".join(map(str, filter(None, evidence)))
    sentences = [f"{found}, in {documents}, were sorted from {sources}."]
    if reprints := int(usages.get("is_reprint", pd.Series()).sum()):
        sentences.append(f"Shares leave out the {reprints:,} that repeat an earlier sentence.")
    sentences += [str(bench.agreement(word) or ""), sorting_accuracy(usages)]
    if sorting_accuracy(usages) != NOT_CHECKED:
        few = uncorrected_periods(usages)
        if len(few) < usages["period"].nunique():
            sentences.append(
                "Shares and intervals were corrected for the errors of sorting in that sample, by "
                "post-stratifying it on the sorted sense."
            )
        if few:
            sentences.append(
                f"Too few usages were checked to correct the shares of {some(few, 20)}."
            )
    return " ".join(filter(None, sentences))


def _intervals(unit: str) -> str:
    return "Shares have 95% intervals (Wilson, 1927)" + (
        ", which take the usages to be independent."
        if unit == "usage"
        else ", widened for the dependence between the usages of one document, and for few "
        "documents (Korn and Graubard, 1998)."
    )


def describe_method(
    bench: Workbench, usages: pd.DataFrame, occurrences: int | None = None
) -> list[str]:
    """A methods paragraph for these sorted usages, followed by its references.

    If they are a sample of one word, give its number of `occurrences`.
    """
    sorted_words = usages[usages.groupby("lemma")["confidence"].transform("any")]
    collocates = (
        f"Collocates were ranked by logDice (Rychlý, 2008), within {SPAN} words on either side."
    )
    found = f"We found {count(len(usages), 'occurrence')} of {some(usages['lemma'].unique())}."
    if sorted_words.empty:
        return _with_references([_texts(bench), found, collocates])
    sentences = [
        _texts(bench),
        f"{_encoder(bench.options['model'])}, in a passage of about {LONGEST} words or fewer, and "
        "given the sense whose examples had the nearest mean vector.",
        *(
            _word(word, own, bench, occurrences or len(own))
            for word, own in sorted_words.groupby("lemma", sort=False)
        ),
        *(
            f"Each usage of {word} was first averaged with the mean of its document."
            for word in bench.one_sense_per_document
        ),
        _intervals(bench.unit),
        collocates,
    ]
    return _with_references(sentences)


def describe_discovery(found: Discovery, name: str, false_discovery_rate: float) -> list[str]:
    """A methods paragraph for what `discover` found in these texts, and its references."""
    design, read = found.design, found.words["read"]
    assert design is not None
    parts = f"the groups of {design.by}" if design.by else "the periods"
    sides = "group" if design.by else "end"
    ends = " and ".join(design.name_of(design.sides, side) for side in (0, 1))
    sentences = [
        f"We studied {name}, in {parts} {', '.join(found.counts)}.",
        f"We sampled {count(read.sum(), 'usage')} of {count((read > 0).sum(), 'word')}, spread "
        "over the authors, and counted a reprint once.",
        f"Every word was sampled in each {sides}{'' if design.by else f' ({ends})'}, and those "
        f"that differed most were sampled again in all {parts}."
        if not found.left_out.empty
        else "",
        f"{_encoder(found.model.source)}, in a passage of about {LONGEST} words or fewer.",
        "Usages were compared within their word class."
        if (found.usages["word_class"] != "").any()
        else "",
        f"A word's shift is the mean cosine between {design.unit_name}s of one {sides}, less that "
        f"between the {sides}s. Words were ranked by their shift less {ERRORS} standard errors.",
        f"It was tested by permuting the {design.unit_name}s"
        + (
            f", or the documents of an author who wrote in more than one {sides}."
            if design.unit_name == "author"
            else "."
        ),
        f"A word was called changed if its p was at most {LARGEST_P}, its q over all the tests "
        f"(Benjamini and Hochberg, 1995) was at most {false_discovery_rate:g}, and its shift was "
        f"at least {LEAST_SHIFT}.",
        "Usages were grouped into senses by Ward's method, without their dates, and each sense was "
        "named by a typical phrase and by the words that were used most like it.",
        ""
        if design.by
        else "A change was dated by the best step in the rising sense's share, with a 90% range "
        f"from resampling the {design.unit_name}s.",
        _intervals(design.unit),
    ]
    return _with_references(sentences)
