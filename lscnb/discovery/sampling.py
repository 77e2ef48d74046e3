"""Chooses what to read: usages that are spread over the authors, in as few passages as possible.

Both functions take a table with a row for each occurrence: its `passage`, which is a hash; its
`author`; its `cell`, such as one word in one period; and its `rank` and `start`, to settle ties.
"""

import numpy as np
import pandas as pd

from lscnb.cache import stable_hash

FROM_ONE_AUTHOR = 2  # usages in a cell, or more where its authors are too few to fill it
SWEEPS = 7, 5, 4, 3, 2, 1  # how many cells a passage must serve, in each sweep


def salt(seed: int | str) -> int:
    """A passage's hash XOR this is its place in a random order."""
    return stable_hash(f"seed {seed}")


def _shuffled(rows: pd.DataFrame, seed: int | str) -> pd.DataFrame:
    """In a random order that depends on the texts alone, with each author's `turn` in a cell."""
    rows = rows.iloc[
        np.lexsort([rows["start"], rows["rank"], rows["passage"].to_numpy() ^ salt(seed)])
    ]
    return rows.assign(turn=rows.groupby(["cell", "author"]).cumcount())


def spread(rows: pd.DataFrame, seed: int | str) -> pd.DataFrame:
    """Order each cell's rows: one from every author, then a second, and so on."""
    return _shuffled(rows, seed).sort_values("turn", kind="stable")


def cover(rows: pd.DataFrame, quota: int, seed: int | str) -> list[int]:
    """Passages that hold `quota` rows of each cell. Those that serve most cells are taken first."""
    rows = _shuffled(rows.sort_values(["rank", "start"]).drop_duplicates(["passage", "cell"]), seed)
    cells, by_cell = rows["cell"].factorize()[0], rows.groupby("cell", sort=False)
    needed_turn = rows.sort_values("turn").groupby("cell").head(quota).groupby("cell")["turn"].max()
    shares = rows.groupby(["cell", "author"]).ngroup().to_numpy()  # one author's part of one cell
    room = np.zeros(len(rows), int)
    room[shares] = rows["cell"].map(needed_turn + 1).clip(lower=FROM_ONE_AUTHOR)
    lacking, room_left = [quota] * by_cell.ngroups, room.tolist()

    passages = rows["passage"].to_numpy()
    starts = np.flatnonzero(np.diff(passages, prepend=-1)).tolist()
    pairs = list(zip(cells.tolist(), shares.tolist(), strict=True))
    waiting = [(passages[a], pairs[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=False)]
    chosen = []
    for least in SWEEPS:
        passed_over = []
        for passage, held in waiting:
            served = [(cell, share) for cell, share in held if lacking[cell] and room_left[share]]
            if len(served) >= least:
                chosen.append(int(passage))
                for cell, share in served:
                    lacking[cell] -= 1
                    room_left[share] -= 1
            elif served:
                passed_over.append((passage, served))
        waiting = passed_over
    return chosen
