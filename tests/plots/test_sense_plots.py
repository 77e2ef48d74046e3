import pandas as pd
import pytest

from lscnb import plots
from lscnb.discovery import sense_shares
from lscnb.workbench import open_workbench


def shares_of(*periods):
    rows = [(1900 + number, sense) for number, senses in enumerate(periods) for sense in senses]
    usages = pd.DataFrame(rows, columns=["period", "sense"])
    return sense_shares(usages.assign(lemma="car", id=usages.index))


def test_a_timeline_draws_each_share_under_its_senses_name():
    shares = shares_of("1112", "1222")
    figure = plots.sense_timeline(shares.assign(name=shares["sense"].map({"1": "a & b", "2": "c"})))
    drawn = {line.get_label(): list(line.get_ydata()) for line in figure.axes[0].lines}
    assert drawn == {"a & b": [0.75, 0.25], "c": [0.25, 0.75]}


def test_one_usage_in_a_year_does_not_make_a_curve_reach_the_top():
    figure = plots.sense_timeline(shares_of(*["1" * 10] * 15, "2", *["1" * 10] * 15))
    assert max(figure.axes[0].lines[1].get_ydata()) < 0.1 and len(figure.axes[0].collections) == 2


def test_a_steady_frequency_gives_a_flat_curve():
    texts = ["An old car ran. " * times for times in [1, 3] * 25]
    table = pd.DataFrame({"year": range(1900, 1950), "text": texts})
    years = open_workbench(table, ".", language="en").word("car").occurrences.by_year()
    assert plots.frequency_curve(years).axes[0].lines[1].get_ydata() == pytest.approx(250_000)


def test_each_group_has_a_line_in_each_panel():
    table = pd.concat([shares_of("12", "11").assign(group=name) for name in ("East", "West")])
    figure = plots.group_curves(table.assign(**{"per million": 5.0}))
    assert [[line.get_label() for line in axes.lines] for axes in figure.axes] == [
        ["East", "West"]
    ] * 4
