"""Write a notebook, and first back up any manual edits to the file that it replaces.

Each stored notebook holds a checksum of its editable content, so an edit is detected in a fresh
clone too. Running, collapsing and saving cells in Jupyter does not change the checksum.
"""

import hashlib
import json
import time
from pathlib import Path
from typing import Any

import nbformat

from hotdice._common import files
from hotdice._common.rendering import escape_control_characters

_CHECKSUM_KEY = "hotdice_cells_sha256"
# The metadata that editors write automatically, on a cell or on the notebook.
_AUTOMATIC_KEYS = {_CHECKSUM_KEY, "kernelspec", "language_info", "widgets", "papermill", "vscode"}
_AUTOMATIC_KEYS |= {"collapsed", "scrolled", "trusted", "jupyter", "execution", "ExecuteTime"}
# JupyterLab writes these defaults into any cell that it inspects.
_DEFAULTS = {"editable": True, "deletable": True, "tags": [], "slideshow": {"slide_type": ""}}


def _select_user_metadata(metadata: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in metadata.items()
        if key not in _AUTOMATIC_KEYS and (key, value) not in _DEFAULTS.items()
    }


def _compute_checksum(notebook: Any) -> str:
    """Return a hash of the sources, attachments and user metadata of `notebook`."""
    cells = []
    for cell in notebook["cells"]:
        if source := "".join(cell["source"]):
            metadata = _select_user_metadata(cell["metadata"])
            cells.append([cell["cell_type"], source, metadata, cell.get("attachments") or {}])
    content = json.dumps([cells, _select_user_metadata(notebook["metadata"])], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()


def _has_edits(old_bytes: bytes, new_checksum: str) -> bool:
    """Return whether a notebook file matches neither its own checksum nor `new_checksum`."""
    try:
        notebook = json.loads(old_bytes)
        stored_checksum = notebook["metadata"].get(_CHECKSUM_KEY)
        return _compute_checksum(notebook) not in (stored_checksum, new_checksum)
    except ValueError, LookupError, TypeError, AttributeError:  # an edit may have corrupted it
        return True


def write_notebook(path: Path, notebook: Any) -> None:
    """Write `notebook` to `path`. If the file there was edited, first copy it to `edited/`."""
    old_bytes = path.read_bytes() if path.exists() else b""
    checksum = _compute_checksum(notebook)
    if old_bytes and _has_edits(old_bytes, checksum):
        version = f"{time.strftime('%Y%m%d-%H%M')}-{hashlib.sha256(old_bytes).hexdigest()[:8]}"
        backup = path.parent / "edited" / f"{path.stem}-{version}.ipynb"
        files.write_atomically(backup, old_bytes)
        message = f"{path.name} was edited, and is being replaced. Your version is kept as {backup}"
        print(escape_control_characters(message))
    notebook["metadata"][_CHECKSUM_KEY] = checksum
    files.write_atomically(path, nbformat.writes(notebook) + "\n")
