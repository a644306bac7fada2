"""The report of a notebook that fails."""

import re

import pytest

from compendium.project import BuildError
from pipeline.notebooks import execution

pytestmark = pytest.mark.slow


def test_build_names_failing_cell_and_stores_nothing(project):
    definition = "def check(counts):\n    assert sum(counts) == 4"
    project.write_trial_notebook('nb.value("trial.one", 1)', definition, "check([1, 2])", "2")
    output = project.run_failing("50")
    assert "50-trial.py failed in cell 4" in output and "AssertionError" in output
    assert "assert" in project.read_line(*re.search(r"(\S+):(\d+): assert sum", output).groups())
    assert "sum(counts) = 3" in output and "counts = [1, 2]" in output
    assert [path.name for path in project.root.glob("[np]*/**/50-trial.*")] == ["50-trial.py"]


@pytest.mark.parametrize(
    "cell, cause",
    [
        ("import sys; sys.exit(0)", "SystemExit"),
        ("import os; os._exit(0)", "kernel died"),
        ("x = 1\ndef (", r"trial.py:3: def \(\n  SyntaxError"),
        (
            "from hotdice.dice import orderings\norderings(None)",
            r"trial.py:3: orderings\(None\)\n  src/hotdice/dice.py:\d+: .*TypeError",
        ),
    ],
)
def test_execute_notebook_reports_cause_of_failure(tmp_path, cell, cause):
    (tmp_path / "trial.py").write_text(f"# %%\n{cell}\n\n# %%\n2\n")
    with pytest.raises(BuildError, match=f"(?s)trial.py failed in cell 1.*{cause}"):
        execution.execute_notebook(tmp_path / "trial.py", {})
