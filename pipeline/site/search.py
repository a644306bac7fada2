"""The index for theme/static/search.js: the text of each paragraph, table row and code block.

Sphinx's own search ignores numbers, such as 33456 or 5/216, and shows no excerpts under a `file:`
URL, so the site uses only its stemmer. The index is a script, because a page with a `file:` URL can
load scripts but cannot call `fetch`.
"""

import json
import re
from copy import copy
from typing import Literal, NamedTuple

from bs4 import BeautifulSoup, Tag

_BLOCK_SELECTOR = "h1, h2, h3, h4, h5, h6, p, tr, div.highlight, div.math"
_EXCLUDED_SELECTOR = "td p, th p, summary p, .download-box *, .thumbnails *, .byline, .hint"
_EXCLUDED_PAGES = ("search.html", "genindex.html")
# The pages with these URL prefixes repeat what other pages derive, so their matches rank last.
_LOW_PRIORITY_PREFIXES = ("gallery.", "keys.", "downloads.", "supplement.", "docs/reference")
_SYMBOLS_BY_COMMAND = {"times": "×", "cdot": "·", "approx": "≈", "le": "≤", "ge": "≥"}
_FORMULA = re.compile(r"\\[(\[](.*?)\\[)\]]", re.DOTALL)
_TEX_FORMATTING = re.compile(
    r"\\(?:(?:begin|end)\{\w+\*?\}|left|right|q?quad|text\w*|math\w+|[,;! \\])|&"
)

type BlockKind = Literal["heading", "prose", "code"]


class TextBlock(NamedTuple):
    """One searchable element of a page."""

    anchor: str
    text: str
    kind: BlockKind


class IndexEntry(NamedTuple):
    """The index of one page. The field names are the JSON keys that search.js reads."""

    page: str
    title: str
    blocks: list[TextBlock]


def index_page(soup: BeautifulSoup, page_url: str) -> IndexEntry:
    """Return the index entry of `soup`, and add an `id` to each indexed element that lacks one."""
    article = soup.article
    if not article or not article.h1 or page_url in _EXCLUDED_PAGES:
        return IndexEntry(page_url, "", [])
    # Tags compare by content, so the set holds object identities.
    excluded_identities = set(map(id, article.select(_EXCLUDED_SELECTOR)))
    blocks = []
    for index, element in enumerate(article.select(_BLOCK_SELECTOR)):
        if id(element) not in excluded_identities and (text := _extract_text(element)):
            anchor = element.attrs.setdefault("id", f"at-{index}")
            blocks.append(TextBlock(str(anchor), text, _classify_element(element)))
    return IndexEntry(page_url, _extract_text(article.h1), blocks)


def render_index_script(entries: list[IndexEntry]) -> str:
    """Return JavaScript that defines `searchIndex`, with the non-empty `entries` in rank order."""

    def get_rank(entry: IndexEntry) -> tuple[bool, bool]:
        return entry.page.startswith(_LOW_PRIORITY_PREFIXES), entry.page.startswith("docs/")

    ranked_entries = [entry._asdict() for entry in sorted(entries, key=get_rank) if entry.blocks]
    return f"var searchIndex = {json.dumps(ranked_entries)};\n"


def _classify_element(element: Tag) -> BlockKind:
    if "highlight" in element.get_attribute_list("class"):
        return "code"
    return "heading" if element.name.startswith("h") else "prose"


def _extract_text(element: Tag) -> str:
    """Return the plain text of `element`, with code in backticks and ` | ` between table cells."""
    element = copy(element)
    for code in element.find_all("code"):
        code.string = f"`{code.get_text()}`"
    cell_texts = [cell.get_text() for cell in element.find_all(["td", "th"])]
    text = " | ".join(cell_texts or [element.get_text()]).removesuffix("¶")
    text = _FORMULA.sub(lambda match: _convert_tex_to_text(match[1]), text)
    return " ".join(text.split())


def _convert_tex_to_text(tex: str) -> str:
    r"""Return `tex` as it would be typed in a query: `\frac{5}{46{,}656}` becomes `5/46,656`."""
    text = tex.replace("{,}", ",")
    text = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", text)
    text = re.sub(r"\\[dt]?binom\{([^{}]*)\}\{([^{}]*)\}", r"(\1 choose \2)", text)
    text = _TEX_FORMATTING.sub(" ", text)
    for command, symbol in _SYMBOLS_BY_COMMAND.items():
        text = re.sub(rf"\\{command}\b", symbol, text)
    return text.replace("\\", "")
