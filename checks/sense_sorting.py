"""How well does `assign_senses` sort MASC's words from three labels a sense?

The senses were tagged by crowd workers (Yuan et al., 2016). Fifty words are drawn from those with
two or more senses of 12 usages each. The score is the mean recall of a word's senses, over five
choices of labels.

    python checks/sense_sorting.py MASC_FOLDER MODEL ...
"""

import sys

import pandas as pd

import lscnb

WORDS, FEWEST, MOST, REACH, LABELS = 50, 12, 30, 90, 3


def tagged_usages(folder: str) -> pd.DataFrame:
    texts = pd.read_csv(f"{folder}/texts.csv.gz", index_col="id")["text"]
    tags = pd.read_csv(f"{folder}/senses.csv.gz", dtype={"sense": str})
    tags = tags.assign(lemma=tags["lemma"] + " " + tags["pos"]).sample(frac=1, random_state=0)
    tags = tags[tags.groupby(["lemma", "sense"])["id"].transform("size") >= FEWEST]
    senses = tags.groupby("lemma")["sense"].nunique()
    words = senses[senses > 1].sample(WORDS, random_state=0).index
    tags = tags[tags["lemma"].isin(words)].groupby(["lemma", "sense"]).head(MOST)
    left = (tags["start"] - REACH).clip(lower=0)
    spans = zip(tags["id"], left, tags["end"] + REACH, strict=True)
    return tags.assign(
        context=[texts[id][first:last].replace("\n", " ") for id, first, last in spans],
        start=tags["start"] - left,
        end=tags["end"] - left,
        gold=tags["sense"],
        id=tags.index,
        language="en",
    )


def recall(usages: pd.DataFrame, model: str, seed: int) -> float:
    turns = usages.sample(frac=1, random_state=seed).groupby(["lemma", "gold"]).cumcount()
    labelled = usages.assign(sense=usages["gold"].where(turns < LABELS, ""))
    tested = lscnb.assign_senses(labelled, model=model).query("not labelled")
    by_sense = (tested["sense"] == tested["gold"]).groupby([tested["lemma"], tested["gold"]]).mean()
    return by_sense.groupby("lemma").mean().mean()


usages = tagged_usages(sys.argv[1])
for model in sys.argv[2:]:
    print(f"{model}: {sum(recall(usages, model, seed) for seed in range(5)) / 5:.3f}")
