"""The outputs of an executed notebook: querying them, and normalizing them for storage."""

from collections.abc import Mapping

import nbformat
from nbformat import NotebookNode

from compendium.project import NOTICE_PREFIX
from compendium.results import Record
from pipeline.notebooks.sources import NOTEBOOK_METADATA

type Results = Mapping[str, Mapping[str, Record]]  # by section and key, as in paper/generated

HIDDEN_INPUT_TAGS = {"hide-input", "hide-cell"}


def list_outputs(notebook: NotebookNode) -> list[NotebookNode]:
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def list_display_data(notebook: NotebookNode, mime_type: str) -> list[str]:
    """Return the data of each output of `notebook` that has `mime_type`, such as "image/png"."""
    bundles = [output.get("data", {}) for output in list_outputs(notebook)]
    return [bundle[mime_type] for bundle in bundles if mime_type in bundle]


def find_parameter_notice(notebook: NotebookNode) -> str:
    """Return the notice that `notebook` ran with non-default parameters, or an empty string."""
    texts = list_display_data(notebook, "text/markdown")
    return next((text for text in texts if text.startswith(NOTICE_PREFIX)), "")


def _merge_streams(cell_outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Return `cell_outputs` with consecutive chunks of the same stream concatenated."""
    merged_outputs: list[NotebookNode] = []
    for output in cell_outputs:
        if merged_outputs and "name" in output and merged_outputs[-1].get("name") == output.name:
            merged_outputs[-1].text += output.text
        else:
            merged_outputs.append(output)
    return merged_outputs


def normalize_notebook(notebook: NotebookNode) -> None:
    """Remove in place what varies between runs: cell ids, timings, versions and stream chunking."""
    notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)
    for cell_number, cell in enumerate(notebook.cells, 1):
        cell.id = f"cell-{cell_number}"
        cell.metadata = nbformat.from_dict(
            {key: cell.metadata[key] for key in ("tags", "slideshow") if cell.metadata.get(key)}
        )
        if HIDDEN_INPUT_TAGS.intersection(cell.metadata.get("tags", ())):
            cell.metadata["jupyter"] = {"source_hidden": True}  # collapsed, as on the site
        if cell.cell_type == "code":
            cell.outputs = _merge_streams(cell.outputs)
