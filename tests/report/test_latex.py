import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from lscnb.report.latex import to_latex


def test_text_stays_text():
    latex = to_latex(pd.DataFrame({"word": [r"a_b 5% $\x"], "score": [-0.0001]}), "A & B")
    assert r"a\_b 5\% \$\textbackslash{}x & 0.000 \\" in latex and r"\caption{A \& B}" in latex


def test_a_long_table_goes_on_in_further_floats():
    latex = to_latex(pd.DataFrame({"word": [f"w{n}" for n in range(81)]}), "Words", name="words")
    assert latex.count(r"\begin{table*}") == 3 and latex.count(r"\label") == 1
    assert all(latex.count(rf"w{n} \\") == 1 for n in range(81))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize("packages", ["booktabs", "booktabs,graphicx"])
def test_a_wide_table_compiles_and_with_graphicx_fits(packages):
    table = to_latex(pd.DataFrame({f"column {n}": [0.5] * 60 for n in range(14)}), "[α] ± 5% †")
    preamble = rf"\documentclass{{article}}\usepackage{{{packages}}}"
    Path("paper.tex").write_text(rf"{preamble}\begin{{document}}{table}\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], check=True, capture_output=True)
    log = Path("paper.log").read_text(errors="replace")
    assert "too large" not in log and ("Overfull" in log) == (packages == "booktabs")
