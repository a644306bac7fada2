"""The markup that the responsive style sheets and scripts of theme/static depend on."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag

_LONG_NUMBER = re.compile(r"\d{15,}")
_MAX_SHORT_LENGTH = 24  # characters; a longer cell or formula can overflow a line on a phone
_MIN_SEGMENT_LENGTH = 8  # characters; a formula segment must be longer to end at an operator
_TEX_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_GROUP_DEPTH_CHANGES = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}
_BRACKET_DEPTH_CHANGES = {"(": 1, "[": 1, ")": -1, "]": -1}
_BREAK_BEFORE = {"=", "+", "-", r"\approx", r"\le", r"\leq", r"\ge", r"\geq", r"\times"}
_BREAK_AFTER = {r"\quad", r"\qquad"}


def apply_responsive_layout(soup: BeautifulSoup) -> None:
    """Annotate the tables and code blocks of `soup`, and insert line-break opportunities."""
    article = soup.article
    if article:
        _normalize_output_tables(soup, article)
        _annotate_table_cells(article)
        _insert_formula_breaks(article)
        _insert_number_breaks(soup, article)
        _annotate_code_widths(article)


def split_formula(tex: str) -> Iterator[str]:
    """Yield segments of `tex`, split at top-level operators. MathJax 3 does not break lines.

    A segment that starts with an operator is prefixed with `{}`, so that TeX still spaces the
    operator as binary: `V(n, t + 1) = x` yields `V(n, t + 1) ` and `{}= x`.
    """
    segment, group_depth, bracket_depth = "", 0, 0
    for token in _TEX_TOKEN.findall(tex):
        if not group_depth and token in _BREAK_BEFORE and _is_complete(segment, bracket_depth):
            yield segment
            segment = "{}"
        segment += token
        group_depth += _GROUP_DEPTH_CHANGES.get(token, 0)
        bracket_depth += _BRACKET_DEPTH_CHANGES.get(token, 0)
        if not group_depth and token in _BREAK_AFTER:
            yield segment
            segment = ""
    if segment.strip():
        yield segment


def _is_complete(segment: str, bracket_depth: int) -> bool:
    """Return whether `segment` is long enough, and an operator after it would be binary."""
    ends_with_operand = bool(re.search(r"[\w)\]}!|%]\s*$", segment)) and not segment.endswith("_")
    visible_text = re.sub(r"\\[a-zA-Z]+|[{}]", "", segment).strip()
    min_length = _MAX_SHORT_LENGTH if bracket_depth > 0 else _MIN_SEGMENT_LENGTH
    return ends_with_operand and len(visible_text) > min_length


def _insert_formula_breaks(article: Tag) -> None:
    """Replace each long formula with inline formulas, separated by zero-width spaces."""
    for formula in article.select(".math"):
        tex = formula.get_text().strip()
        if len(tex) <= _MAX_SHORT_LENGTH or not tex.startswith((r"\(", r"\[")) or r"\tag" in tex:
            continue
        style = r"\displaystyle " if tex.startswith(r"\[") else ""
        segments = [rf"\({style}{segment} \)" for segment in split_formula(tex[2:-2])]
        if len(segments) > 1:
            formula.string = "\N{ZERO WIDTH SPACE}".join(segments)


def _insert_number_breaks(soup: BeautifulSoup, article: Tag) -> None:
    """Insert a `<wbr>` after every ten digits of each long number outside formulas and code."""
    for text in article.find_all(string=_LONG_NUMBER):
        if text.find_parent(class_=["math", "highlight"]):
            continue
        delimited = _LONG_NUMBER.sub(lambda match: re.sub(r"(\d{10})\B", "\\1\0", match[0]), text)
        first_chunk, *chunks = delimited.split("\0")
        nodes = [node for chunk in chunks for node in (soup.new_tag("wbr"), chunk)]
        text.replace_with(first_chunk, *nodes)


def _normalize_output_tables(soup: BeautifulSoup, article: Tag) -> None:
    """Give each HTML table in a cell's output the markup that Sphinx gives a Markdown table."""
    for table in article.select(".text_html > table"):
        table["class"] = "docutils"
        table.wrap(soup.new_tag("div", attrs={"class": "table-wrapper"}))
        for cell in table.select("td, th"):
            paragraph = soup.new_tag("p")
            paragraph.extend(list(cell.contents))
            cell.append(paragraph)


def _annotate_table_cells(article: Tag) -> None:
    """Set each body cell's `data-column` to its header, and `data-text` to its content class."""
    for table in article.select("table.docutils"):
        headers = [cell.get_text().strip() for cell in table.select("thead th")]
        for row in table.select("tbody tr"):
            for cell, header in zip(row.find_all("td"), headers):
                cell["data-column"] = re.sub(r"\\[()]|[\\{}]", "", header)
                cell["data-text"] = _classify_cell_text(cell.get_text().strip())


def _classify_cell_text(text: str) -> str:
    """Return the content class of `text`, from which tables.css sets the minimum column width."""
    text = re.sub(r"\\\(.*?\\\)", "0", text)  # a formula counts as one digit
    if len(text) > _MAX_SHORT_LENGTH:
        return "prose" if len(text) > 3 * _MAX_SHORT_LENGTH else "phrase"
    if not re.search(r"[a-zA-Z]{2}|\d{15}| \(", text):
        return "number" if text else "none"
    return "words" if re.search(r"[a-z] [a-zA-Z(]", text) else "word"


def _annotate_code_widths(article: Tag) -> None:
    """Set each code block's CSS variable `--columns` to the length of its longest line."""
    for code_block in article.select("div.highlight"):
        column_count = max(map(len, code_block.get_text().split("\n")))
        code_block["style"] = f"--columns: {column_count}"
