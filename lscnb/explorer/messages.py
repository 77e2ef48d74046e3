"""Words the package's errors and warnings for someone who has only the page's controls."""

import re

from lscnb.errors import without_arguments

_REWORDINGS = {
    r"Name one with metadata=|Give metadata=|Name it as the metadata": (
        "Type the path of the table in the field Metadata"
    ),
    r"Or give periods=.*": "Or type others in the field Periods.",
    r"Or give columns=.*|Say which it is with columns=.*": "Name it in one of the fields Column.",
    r"give --column (text|date)=": r"in the field Column of the \1, type ",
    r", as in --column text=.*": " in the field Column of the text.",
    r"Give dates_from=.*": "List their dates in a table, and type its path in the field Metadata.",
    r", or give dates_from=.*": ", or type the path of such a table in the field Metadata.",
}


def for_the_page(message: object) -> str:
    text = str(message)
    for advice, wording in _REWORDINGS.items():
        text = re.sub(advice, wording, text)
    return without_arguments(text)
