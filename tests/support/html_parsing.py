"""HTML parsing for the tests of the site."""

from bs4 import BeautifulSoup


def read_html(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def parse_article(body_html):
    """Return a document whose `<article>` contains `body_html`, as in a page from Sphinx."""
    return BeautifulSoup(f"<article>{body_html}</article>", "html.parser")
