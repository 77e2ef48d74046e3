from pathlib import Path

import docx
import pandas as pd

from lscnb.annotation.quotations import quotations
from lscnb.corpus.sources import distinguishing_names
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


def test_first_uses_stand_apart_and_no_sentence_is_quoted_twice():
    texts = [f"Car {number} met a car." for number in range(6) for _ in range(2)]
    usages = pd.DataFrame({"context": texts, "start": [0, 12] * 6, "end": [3, 15] * 6})
    usages = usages.assign(lemma="car", sense="motor", period="1900s", id=range(12))
    usages = usages.assign(date=(1900 + usages["id"] // 2).astype(str), typicality=usages["id"])
    chosen = quotations(usages.assign(confidence=1.0, is_reprint=False, decided_by="model"))
    write_quotations(chosen, Path("quotations.docx"), [])
    lines = [
        line.text.removeprefix("[Not read] ")
        for line in docx.Document("quotations.docx").paragraphs
    ]
    expected = ["car: ", "First", "Car 0", "Car 1", "Car 2", "Typic", "Car 4", "Car 5"]
    assert [line[:5] for line in lines] == expected


def test_texts_of_one_author_and_year_are_numbered_unless_their_files_name_them():
    ids = ["1972-Nixon", "1972-Nixon-2", "1973-Nixon", "1850 The Mill.txt", "1850 The Pond.txt"]
    documents = pd.DataFrame({"id": ids, "author": ["Richard Nixon"] * 3 + ["Ames"] * 2})
    names = distinguishing_names(documents.assign(date=documents["id"].str[:4]))
    assert names.tolist() == ["text 1 of 2", "text 2 of 2", "", "The Mill", "The Pond"]
