"""Extraction of the hyperlinks of a PDF."""

import ctypes

import pypdfium2
from pypdfium2 import raw

MAX_URL_BYTES = 1000


def extract_link_urls(pdf):
    """Return the URL of each external link in `pdf`, a path or bytes, in page order."""
    document, urls = pypdfium2.PdfDocument(pdf), []
    for page in document:
        link_index, link = ctypes.c_int(), raw.FPDF_LINK()
        while raw.FPDFLink_Enumerate(page, link_index, link):
            buffer = ctypes.create_string_buffer(MAX_URL_BYTES)
            action = raw.FPDFLink_GetAction(link)
            if action and raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer)):
                urls.append(buffer.value.decode())
    return urls
