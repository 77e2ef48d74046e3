from pathlib import Path

import docx
import pandas as pd

from lscnb.report import write_quotations
from lscnb.workbench import typical


def test_a_quotation_has_its_word_in_bold_and_its_reference_and_stays_text(markup):
    usage = {"lemma": "car", "sense": "motor", "context": f"The car\x0c{markup}", "start": 4}
    source = {"end": 7, "author": "Ann Writer", "title": "A Novel", "date": "1905"}
    write_quotations(pd.DataFrame([usage | source]), Path("quotations.docx"), [])
    heading, quotation = docx.Document("quotations.docx").paragraphs
    assert heading.text == "car: motor"
    assert quotation.text == f"The car {markup} (Ann Writer, A Novel, 1905)"
    assert [run.text for run in quotation.runs if run.bold] == ["car"]


def test_a_sense_opens_with_its_surest_quotation_and_ends_with_the_doubtful():
    usages = pd.DataFrame({"period": [1800, 1900, 2000], "confidence": [0.6, 0.85, 0.99]})
    usages = usages.assign(lemma="car", sense="motor", start=0, end=3, labelled=False)
    usages["context"] = ["Car of state.", "Car on rails.", "Car with a motor."]
    write_quotations(typical(usages), Path("quotations.docx"), [])
    texts = [own.text.split(".")[0] for own in docx.Document("quotations.docx").paragraphs[1:]]
    assert texts == ["Car with a motor", "Car on rails", "[Sense doubtful] Car of state"]
