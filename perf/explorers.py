"""How long each explorer takes to answer a control, from cached vectors.

Usage: python perf/explorers.py [KEY=VALUE ...]    (changes to params/quick.yaml)

The baseline is drawing an empty figure, which most views pay too. The browser's time is left out.
"""

import sys
import time

from lscnb import widgets
from lscnb.plots.images import render
from lscnb.plots.style import panels
from lscnb.study.params_file import load_params, parse_settings
from lscnb.study.session import make_study

MOVES = {
    widgets.explore_sentences: {"second": ["The bank was shut.", "A bank of fog."]},
    widgets.explore_change: {"layers": ["8", "sum:9-12"], "measure": ["prt", "apd"], "word": None},
    widgets.explore_layers: {"8": [True], "3": [True], "join by": ["concat"]},
    widgets.explore_annotators: {"layers": ["8", "sum:9-12"]},
    widgets.explore_graphs: {"threshold": [0.5], "word": None, "annotator": None, "period": None},
    widgets.explore_reliability: {"word": ["war", "tax"], "epoch": [1, 2]},
}


def seconds(work, *arguments) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main(*settings: str) -> None:
    study = make_study("explorers", load_params("quick", parse_settings(settings)))
    empty = min(seconds(lambda: render(panels(1)[0], "png")) for _ in range(3))
    print(f"an empty figure: {empty:.2f} s")
    for explore, moves in MOVES.items():
        explorer, slowest = explore(study), {}
        explorer.start.click()
        for name, values in moves.items():
            control = explorer.controls[name]
            if values is None:
                values = [o[1] if isinstance(o, tuple) else o for o in control.options[1:2]]
            slowest[name] = max(seconds(setattr, control, "value", value) for value in values)
            assert explorer.shown, explorer.message.value or explorer.start.description
        print(explorer.name, *(f"{name} {took:.2f} s" for name, took in slowest.items()), sep="; ")


if __name__ == "__main__":
    main(*sys.argv[1:])
