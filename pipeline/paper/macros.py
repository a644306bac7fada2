"""The notebooks' results as TeX: keyed macros for values, tables and figures, and the ledger."""

import html
import math
import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby
from operator import add, attrgetter
from textwrap import wrap
from typing import NamedTuple

from compendium import ledger, results
from compendium.claims import VERDICT_LABELS
from compendium.project import GENERATED
from compendium.results import Record
from hotdice._common import files
from pipeline.checkout import get_version

_CHARACTER_ESCAPES = {
    **{character: "\\" + character for character in "%&#_{}"},
    **{"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": "$<$", ">": "$>$"},
    **{"−": "$-$", "±": r"$\pm$", "×": r"$\times$", "·": r"$\cdot$", "≈": r"$\approx$"},
    **{"≤": r"$\le$", "≥": r"$\ge$", "→": r"$\to$", "≠": r"$\ne$", "∞": r"$\infty$"},
    **{"|": r"\textbar{}", "\\": r"\textbackslash{}"},
}
_MARKUP_SUBSTITUTIONS = [
    (r"\*\*(.+?)\*\*", r"\\textbf{\1}"),
    (r"\*(.+?)\*", r"\\emph{\1}"),
    (r'"(.+?)"', r"``\1''"),
    (r"(?<![\w)-])-(?=\.?\d)", "$-$"),
    (r"\d{20,}", lambda digits: r"\allowbreak{}".join(wrap(digits[0], 5))),
]
_MATH_OR_CODE_SPAN = re.compile(r"\$.+?\$|`.+?`")
_SPAN_PLACEHOLDER = "\0"

_MAX_UNWRAPPED_LENGTH = 30  # characters; a longer cell makes its column wrap
_MIN_HEADER_WRAP_LENGTH = 11  # characters
# The space for a table on a page of the class `article`, and estimates of a column's width.
_PAGE_LINE_COUNT, _PAGE_WIDTH_EMS = 44, 40
_MIN_WRAPPED_COLUMN_EMS, _COLUMN_PADDING_EMS, _CHARACTER_EMS = 13, 1.25, 0.55
_WRAPPED_CHARACTERS_PER_EM = 2
_WRAPPED_COLUMN = r">{\raggedright\arraybackslash}X"


def strip_links(markdown: str) -> str:
    """Return `markdown` with each link replaced by its text."""
    return re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", markdown)


def _escape_characters(text: str) -> str:
    return "".join(_CHARACTER_ESCAPES.get(character, character) for character in text)


def _format_macro(name: str, *arguments: str) -> str:
    return f"\\{name}" + "".join(f"{{{argument}}}" for argument in arguments)


def _convert_span(span: str) -> str:
    """Return a $math$ span unchanged, or a `code` span in typewriter type without ligatures."""
    if span.startswith("$"):
        return span
    return _format_macro("texttt", _escape_characters(span[1:-1]).replace("--", "-{}-"))


def convert_to_tex(markdown: str) -> str:
    """Return a line of `markdown` as TeX. Math and code spans are exempt from its markup rules."""
    markdown = re.sub(r'<a id="[^"]*"></a>', "", strip_links(markdown))
    spans = map(_convert_span, _MATH_OR_CODE_SPAN.findall(markdown))
    tex = _escape_characters(html.unescape(_MATH_OR_CODE_SPAN.sub(_SPAN_PLACEHOLDER, markdown)))
    for pattern, replacement in _MARKUP_SUBSTITUTIONS:
        tex = re.sub(pattern, replacement, tex)  # type: ignore[call-overload]
    return re.sub(_SPAN_PLACEHOLDER, lambda _: next(spans), tex)


def _format_definition(kind: str, key: str, record: Record, body: str) -> str:
    anchor = results.anchor(kind, key)
    return _format_macro("hotdice@define", kind, key, record["notebook"], anchor, body)


def _format_caption(kind: str, name: str, record: Record) -> str:
    """Return the caption macro: title, caption and notebook. The title is the short caption."""
    notebook, title = record["notebook"], convert_to_tex(record.get("title", ""))
    link = _format_macro("hotdice@link", notebook, results.anchor(kind, name), notebook[:2])
    needs_period = title[-1:].isalnum() or title.endswith((")", "$", "}"))
    title_sentence = f"{title}." if needs_period else title
    caption = f"{title_sentence} {convert_to_tex(record['caption'])} From hotdice notebook~{link}."
    body = rf"\caption[{{{title}}}]{{{caption.lstrip()}}}"
    return _format_macro("hotdice@caption", kind, name, body)


