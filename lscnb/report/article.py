"""What a scholar takes into an article: quotations with references, and a methods paragraph."""

import re
from collections.abc import Mapping
from pathlib import Path

import docx
import pandas as pd

import lscnb
from lscnb.cache import writing
from lscnb.data.corpus_reader import CORPORA
from lscnb.data.names import own_name
from lscnb.discovery.company import SPAN
from lscnb.discovery.quotations import sorting_accuracy
from lscnb.discovery.texts import documents_of, find_column
from lscnb.discovery.workbench import Workbench
from lscnb.embedding.models import MODELS, SENSE_ENCODERS
from lscnb.errors import count

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REFERENCES = [
    "Rychlý, P. (2008). A lexicographer-friendly association score. Proceedings of RASLAN, 6-9.",
    "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association 22, 209-212.",
]
_ENCODER_REFERENCES = {
    "sense-small": "Reimers, N. and Gurevych, I. (2020). Making monolingual sentence embeddings "
    "multilingual using knowledge distillation. Proceedings of EMNLP, 4512-4525.",
    "sense-base": "Conneau, A. et al. (2020). Unsupervised cross-lingual representation learning "
    "at scale. Proceedings of ACL, 8440-8451.",
}


def references(usages: pd.DataFrame) -> pd.Series:
    """For each usage: its author, title and date, as far as they are known."""
    untitled = [] if find_column(usages, "author") else ["document", "id"]
    choices = ["author"], ["title", *untitled], ["date", "period"]
    columns = [column for names in choices if (column := find_column(usages, *names))]
    rows = usages[columns].astype(object).fillna("").astype(str).to_numpy()
    return pd.Series([", ".join(filter(None, row)) for row in rows], usages.index)


def write_quotations(usages: pd.DataFrame, path: Path, paragraphs: list[str]) -> None:
    """Write a Word file with the usages by word and sense, and then any other paragraphs.

    Examples
    --------
    >>> import docx, pathlib
    >>> write_quotations(graph.usages[:1], pathlib.Path("quotations.docx"), ["How it was done."])
    >>> docx.Document("quotations.docx").paragraphs[-1].text
    'How it was done.'
    """
    document = docx.Document()
    cited = usages.assign(reference=references(usages)).replace(_NOT_IN_XML, " ", regex=True)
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
    with writing(path) as scratch:
        document.save(str(scratch))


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
    """A methods paragraph for these sorted usages, followed by its references.

    Examples
    --------
    >>> bench = lscnb.discovery.open_workbench(corpus, ["bank"], "labels.csv", model=encoder)
    >>> "All 288 occurrences of bank" in describe_method(bench, bench.sorted("bank"))[0]
    True
    """
    model = bench.options["model"]
    model = model if model in MODELS else own_name(Path(model).name, MODELS)
    origin = f" ({MODELS[model].citation})" if model in MODELS else ""
    sentences = [
        _texts(bench),
        f"With lscnb {lscnb.__version__}, each usage was turned into a vector by the encoder "
        f"{model}{origin}, and given the sense whose examples had the nearest mean vector.",
        *(
            _word(word, own, bench.definitions.get(word, {}))
            for word, own in usages.groupby("lemma", sort=False)
        ),
        *(
            f"Each usage of {word} was first averaged with the mean of its document."
            for word in bench.one_sense_per_document
        ),
        "Shares have 95% intervals after Wilson (1927), widened for the dependence between the "
        "usages of one document; the intervals do not include errors of sorting.",
        f"Collocates were ranked by logDice (Rychlý, 2008), within {SPAN} words on either side.",
    ]
    encoder = [_ENCODER_REFERENCES[model]] if model in SENSE_ENCODERS else []
    return [" ".join(sentences), *sorted([*encoder, *_REFERENCES])]
