"""How many of the first 30 findings of a scan changed, by labels that were given without dates?

A word changed by the labels if, within one word class, a sense's share moved by 25 points or more,
and at most 5% of shuffles of the authors move the shares as far. LABELS has usages with `lemma`,
`period` (1 or 2), `author`, `kind` and `definition`. For the words that it lacks, a task with 20
usages from each end is written to FOLDER. Put a language model's answer beside it, and run again.

With ROUNDS of 1, the assistant first reads the 60 best words, by tasks that are answered in the
same way. With 2, it then confirms those that changed on fresh usages.

    python checks/first_findings.py CORPUS LABELS FOLDER EARLY_YEARS LATE_YEARS ROUNDS
"""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import lscnb
from lscnb.cache import content_key
from lscnb.discovery.findings import Discovery
from lscnb.senses.task import CLASSES, PHRASE, Part, quoted, read_answer, write_task
from lscnb.workbench import open_workbench

FIRST, USAGES, LEAST_MOVE, SHUFFLES, FEWEST = 30, 20, 0.25, 999, 5
WORDS_READ, WORDS_IN_A_TASK, USAGES_READ = 60, 10, 300


def moved(usages: pd.DataFrame) -> bool:
    senses = pd.get_dummies(usages["kind"] + usages["definition"]).to_numpy(float)
    units, sides = pd.MultiIndex.from_frame(usages[["period", "author"]]).factorize()
    is_late = sides.get_level_values(0).to_numpy() == 2

    def moves(late: np.ndarray) -> np.ndarray:
        return abs(senses[late[units]].mean(axis=0) - senses[~late[units]].mean(axis=0))

    if min(is_late[units].sum(), (~is_late[units]).sum()) < FEWEST:
        return False
    rng, found = np.random.default_rng(0), moves(is_late)
    by_chance = [moves(rng.permutation(is_late)).sum() for _ in range(SHUFFLES)]
    return found.max() >= LEAST_MOVE and np.mean(by_chance >= found.sum() - 1e-9) <= 0.05


def has_changed(usages: pd.DataFrame) -> bool:
    """An idiom is counted with the word's commonest class."""
    usages = usages[usages["kind"].isin([*CLASSES, PHRASE])]
    commonest = usages["kind"][usages["kind"] != PHRASE].mode().get(0, PHRASE)
    return any(moved(own) for _, own in usages.groupby(usages["kind"].replace(PHRASE, commonest)))


def assisted(corpus: str, folder: Path, rounds: int) -> Discovery:
    bench = open_workbench(corpus, tempfile.mkdtemp())
    for round in range(1, rounds + 1):
        words, usages = bench.next_to_read(bench.discover(), USAGES_READ, WORDS_READ)
        answers = []
        for first in range(0, len(words), WORDS_IN_A_TASK):
            task = bench.task(words[first : first + WORDS_IN_A_TASK], usages=usages)
            (folder / f"round-{round}-{first:02}.txt").write_text(task, "utf-8")
            answers.append(folder / f"round-{round}-{first:02}.answer.txt")
        if not all(answer.exists() for answer in answers):
            sys.exit(f"Answer the tasks of round {round} in {folder}.")
        for answer in answers:
            bench.take_answer(answer.read_text("utf-8"))
    return bench.discover()


def newly_labelled(corpus: str, words: list[str], folder: Path, ends: list[str]) -> pd.DataFrame:
    every = lscnb.find_usages(lscnb.read_corpus(corpus), words, periods=ends, per_period=None)
    every = every.sample(frac=1, random_state=1).assign(period=lambda u: u["period"].cat.codes + 1)
    turns = every.groupby(["lemma", "period", "author"]).cumcount()
    usages = (
        every.loc[turns.sort_values(kind="stable").index].groupby(["lemma", "period"]).head(USAGES)
    )
    by_code = {
        f"w{n:05}": own
        for n, (_, own) in enumerate(usages.sample(frac=1, random_state=2).groupby("lemma"))
    }
    task = folder / f"labels-{content_key(sorted(words))[:6]}.txt"
    if not (answer := task.with_suffix(".answer.txt")).exists():
        parts = [Part(code, own["lemma"].iloc[0], quoted(own), {}) for code, own in by_code.items()]
        task.write_text(write_task(parts, "English"), "utf-8")
        sys.exit(f"The labels lack {len(words)} words. Answer {task} in {answer}.")
    rows = [
        (
            *by_code[code].iloc[number - 1][["lemma", "period", "author"]],
            sense.kind,
            sense.definition,
        )
        for code, senses in read_answer(answer.read_text("utf-8"), list(by_code)).items()
        for number, sense in senses.items()
    ]
    return pd.DataFrame(rows, columns=["lemma", "period", "author", "kind", "definition"])


warnings.simplefilter("ignore")
corpus, labels_file, folder, *ends, rounds = sys.argv[1:]
found = assisted(corpus, Path(folder), int(rounds))
labels = pd.read_csv(labels_file, keep_default_na=False)
first = [*found.changed, *found.possible][:FIRST]
if lacking := [word for word in first if word not in set(labels["lemma"])]:
    labels = pd.concat([labels, newly_labelled(corpus, lacking, Path(folder), ends)])
is_changed = {word: has_changed(labels[labels["lemma"] == word]) for word in first}
print(f"{len(found.changed)} changed, and {len(found.possible)} possible.")
print(
    f"By the labels, {sum(is_changed.values())} of the first {len(first)} changed. These did not:"
)
print(*(word for word in first if not is_changed[word]))
