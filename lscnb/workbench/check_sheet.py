"""The sheet on which one reader answers the random sample. It records how each row was drawn."""

import re
from dataclasses import dataclass

import pandas as pd

from lscnb.discovery.correction import CANNOT_TELL
from lscnb.errors import LscnbError
from lscnb.files.keeping import locked
from lscnb.workbench.checking import CHECKED_PER_PERIOD, usage_codes
from lscnb.workbench.labels import LabelSheet, as_rows, followed_keys, usage_keys
from lscnb.workbench.sheets import has_users_text, marked

DRAW = ["period", "order", "drawn_from", "chance", "draw", "usage"]
_CANNOT_TELL = re.compile(r"(?i)\?+|can(no|['’])?t[ _]tell|unclear|unsure")


@dataclass(frozen=True)
class CheckSheet(LabelSheet):
    COLUMNS = ("word", "sense", "text", "choose_from", *LabelSheet.COLUMNS[3:], *DRAW)

    def _usages_meant(self, table: pd.DataFrame, usages: pd.DataFrame) -> pd.Series:
        """Each row's code. A row keeps its usage even if its text was mended or garbled."""
        texts = marked(usages)
        keys, codes = usage_keys(usages["lemma"], texts), usage_codes(texts)
        by_text = followed_keys(usage_keys(table["word"], table["text"]), keys)
        meant = by_text.map(dict(zip(keys, codes, strict=True))).astype(object)
        return meant.fillna(table["usage"].where(table["usage"].isin(codes), "")).astype(str)

    def _rows_of(self, table: pd.DataFrame, usages: pd.DataFrame) -> pd.DataFrame:
        own = table[table["word"].str.casefold() == usages["lemma"].iloc[0].casefold()]
        return own.assign(usage=self._usages_meant(own, usages), row=own.index)

    def answers(self, drawn: pd.DataFrame) -> tuple[pd.DataFrame, list[int]]:
        """For one word's usages `in_drawn_order`: each one's `sense`, `reader`, `draw` and `row`.

        The second result is the answered rows whose usage is not among these.
        """
        own = self._rows_of(self._read(), drawn)
        own["sense"] = own["sense"].mask(own["sense"].str.fullmatch(_CANNOT_TELL), CANNOT_TELL)
        lost = own["row"][(own["usage"] == "") & (own["sense"] != "")].tolist()
        own = own[own["usage"] != ""].sort_values("sense", ascending=False, kind="stable")
        given = own[own["sense"] != ""].drop_duplicates(["usage", "sense"])
        if len(twice := given[given.duplicated("usage", keep=False)].sort_values(["usage", "row"])):
            raise LscnbError(
                f"{self.path}, rows {twice['row'].iloc[0]} and {twice['row'].iloc[1]}: one usage "
                "has two answers. Empty one of the two."
            )
        own = own.drop_duplicates("usage").set_index("usage")[["sense", "reader", "draw", "row"]]
        found = own.astype(str).reindex(drawn["usage"], fill_value="").set_axis(drawn.index)
        return _with_old_draws(found, drawn), lost

    def _merge(self, usages: pd.DataFrame, rows: pd.DataFrame, *, replaces_blanks: bool) -> None:
        with locked(self.path):
            table = self._read()
            for _, own in usages.groupby("lemma", sort=False):
                old, new = self._rows_of(table, own), rows.loc[own.index]
                is_used = has_users_text(table.loc[old.index], self.ours)
                # An answer keeps the draw that it was given to.
                renewed = old[old["usage"].isin(new["usage"]) & (~is_used | ("sense" in new))]
                for column in new:
                    table.loc[renewed.index, column] = renewed["usage"].map(
                        new.set_index("usage", drop=False)[column]
                    )
                stale = (
                    old.index[~is_used & ~old["usage"].isin(new["usage"])]
                    if replaces_blanks
                    else []
                )
                added = new[~new["usage"].isin(old["usage"])]
                table = pd.concat([table.drop(stale), added], ignore_index=True).fillna("")
            self._write(table)

    def _listed(self, usages: pd.DataFrame) -> pd.DataFrame:
        rows = as_rows(usages).assign(reader=self.reader, usage=usage_codes(marked(usages)))
        known = [name for name in (*DRAW[:-1], "choose_from") if name in usages]
        return rows.join(usages[known].astype(str)).astype(str)

    def ask(self, usages: pd.DataFrame) -> None:
        """List what `sample_to_check` drew, with no suggestion that could sway the reader."""
        usages = usages.reset_index(drop=True)
        self._merge(usages, self._listed(usages), replaces_blanks=True)

    def write_labels(self, usages: pd.DataFrame) -> None:
        usages = usages[~usage_codes(marked(usages)).duplicated().to_numpy()].reset_index(drop=True)
        self._merge(
            usages, self._listed(usages).assign(sense=usages["sense"]), replaces_blanks=False
        )


def _with_old_draws(found: pd.DataFrame, drawn: pd.DataFrame) -> pd.DataFrame:
    """Format 2 stored no draw. It is known where a period's rows are just those that it draws."""
    is_old = (found["row"] != "") & (found["draw"] == "")
    fits = (
        ((found["row"] != "") == (drawn["order"] <= CHECKED_PER_PERIOD))
        .groupby(drawn["draw"])
        .transform("all")
    )
    return found.assign(draw=found["draw"].mask(is_old & fits, drawn["draw"]))
