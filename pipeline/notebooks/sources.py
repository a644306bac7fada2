"""A notebook's jupytext source: loading it, filling its placeholders, and locating its cells."""

import re
from collections.abc import Mapping
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from compendium import results
from compendium.project import NOTEBOOKS, ROOT
from pipeline.checkout import format_path

NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def load_source(path: Path) -> NotebookNode:
    """Return the jupytext file at `path` as an unexecuted notebook."""
    notebook = jupytext.read(path)
    notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)
    return notebook


def fill_values(notebook: NotebookNode, values: Mapping[str, results.Record]) -> None:
    """Replace each placeholder in the Markdown cells of `notebook` with its value, in place."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = results.fill_placeholders(cell.source, values)


def find_cell_line(path: Path, cell_source: str) -> int:
    """Return the number of the line of `path` at which `cell_source` starts; 1 if it is absent."""
    text = path.read_text("utf-8")
    commented_source = "\n".join(f"# {line}".rstrip() for line in cell_source.splitlines())
    code_or_markdown = f"{re.escape(cell_source.strip())}|{re.escape(commented_source)}"
    match = re.search(rf"^# %%.*\n\s*({code_or_markdown})\s*(?:^# %%|\Z)", text, re.MULTILINE)
    return text.count("\n", 0, match.start(1)) + 1 if match else 1


def locate_cell(name: str, cell_index: int) -> str:
    """Return "PATH:LINE" for a cell of the notebook `name`; its last, if there are too few."""
    path = NOTEBOOKS / f"{name}.py"
    cells = load_source(path).cells
    cell = cells[min(cell_index, len(cells) - 1)]
    return f"{format_path(path)}:{find_cell_line(path, cell.source)}"


def quote_line(path: Path, line_number: int) -> str:
    """Return "PATH:LINE: TEXT" for a line of the file at `path`."""
    filename = format_path(path) if path.is_relative_to(ROOT) else path.name
    text = "".join(path.read_text("utf-8").splitlines()[line_number - 1 : line_number])
    return f"{filename}:{line_number}: {text.strip()}"