def _render_value(key: str, record: Record) -> list[str]:
    return [_format_definition("value", key, record, convert_to_tex(record["text"]))]


def _render_figure(name: str, record: Record) -> list[str]:
    graphic = _format_macro("includegraphics", rf"\hotdice@figures {name}.pdf")
    return [
        _format_definition("figure", name, record, _format_macro("hotdice@fit", graphic)),
        _format_caption("figure", name, record),
    ]


def _format_row(cells: Sequence[str]) -> str:
    # TeX would parse a leading [ or * as an argument of the previous row's \\.
    guard = "{}" if cells[0].startswith(("[", "*")) else ""
    return guard + " & ".join(cells) + r" \\" + "\n"


class _Column(NamedTuple):
    specifier: str  # of `tabular`: "l", "r" or `_WRAPPED_COLUMN`
    header: str  # TeX
    width_ems: float  # an estimate; the minimum, if the column wraps


def _build_column(title: str, cells: Sequence[str]) -> _Column:
    max_length = max(len(strip_links(cell)) for cell in cells)
    is_wide = max_length > _MAX_UNWRAPPED_LENGTH
    if is_wide and any(re.search(r" |\d{20}", cell) for cell in cells):  # a cell can break
        return _Column(_WRAPPED_COLUMN, convert_to_tex(title), _MIN_WRAPPED_COLUMN_EMS)
    is_numeric = results.is_numeric(cells) or results.is_numeric([title, *cells])
    alignment = "r" if is_numeric and not is_wide else "l"
    wrap_length = max(max_length, _MIN_HEADER_WRAP_LENGTH)
    title_lines = [title] if "$" in title else wrap(title, wrap_length, break_long_words=False)
    header = _format_macro("hotdice@stack", alignment, r"\\".join(map(convert_to_tex, title_lines)))
    width_ems = _COLUMN_PADDING_EMS + _CHARACTER_EMS * max([max_length, *map(len, title_lines)])
    return _Column(alignment, header, width_ems)


