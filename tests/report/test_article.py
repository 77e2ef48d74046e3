from pathlib import Path

import docx
import pandas as pd

from lscnb.report import write_quotations


def test_a_quotation_has_its_word_in_bold_and_its_reference_and_stays_text(markup):
    usage = {"lemma": "car", "sense": "motor", "context": f"The car\x0c{markup}", "start": 4}
    source = {"end": 7, "author": "Ann Writer", "title": "A Novel", "date": "1905"}
    write_quotations(pd.DataFrame([usage | source]), Path("quotations.docx"), [])
    heading, quotation = docx.Document("quotations.docx").paragraphs
    assert heading.text == "car: motor"
    assert quotation.text == f"The car {markup} (Ann Writer, A Novel, 1905)"
    assert [run.text for run in quotation.runs if run.bold] == ["car"]
