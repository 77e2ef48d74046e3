from pathlib import Path

import docx
import pandas as pd

from lscnb.report.article import write_quotations


def test_a_quotation_has_its_word_in_bold_and_its_reference_and_stays_text(markup):
    usage = {"lemma": "car", "sense": "motor", "context": f"The car\x0c{markup}", "start": 4}
    source = {
        "end": 7,
        "author": "Ann Writer",
        "title": "A Novel",
        "date": "1905",
        "period": 1,
        "note": "",
    }
    write_quotations(pd.DataFrame([usage | source]), Path("quotations.docx"), [])
    heading, quotation = docx.Document("quotations.docx").paragraphs
    assert heading.text == "car: motor"
    assert quotation.text == f"The car {markup} (Ann Writer, A Novel, 1905)"
    assert [run.text for run in quotation.runs if run.bold] == ["car"]


def test_quotations_are_in_order_of_date_and_marked_if_nobody_read_them():
    usages = pd.DataFrame(
        {"date": ["1905-03-01", "1850", "1905-01-09"], "note": ["", "", "not read"]}
    )
    usages = usages.assign(lemma="car", sense="motor", start=0, end=3, period=1)
    usages["context"] = ["Car three.", "Car one.", "Car two."]
    write_quotations(usages, Path("quotations.docx"), [])
    texts = [line.text.split(".")[0] for line in docx.Document("quotations.docx").paragraphs[1:]]
    assert texts == ["Car one", "[Not read] Car two", "Car three"]
