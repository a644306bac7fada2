"""`./run long`, on a notebook of two tiny computations."""

import json
import os
import shutil

import pytest

from compendium import long
from compendium.project import ROOT, BuildError
from pipeline.notebooks import long as long_command

NOTEBOOK_TEMPLATE = """
from pathlib import Path
import os
from compendium import long

long.RESULTS_DIRECTORY = Path({results_directory!r})

def list_halves(count):
    return [number / 2 for number in long.steps(range(count))]

def kill_process():
    os._exit(9)

long.result("halves", list_halves, count=3)
long.result("killed", kill_process)
"""


@pytest.fixture
def record_path(tmp_path, monkeypatch):
    """The record of the computation `halves`, in a project with only `NOTEBOOK_TEMPLATE`."""
    results_directory = tmp_path / "long"
    source = NOTEBOOK_TEMPLATE.format(results_directory=str(results_directory))
    (tmp_path / "50-trial.py").write_text(source)
    monkeypatch.setattr(long_command, "NOTEBOOKS", tmp_path)
    monkeypatch.setattr(long_command, "list_notebooks", lambda: ["50-trial"])
    monkeypatch.setattr(long, "RESULTS_DIRECTORY", results_directory)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    return results_directory / "halves.json"


def test_update_results_keeps_finished_records_if_killed(record_path, capfd):
    with pytest.raises(BuildError, match="killed did not finish"):
        long_command.update_results([])
    assert "halves: step 3 of 3" in capfd.readouterr().err
    assert long.result("halves", None, count=3) == [0, 0.5, 1]
    assert long.load_record("halves")["command"] == "./run long halves"
    assert {"commit", "seconds", "cpu-seconds", "megabytes"} < long.load_record("halves").keys()
    with pytest.raises(BuildError, match="is for {'count': 3}, not for {'count': 4}"):
        long.result("halves", None, count=4)
    shutil.rmtree(record_path.parent)
    with pytest.raises(BuildError, match="./run long halves makes it"):
        long.result("halves", None, count=3)


def test_check_results_names_differing_number(record_path):
    long_command.update_results(["halves"])
    long_command.check_results(["halves"])
    record_path.write_text(json.dumps(long.load_record("halves") | {"result": [0.0, 0.5001, 1.0]}))
    with pytest.raises(BuildError, match=r"halves\[1\] was 0.5001, and is now 0.5"):
        long_command.check_results(["halves"])
    with pytest.raises(BuildError, match="no long computation half; there are halves, killed"):
        long_command.update_results(["half"])


def test_stored_results_match_notebooks_computations():
    stored_names = {path.stem for path in long.RESULTS_DIRECTORY.glob("*.json")}
    assert stored_names == long_command.find_computations().keys()
