from pathlib import Path

import pytest

from lscnb.study.session import enter_project


@pytest.mark.parametrize("start", ["notebooks", "notebooks/notebooks"])
def test_a_project_may_itself_be_called_notebooks(start, tmp_path, monkeypatch):
    (tmp_path / "notebooks/notebooks").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / start)
    enter_project()
    assert Path.cwd() == tmp_path / "notebooks"