def _split_into_pages(rows: list[list[str]], wrap_length: float) -> list[list[list[str]]]:
    """Group `rows` into pages, given that a cell wraps after `wrap_length` characters."""
    pages: list[list[list[str]]] = [[]]
    line_count = 0.0
    for row in rows:
        row_height = max(len(strip_links(cell)) // wrap_length + 1 for cell in row)
        if line_count + row_height > _PAGE_LINE_COUNT:
            pages.append([])
            line_count = 0
        pages[-1].append(row)
        line_count += row_height
    return pages


def _render_table(name: str, record: Record) -> list[str]:
    """Return the macros of a table, which has one `tabular` environment for each page."""
    columns = list(map(_build_column, record["header"], zip(*record["rows"])))
    specifiers = [column.specifier for column in columns]
    # Not `sum`: `./run check perturbed` adds noise to it, and the width is rounded to a whole em.
    width_ems = reduce(add, (column.width_ems for column in columns), 0.0)
    preamble = f"@{{}}{''.join(specifiers)}@{{}}"
    if wrapped_count := specifiers.count(_WRAPPED_COLUMN):
        width = _format_macro("hotdice@width", f"{width_ems:.0f}em")
        begin = _format_macro("begin", "tabularx", width, preamble)
        end = _format_macro("end", "tabularx")
        spare_ems = max(_PAGE_WIDTH_EMS - width_ems, 0) / wrapped_count
        wrap_length = _WRAPPED_CHARACTERS_PER_EM * (_MIN_WRAPPED_COLUMN_EMS + spare_ems)
    else:
        begin, end = _format_macro("begin", "tabular", preamble), _format_macro("end", "tabular")
        wrap_length = math.inf
    header = _format_row([column.header for column in columns])
    pages = []
    for rows in _split_into_pages(record["rows"], wrap_length):
        body = "".join(_format_row([convert_to_tex(cell) for cell in row]) for row in rows)
        tabular = f"{begin}\n\\toprule\n{header}\\midrule\n{body}\\bottomrule\n{end}"
        pages.append(_format_macro("hotdice@fit", tabular))
    macros = [
        _format_definition("table", name, record, "\\par\\medskip\n".join(pages)),
        _format_caption("table", name, record),
    ]
    if len(pages) > 1:
        macros.append(_format_macro("hotdice@long", name))
    return macros


def _format_narrow_cell(cell: str) -> str:
    """Return `cell` as TeX, with a break point after every ten digits and a long numerator."""
    return re.sub(r"\d{7,10}/|\d{10}(?=\d)", r"\g<0>\\allowbreak{}", convert_to_tex(cell))


def _format_ledger_row(lines: list[ledger.Line], remark: str) -> str:
    """Return the row of one claim, or the one summary row of a table's agreeing cells."""
    first_line, claim = lines[0], lines[0].claim
    description, published, computed = claim.title, claim.printed, first_line.computed
    if len(lines) > 1:
        description, published = claim.what, f"{len(lines)} cells"
        computed = "the same" if computed else ""
        if len(lines) <= 3:
            description += ": " + "; ".join(line.claim.cell for line in lines)
    if claim.seen:
        description += f" ({claim.seen})"
    remark_tex = rf". \emph{{{convert_to_tex(remark)}}}" if remark else ""
    is_checked = first_line.notebook != ledger.NOTEBOOK
    return _format_row(
        [
            _format_macro("cite", claim.cite),
            convert_to_tex(description) + remark_tex,
            _format_narrow_cell(published),
            _format_narrow_cell(computed),
            _format_macro("claim", claim.key, first_line.notebook[:2]) if is_checked else "",
        ]
    )


def _render_verdict_rows(verdict: str, lines: list[ledger.Line]) -> Iterator[str]:
    """Yield the heading and the rows of the ledger's `lines`, which all have `verdict`."""
    yield _format_macro("verdict", VERDICT_LABELS[verdict].capitalize()) + "\n"
    if verdict == "erratum":
        for mistake in ledger.mistakes(lines):
            first_line, *other_lines = mistake.lines
            yield _format_ledger_row([first_line], first_line.remark)
            yield from (_format_ledger_row([line], "As above.") for line in other_lines)
    elif lines[0].claim.differs:
        yield from (_format_ledger_row([line], line.remark) for line in lines)
    else:
        for _, table_lines in groupby(lines, attrgetter("claim.key")):
            yield _format_ledger_row(list(table_lines), remark="")


def _render_ledger() -> list[str]:
    differing_rows: list[str] = []
    agreeing_rows: list[str] = []
    for verdict, group in groupby(ledger.lines(), attrgetter("claim.verdict")):
        lines = list(group)
        rows = differing_rows if lines[0].claim.differs else agreeing_rows
        rows.extend(_render_verdict_rows(verdict, lines))
    claim_records = results.collect_records("claims")
    all_rows = "\\ledgerdisagreements\n" + "".join(agreeing_rows)
    return [
        *(_format_definition("claim", key, record, "") for key, record in claim_records.items()),
        _format_macro("newcommand", r"\ledgerdisagreements", "%\n" + "".join(differing_rows)),
        _format_macro("newcommand", r"\ledgerrows", all_rows),
    ]


def render_tex_files() -> dict[str, str]:
    """Return the text of each TeX file of paper/generated, by file name."""
    renderers = {"values": _render_value, "tables": _render_table, "figures": _render_figure}
    lines_by_file = {
        f"{section}.tex": [
            line
            for key, record in results.collect_records(section).items()
            for line in render(key, record)
        ]
        for section, render in renderers.items()
    }
    version_macro = _format_macro("newcommand", r"\hotdiceversion", get_version())
    lines_by_file["values.tex"].append(version_macro)
    lines_by_file["ledger.tex"] = _render_ledger()
    notice = "% Generated by ./run from the notebooks' results. Do not edit."
    return {name: "\n".join([notice, *lines]) + "\n" for name, lines in lines_by_file.items()}


def write_tex_files() -> None:
    for name, text in render_tex_files().items():
        files.write_atomically(GENERATED / name, text)
