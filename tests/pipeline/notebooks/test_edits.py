"""The backup of a stored notebook that was edited in Jupyter."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from pipeline.notebooks import edits

# What JupyterLab writes into a cell that it inspects.
DEFAULTS = {"editable": True, "slideshow": {"slide_type": ""}, "tags": []}


@pytest.mark.parametrize(
    "cell_changes, metadata_changes, is_edit",
    [
        ({"execution_count": 7, "outputs": []}, {"language_info": {"version": "3.12"}}, False),
        ({"metadata": DEFAULTS | {"scrolled": True, "jupyter": {"source_hidden": 1}}}, {}, False),
        ({"source": ["user code"]}, {}, True),
        ({"metadata": {"tags": ["remove-cell"]}}, {}, True),
        ({"metadata": DEFAULTS | {"slideshow": {"slide_type": "slide"}}}, {}, True),
        ({"metadata": {"editable": False}}, {}, True),
        ({"attachments": {"a.png": {"image/png": "AAAA"}}}, {}, True),
        ({}, {"rise": {"theme": "sky"}}, True),
    ],
)
def test_write_notebook_backs_up_only_manual_edits(
    tmp_path, capsys, cell_changes, metadata_changes, is_edit
):
    path = tmp_path / "50-trial.ipynb"
    edits.write_notebook(path, new_notebook(cells=[new_code_cell("1 + 1")]))
    notebook = json.loads(path.read_bytes())
    notebook["cells"][0] |= cell_changes
    notebook["metadata"] |= metadata_changes
    path.write_text(json.dumps(notebook))
    edited_bytes = path.read_bytes()
    edits.write_notebook(path, new_notebook(cells=[new_code_cell("1 + 2")]))
    backups, stdout = list(tmp_path.glob("edited/*")), capsys.readouterr().out
    assert [backup.read_bytes() for backup in backups] == ([edited_bytes] if is_edit else [])
    assert all(str(backup) in stdout for backup in backups)
    assert b"1 + 2" in path.read_bytes()
