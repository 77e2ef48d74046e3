"""`train`: from a base model and data to a folder that `embed` accepts."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import torch

from lscnb import cache
from lscnb.corpus.reader import read_corpus
from lscnb.embedding.definitions import embed_definitions
from lscnb.embedding.models import Model, hub_model, model_folder, pinned_model, resolve_model
from lscnb.embedding.sense_folder import Card, prepare_folder, read_card
from lscnb.errors import LscnbError, some
from lscnb.training import held_out, teaching
from lscnb.training.batches import PAIR_WINDOW, plan_batches
from lscnb.training.examples import TrainingSet
from lscnb.training.own_data import load_own
from lscnb.training.published_data import PUBLISHED_SETS, load_published, load_wordnet
from lscnb.training.starting_point import Schedule, starting_point
from lscnb.training.steps import take_steps

SMALL_BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFINITION_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_DATA = tuple(name for name, data in PUBLISHED_SETS.items() if data.commercial_use)
STANDARDISING_BATCHES = 24
PASSES_OVER_OWN_DATA = 2
PASSES_OVER_LESSONS = 2  # each time with other words swapped
LESSONS_SHARE = 0.85  # of the batches, if there is a teacher
_CHECKPOINT = ".checkpoint-"

Data: TypeAlias = str | Path | pd.DataFrame


def _is_published(data: Data) -> bool:
    return isinstance(data, str) and data in PUBLISHED_SETS


def _load_data(data: Sequence[Data]) -> list[TrainingSet]:
    """Load the training sets, the user's own first, so that a fault shows before any download."""
    supplied = [item for item in data if not _is_published(item)]
    for item in supplied:
        if not isinstance(item, pd.DataFrame) and not Path(item).expanduser().exists():
            raise LscnbError(
                f"The training data {str(item)!r} is not a file, a folder or one of "
                f"{some(PUBLISHED_SETS)}."
            )
    published = [str(item) for item in data if _is_published(item)]
    return [load_own(item) for item in supplied] + [load_published(name) for name in published]


def _with_lessons(
    sets: Sequence[TrainingSet],
    texts: Sequence[Data],
    teacher: Model,
    tokenizer: Any,
    *,
    tokens: int,
    seed: int,
    device: str,
) -> list[TrainingSet]:
    """Add a set of lessons for each corpus, and one for the sentences of each labelled set."""
    if not teacher.tells_senses:
        raise LscnbError(f"The teacher must be a sense encoder, and {teacher.source} is not.")
    corpora = [read_corpus(text, needs_dates=False) for text in texts]
    sources = {corpus.name: teaching.corpus_sentences(corpus) for corpus in corpora}
    sources |= {data.name: teaching.labelled_sentences(data) for data in sets}
    share = sum(data.share for data in sets) * LESSONS_SHARE / (1 - LESSONS_SHARE) / len(sources)
    size = tokens * LESSONS_SHARE / PASSES_OVER_LESSONS / len(sources)
    name, card = Path(teacher.source).name, read_card(model_folder(teacher.source))
    taught = [
        TrainingSet(
            f"{source}, as read by {name}",
            share,
            f"that of the text, and that of {name}",
            card.commercial_use,
            lessons=teaching.make_lessons(
                sentences, teacher, tokenizer, tokens=size, seed=seed, device=device
            ),
        )
        for source, sentences in sources.items()
    ]
    return [*sets, *filter(len, taught)]


def _default_tokens(sets: Sequence[TrainingSet], schedule: Schedule) -> int:
    if any(data.name in PUBLISHED_SETS for data in sets):
        return schedule.tokens
    usages = sum(len(data.spans) for data in sets)
    return min(schedule.tokens, PASSES_OVER_OWN_DATA * usages * PAIR_WINDOW)


def _definition_model(card: Card, precision: str) -> Model:
    if card.definitions:
        return pinned_model(card.definitions["source"], card.definitions["revision"], precision)
    return hub_model(DEFINITION_MODEL, precision=precision)


def _with_data(card: Card, sets: Sequence[TrainingSet]) -> Card:
    described = [
        {"name": data.name, "examples": len(data), "licence": data.licence} for data in sets
    ]
    return card.with_data(described, [data.commercial_use for data in sets])


