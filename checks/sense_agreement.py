"""How well do the senses of the encoder, or of the assistant, agree with labelled ones?

A table has usages of several words in two periods, with a `kind` and a `definition` for each, and
perhaps the sense that `people` gave. Its file's name ends in its language, or else it is English.
The score is the adjusted Rand index, over the words whose commonest sense has at most 85% of their
usages. One of the other words is wrongly split if two of its found senses have 15% each.

    python checks/sense_agreement.py encoder MODEL TABLE ...
    python checks/sense_agreement.py tasks FOLDER TABLE ...      writes tasks for a chat assistant
    python checks/sense_agreement.py answers FOLDER TABLE ...    takes each TASK.answer.txt there
"""

import sys
import warnings
from pathlib import Path

import pandas as pd
from sklearn.metrics import adjusted_rand_score

import lscnb
from lscnb.workbench import open_workbench

ONE_SENSE, SIZEABLE, WORDS_IN_A_TASK = 0.85, 0.15, 12
COLUMNS = ["lemma", "id", "period", "context", "start", "end"]


def labelled(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, keep_default_na=False)
    table["id"] = table.index.astype(str)
    if "people" in table:
        return table.assign(truth=table["people"].astype(str))
    table = table[~table["kind"].isin(["name", "other", "unclear"])]
    return table.assign(truth=table["kind"] + table["definition"])


def scores(table: pd.DataFrame, found: pd.DataFrame) -> dict[str, float]:
    senses = table["id"].map(found.set_index("id")["sense"]).fillna("left out")
    words = table.assign(found=senses).groupby("lemma")
    has_one = words["truth"].agg(lambda s: s.value_counts(normalize=True).max() > ONE_SENSE)
    is_split = words["found"].agg(lambda s: (s.value_counts(normalize=True) >= SIZEABLE).sum() > 1)
    agreement = words.apply(lambda word: adjusted_rand_score(word["truth"], word["found"]))
    return {
        "words": (~has_one).sum(),
        "ARI": agreement[~has_one].mean(),
        "words of one sense": has_one.sum(),
        "wrongly split": is_split[has_one].mean(),
    }


def senses(mode: str, where: str, name: str, usages: pd.DataFrame) -> pd.DataFrame | None:
    language = {"german": "de", "de": "de", "sv": "sv"}.get(name.rpartition("_")[2], "en")
    if mode == "encoder":
        return lscnb.discover(usages, language=language, model=where).usages
    # The answers give every usage its sense, so the quick encoder will do.
    bench = open_workbench(usages, Path(where, name), language=language, model="sense-small-2")
    words = list(usages["lemma"].unique())
    for first in range(0, len(words), WORDS_IN_A_TASK):
        task = Path(where, f"{name}-{first:03}.txt")
        if mode == "tasks":
            task.write_text(bench.task(words[first : first + WORDS_IN_A_TASK]), "utf-8")
        else:
            bench.take_answer(task.with_suffix(".answer.txt").read_text("utf-8"))
    return pd.concat(bench.word(word).table() for word in words) if mode == "answers" else None


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    mode, where, *paths = sys.argv[1:]
    rows = {}
    for path in map(Path, paths):
        name, table = path.name.partition(".")[0], labelled(path)
        if (found := senses(mode, where, name, table[COLUMNS])) is not None:
            rows[name] = scores(table, found)
    if rows:
        results = pd.DataFrame(rows).T
        print(pd.concat([results, results.mean().to_frame("mean").T]).round(3).to_string())
