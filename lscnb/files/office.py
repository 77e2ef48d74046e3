"""The text of Word and PDF files."""

import io
from collections.abc import Iterator

from lscnb.errors import LscnbError
from lscnb.files.paragraphs import paragraphs, tidy
from lscnb.files.streams import File, check_zip, needs_extra, seekable


def docx_paragraphs(file: File) -> Iterator[str]:
    """Those of the body and its tables, without headers, footers and notes."""
    import docx
    from docx.oxml.ns import qn

    with seekable(file, "Word") as content:
        check_zip(file, content)
        body = docx.Document(content).element.body
        texts = [tidy(paragraph.text) for paragraph in body.iter(qn("w:p"))]
    return filter(None, texts)


def pdf_paragraphs(file: File) -> Iterator[str]:
    with needs_extra(file):
        import pypdf

    with seekable(file, "PDF") as content:
        text = "\n".join(page.extract_text() for page in pypdf.PdfReader(content).pages)
    if not text.strip():
        raise LscnbError(f"{file} holds no text, so it is probably a scan. Run OCR on it first.")
    return paragraphs(io.StringIO(text), wrapped=True)