def train(
    out: str | Path,
    *,
    base: str | Path = SMALL_BASE,
    data: Sequence[Data] = DEFAULT_DATA,
    teacher: str | Path | None = None,
    texts: Sequence[Data] = (),
    tokens: int | None = None,
    seed: int = 0,
    device: str = "auto",
    precision: str = "auto",
) -> Card:
    """Train a sense encoder, and write it to a folder that `embed` accepts.

    A run that was killed goes on from its last checkpoint when it is called again.

    Parameters
    ----------
    out
        The folder to write.
    base
        A plain encoder (a catalogue name, a hub id or a folder), or a sense encoder to train
        further.
    data
        Names of published sets, folders of judged pairs in the WUG layout, and tables of usages
        with a column `sense`, and perhaps an English `definition`. By default, the published sets
        that allow commercial use.
    teacher
        A sense encoder to learn from. It reads the sentences of `data`, and `texts`.
    texts
        Corpora without labels, for the teacher to read.
    tokens
        How long to train. By default 700,000 tokens, or 300,000 for a model that is wider than
        sense-small; on a user's data alone, at most two passes over it.
    precision
        "auto" is "bfloat16" where the processor or GPU has it in hardware, and else "float32".

    Returns
    -------
    Card
        The settings, data and licences, and the accuracy on held-out pairs before and after.

    Examples
    --------
    >>> from lscnb.papers.benchmarks import write_wug
    >>> write_wug(lscnb.plant(corpus, words=8, per_period=12), "judged")
    >>> train("my-encoder", base=model, data=["judged"], tokens=2000).settings["tokens"]
    2000
    """
    if tokens is not None and tokens < 1:
        raise LscnbError(f"Training needs at least one token, not {tokens}.")
    if texts and not teacher:
        raise LscnbError("Texts without labels need a teacher, such as sense-base.")
    folder = Path(out).expanduser()
    model = resolve_model(str(base), precision=precision)
    loaded = _load_data([data] if isinstance(data, Data) else data or DEFAULT_DATA)
    splits = [held_out.split(each) for each in loaded]
    sets = [kept for kept, _ in splits]
    prepare_folder(folder)

    torch.manual_seed(seed)
    trainee, tokenizer, card, schedule = starting_point(model, device)
    schedule = replace(schedule, tokens=tokens or _default_tokens(sets, schedule))
    if teacher:
        reader = resolve_model(str(teacher), precision=precision).on(device)
        sets = _with_lessons(
            sets, texts, reader, tokenizer, tokens=schedule.tokens, seed=seed, device=device
        )
    definitions = torch.empty(0)
    # WordNet's come first, since tagged usages refer to them by position.
    glosses = load_wordnet().definitions if any(each.tagged for each in sets) else []
    glosses += [text for each in sets for word in each.words for text in word.definitions]
    if glosses:
        embedder = _definition_model(card, model.on(device).precision)
        card = replace(card, definitions={"source": embedder.source, "revision": embedder.revision})
        vectors = embed_definitions(glosses, embedder, device)
        definitions = torch.as_tensor(vectors, device=trainee.device)
    batches = plan_batches(
        sets, glosses, tokenizer, tokens=schedule.tokens, window=card.window, seed=seed
    )
    if not model.tells_senses:
        trainee.standardise([batch.targets for batch in batches[:STANDARDISING_BATCHES]])

    settings = asdict(schedule) | {"seed": seed, "precision": str(trainee.dtype).split(".")[-1]}
    if model.tells_senses:
        settings["trained_further_from"] = Path(model.source).name
    run = cache.content_key(model.key, settings, repr(batches[:: len(batches) // 50 + 1]))
    test_pairs = [pair for _, pairs in splits for pair in pairs]
    before = held_out.pair_accuracy(trainee, tokenizer, test_pairs)
    rates = schedule.adapter_rate, schedule.head_rate
    checkpoint = folder / f"{_CHECKPOINT}{run}"
    take_steps(trainee, batches, definitions, rates=rates, seed=seed, checkpoint=checkpoint)
    after = held_out.pair_accuracy(trainee, tokenizer, test_pairs)

    scores = {"pairs": len(test_pairs), "auc_before": before, "auc_after": after}
    card = replace(_with_data(card, sets), settings=settings, held_out=scores)
    trainee.save(folder)
    card.write(folder)  # last, since it marks the folder as finished
    for path in folder.glob(f"{_CHECKPOINT}*"):
        path.unlink()
    return card
