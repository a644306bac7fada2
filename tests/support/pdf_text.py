"""The text of a PDF, given as a path or as bytes."""

import pypdfium2


def extract_page_texts(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


def extract_text(pdf):
    """Return the text of all pages, with each run of whitespace as one space."""
    return " ".join(" ".join(extract_page_texts(pdf)).split())
