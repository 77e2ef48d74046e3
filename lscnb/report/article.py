"""What a scholar takes into an article: quotations with references, and a methods paragraph."""

import re
from collections.abc import Mapping
from pathlib import Path

import docx
import pandas as pd

import lscnb
from lscnb.corpus.reader import CORPORA
from lscnb.corpus.sources import documents_of, references
from lscnb.data.names import own_name
from lscnb.discovery.company import SPAN
from lscnb.discovery.findings import Discovery
from lscnb.discovery.reading import REACH
from lscnb.discovery.verdicts import LARGEST_P, LEAST_SIZE
from lscnb.embedding.models import MODELS
from lscnb.errors import count, some
from lscnb.files.keeping import replacing
from lscnb.report.bibliography import cited_in
from lscnb.workbench.bench import Workbench
from lscnb.workbench.checking import sorting_accuracy

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_INTERVALS = (
    "Shares have 95% intervals (Wilson, 1927), widened for the dependence between the usages of "
    "one document, and for few documents (Korn and Graubard, 1998)."
)


def write_quotations(usages: pd.DataFrame, path: Path, paragraphs: list[str]) -> None:
    """Write a Word file with the usages by word and sense, and then any other paragraphs."""
    document = docx.Document()
    doubts = (
        usages["doubt"].fillna("").replace("doubtful", "; sense doubtful")
        if "doubt" in usages
        else ""
    )
    cited = usages.assign(reference=references(usages) + doubts).replace(
        _NOT_IN_XML, " ", regex=True
    )
    for (lemma, sense), own in cited.groupby(["lemma", "sense"], sort=False):
        document.add_heading(f"{lemma}: {sense}", level=2)
        for text, start, end, source in own[["context", "start", "end", "reference"]].to_numpy():
            paragraph = document.add_paragraph(text[:start])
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


def _word(word: str, usages: pd.DataFrame, definitions: Mapping[str, str]) -> str:
    found = f"{count(len(usages), 'occurrence')} of {word}"
    documents = count(documents_of(usages).nunique(), "document")
    defined = "; ".join(f"{sense}: {text}" for sense, text in definitions.items() if text)
    evidence = count(int(usages["labelled"].sum()), "labelled usage")
    evidence += f" and these definitions ({defined})" if defined else ""
    return f"All {found}, in {documents}, were sorted from {evidence}. {sorting_accuracy(usages)}"


def describe_method(bench: Workbench, usages: pd.DataFrame) -> list[str]:
    """A methods paragraph for these sorted usages, followed by its references."""
    sorted_words = usages[usages.groupby("lemma")["confidence"].transform("any")]
    collocates = (
        f"Collocates were ranked by logDice (Rychlý, 2008), within {SPAN} words on either side."
    )
    found = f"We found {count(len(usages), 'occurrence')} of {some(usages['lemma'].unique())}."
    if sorted_words.empty:
        return _with_references([_texts(bench), found, collocates])
    is_checked = "checked_as" in usages and usages["checked_as"].ne("").any()
    sentences = [
        _texts(bench),
        f"{_encoder(bench.options['model'])}, and given the sense whose examples had the nearest "
        "mean vector.",
        *(
            _word(word, own, bench.definitions.get(word, {}))
            for word, own in sorted_words.groupby("lemma", sort=False)
        ),
        *(
            f"Each usage of {word} was first averaged with the mean of its document."
            for word in bench.one_sense_per_document
        ),
        _INTERVALS,
        "In the periods that were checked, shares and intervals were corrected for errors of "
        "sorting, by prediction-powered inference (Angelopoulos et al., 2023)."
        if is_checked
        else "They do not include errors of sorting.",
        collocates,
    ]
    return _with_references(sentences)


def describe_discovery(found: Discovery, name: str, false_discovery_rate: float) -> list[str]:
    """A methods paragraph for what `discover` found in these texts, and its references."""
    words, examined = len(found.words), len(found.examined)
    sentences = [
        f"We studied {name}, in the periods {', '.join(found.counts)}.",
        f"Of {words:,} words, {examined} were chosen by the change in their neighbours, their "
        "frequency and a first sample of their usages."
        if words > examined
        else "",
        f"We sampled {count(len(found.usages), 'usage')} of {count(examined, 'word')}, spread over "
        "the periods and the authors, and counted a reprint once.",
        f"{_encoder(found.model.source)}, from the {REACH} words on either side.",
        "Earlier and later usages were compared by a kernel two-sample test (Gretton et al., "
        "2012), in which the documents' dates were permuted.",
        "The neighbouring words were tested for a steady move with time as well, and the lower of "
        "the two p values was doubled."
        if words > examined
        else "",
        f"A word was called changed if the kernel test's p was at most {LARGEST_P}, its q over "
        f"{count(words, 'word')} (Benjamini and Hochberg, 1995) was at most "
        f"{false_discovery_rate:g}, and its earlier and later usages were further apart than those "
        f"of one time by a cosine distance of {LEAST_SIZE} or more, taking the mean of that over "
        "all pairs and that over nearest neighbours.",
        "Usages were grouped into senses by Ward's method, and each sense was named by the words "
        "that were used most like it. A change was dated by the best step in its senses' shares, "
        "with a 90% range from resampling the documents.",
        _INTERVALS,
    ]
    return _with_references(sentences)
