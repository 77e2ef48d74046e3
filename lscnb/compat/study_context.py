"""`Study` as one object with all the methods of its parts."""

from typing import Any

import pandas as pd

from lscnb.embedding.recipe import Recipe, default_recipe
from lscnb.embedding.vectors import Vectors, language_of
from lscnb.report.page import Page
from lscnb.study import session
from lscnb.study.inputs import Inputs
from lscnb.study.ledger import NOT_SELECTED, Ledger
from lscnb.study.params import Params
from lscnb.study.store import Store

__all__ = ["NOT_SELECTED", "Study"]


class Study(session.Study):
    def __init__(self, params: Params, page: Page, store: Store, grid: Params) -> None:
        inputs = Inputs(params, page)
        super().__init__(params, page, inputs, Ledger(inputs, store, grid))

    @classmethod
    def open(cls, notebook: str, params: Params) -> "Study":
        study = session.make_study(notebook, params)
        return cls(params, study.page, study.ledger.store, study.ledger.grid)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            for part in (self.inputs, self.inputs.memo, self.ledger):
                if hasattr(part, name):
                    return getattr(part, name)
        raise AttributeError(f"A study has no {name!r}.")

    @property
    def recipe(self) -> Recipe:
        return self.params.chosen_recipe()

    def own_handle(self, usages: pd.DataFrame, model: str) -> Vectors:
        default = default_recipe(self.inputs.model(model, language_of(usages)).depth)
        return self.inputs.handle(usages, model, self.params.chosen_recipe(default))
