"""Concurrent, killed and failing builds of a copy of the project."""

import json
import os
import re
import signal
import time

import pytest

from pipeline.build import runner

pytestmark = pytest.mark.slow


def test_concurrent_builds_run_notebook_once_and_edited_output_is_rebuilt(project):
    project.write_trial_notebook('nb.value("trial.one", 1)')
    slide_cell = '%% slideshow={"slide_type": "slide"}\nnb.v'
    project.replace_text("notebooks/50-trial.py", "%%\nnb.v", slide_cell)
    processes = [project.start_python("-m", "compendium", "50") for _ in range(2)]
    output = "".join(process.communicate()[0] for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert output.count("built notebook") == 1

    notebook_path = project.root / "notebooks/50-trial.ipynb"
    expected = notebook_path.read_bytes()
    assert b'"slide_type": "slide"' in expected
    notebook_path.write_text("{}")
    project.run_command("50")
    assert notebook_path.read_bytes() == expected
    assert [backup.read_text() for backup in project.root.glob("notebooks/edited/*")] == ["{}"]


def test_build_reports_library_syntax_error_without_traceback(project):
    project.append_text("src/hotdice/farkle/odds.py", "def (")
    assert "odds.py" in project.run_failing("02")


def test_build_reports_unwritable_figure_and_check_reports_missing_title(project):
    (project.root / "figures/trial.pdf").mkdir()
    plot = 'nb.figure("trial", axes()[0], rules="any", caption="A.", data={})'
    project.write_trial_notebook("from compendium.figures import axes", plot)
    assert re.search(r"FAILED notebook 50-trial: .*trial\.pdf: \w", project.run_failing("50"))
    (project.root / "figures/trial.pdf").rmdir()
    project.run_command("50")
    assert "give the figure trial its title and alt" in project.run_failing("check", "50")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_killed_build_keeps_old_results_and_recovers(project):
    results_path = project.root / "paper/generated/50-trial.json"
    block_flag, waiting_flag = project.root / "block", project.root / "waiting"
    blocking_cell = (
        "import pathlib, time\n"
        "while pathlib.Path('../block').exists():\n"
        "    pathlib.Path('../waiting').touch(); time.sleep(0.1)"
    )
    project.write_trial_notebook('nb.value("trial.one", 1)', blocking_cell)
    project.run_command("50")
    old_results = results_path.read_bytes()

    project.write_trial_notebook('nb.value("trial.one", 2)', blocking_cell)
    block_flag.touch()
    process = project.start_python("-m", "compendium", "50")
    while not waiting_flag.exists() and process.poll() is None:
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    block_flag.unlink()
    assert results_path.read_bytes() == old_results

    (project.root / ".build/doit.json").write_text('{"notebook')  # as if killed while saving it
    project.run_command("50")
    assert json.loads(results_path.read_bytes())["values"]["trial.one"]["text"] == "2"


@pytest.mark.usefixtures("unsupported_flock")
def test_build_lock_without_flock_ignores_orphaned_lock_file(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runner, "BUILD_DIRECTORY", tmp_path)
    (tmp_path / "build.lock").write_text("1\nanother-host\n")
    with runner._acquire_build_lock():
        assert "run only one build at a time" in capsys.readouterr().out
