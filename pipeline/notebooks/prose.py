"""Adapt a notebook's prose to a run with non-default parameters."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode

from compendium import results
from compendium.project import ANSWER_PREFIX, NOTICE_PREFIX
from pipeline.notebooks import anchors, sources

type Values = Mapping[str, results.Record]

DEFAULTS_TAG = "defaults"  # marks a Markdown cell that holds only for the default parameters
_HEADING = re.compile(r"(#+) .*")
_MAX_HEADING_LEVEL = 6
_ANCHOR = re.compile(r'<a id="[^"]*"></a>')
_OMISSION_NOTE = (
    "Text that holds only for the defaults is left out. Published claims are not checked."
)


def find_changed_keys(text: str, values: Values, default_values: Values) -> list[str]:
    """Return the placeholder keys in `text` that `values` lacks, or has with a non-default text."""
    return [
        key
        for key in results.PLACEHOLDER.findall(text)
        if key not in values or values[key]["text"] != default_values.get(key, {}).get("text")
    ]


def _extract_outline(text: str) -> str:
    """Return the headings of `text`, and its question if that has no number or placeholder."""
    paragraphs = []
    for paragraph in text.split("\n\n"):
        is_heading = _HEADING.fullmatch(_ANCHOR.sub("", paragraph).strip())
        has_number = re.search(r"\d|\{\{", paragraph)
        if is_heading or (paragraph.startswith("**Question.**") and not has_number):
            paragraphs.append(paragraph)
    return "\n\n".join(paragraphs)


def _is_invisible(code_cell: NotebookNode) -> bool:
    """Return whether `code_cell` has a hidden source, and no output but anchors."""
    texts = (output.get("data", {}).get("text/markdown", "other") for output in code_cell.outputs)
    is_hidden = code_cell.metadata.get("jupyter", {}).get("source_hidden")
    return bool(is_hidden) and not _ANCHOR.sub("", "".join(texts)).strip()


def _remove_empty_sections(notebook: NotebookNode) -> None:
    """Remove each heading but the title whose section has no visible content, in a reverse scan."""
    max_nonempty_level = 0  # a heading of at most this level would have content in its section
    for cell in reversed(notebook.cells):
        if cell.cell_type == "code":
            if not _is_invisible(cell):
                max_nonempty_level = _MAX_HEADING_LEVEL
            continue
        paragraphs: list[str] = []
        for paragraph in filter(None, reversed(cell.source.split("\n\n"))):
            if heading := _HEADING.fullmatch(paragraph):
                level = len(heading[1])
                if level > max(max_nonempty_level, 1):
                    continue
                max_nonempty_level = level - 1  # this section is content only of its parents
            elif not _ANCHOR.fullmatch(paragraph):
                max_nonempty_level = _MAX_HEADING_LEVEL
            paragraphs.insert(0, paragraph)
        cell.source = "\n\n".join(paragraphs)
    notebook.cells = [cell for cell in notebook.cells if cell.source]


def _pop_markdown_outputs(notebook: NotebookNode, prefix: str) -> list[str]:
    """Remove the Markdown outputs of `notebook` that start with `prefix`, and return them."""
    texts = []
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            text = output.get("data", {}).get("text/markdown", "")
            if text.startswith(prefix):
                texts.append(text)
                cell.outputs.remove(output)
    return texts


def _strip_broken_links(notebook: NotebookNode) -> None:
    """Replace each link to a missing anchor of `notebook` itself with the link's text."""
    anchor_ids = anchors.list_anchors(notebook)

    def strip_if_broken(link: re.Match[str]) -> str:
        return link[0] if link["notebook"] or link["anchor"] in anchor_ids else link["text"]

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = anchors.ANCHOR_LINK.sub(strip_if_broken, cell.source)


def adapt_prose(notebook: NotebookNode, values: Values, default_values: Values) -> None:
    """Fill the executed `notebook` in place with the `values` that it recorded.

    If its parameters were not the defaults, each Markdown cell that has `DEFAULTS_TAG` or quotes a
    changed value is reduced to its outline. The notice and the run's answer move under the title.
    """
    if notices := _pop_markdown_outputs(notebook, NOTICE_PREFIX):
        markdown_cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        for cell in markdown_cells:
            is_tagged = DEFAULTS_TAG in cell.metadata.get("tags", [])
            if is_tagged or find_changed_keys(cell.source, values, default_values):
                cell.source = _extract_outline(cell.source)
        title, _, question = markdown_cells[0].source.partition("\n\n")
        first_sentence, _, _ = notices[0].partition(".** ")
        notice = f"{first_sentence}.** {_OMISSION_NOTE}"
        answers = _pop_markdown_outputs(notebook, ANSWER_PREFIX)
        markdown_cells[0].source = "\n\n".join([title, notice, question, *answers])
        _remove_empty_sections(notebook)
        _strip_broken_links(notebook)
    sources.fill_values(notebook, values)
