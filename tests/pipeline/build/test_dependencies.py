"""Which edits make a notebook out of date."""

import json
from pathlib import Path

import pytest

from compendium import figures
from hotdice.farkle import strategies
from hotdice.player import cli as player_cli
from hotdice.player import web
from hotdice.yahtzee import solve
from pipeline import cli, site
from pipeline.build import dependencies
from pipeline.checkout import format_path
from pipeline.notebooks import audit_hook, execution
from pipeline.paper import macros

SOLVER = """\
import numpy
from hotdice._cache.memoization import cache_on_disk
lazy from hotdice.farkle._kernels import trial

@cache_on_disk
def solve():
    return numpy.array(trial.NUMBER)
"""


def list_source_files(module):
    """Return the file of `module`, or all Python files of a package."""
    path = Path(module.__file__)
    return sorted(path.parent.rglob("*.py")) if path.name == "__init__.py" else [path]


UNRELATED_FILES = [
    path
    for module in (player_cli, web, site, cli, macros, figures)
    for path in list_source_files(module)
]


@pytest.mark.parametrize("solver", [solve, strategies])
def test_cached_solver_depends_on_kernels_that_never_ran(solver):
    solver_path = Path(solver.__file__)
    paths = dependencies.list_notebook_dependencies([audit_hook.FileAccess("exec", solver_path)])
    assert {solver_path, solver_path.parent / "_kernels" / "turn.py"} <= set(paths)
    assert set(paths).isdisjoint(UNRELATED_FILES)


def test_opened_source_file_is_no_dependency():
    access = audit_hook.FileAccess("open", Path(solve.__file__))
    assert dependencies.list_notebook_dependencies([access]) == []


def test_notebook_tool_depends_on_its_hook_but_not_on_commands_or_site():
    paths = dependencies.list_module_dependencies(execution.__name__)
    assert Path(audit_hook.__file__) in paths
    assert set(paths).isdisjoint(UNRELATED_FILES)


@pytest.mark.slow
def test_notebook_is_rebuilt_only_after_edit_to_dependency(project):
    package_directory = project.root / "src/hotdice/farkle"
    kernel_path, data_path = package_directory / "_kernels/trial.py", package_directory / "a.toml"
    kernel_path.write_text("NUMBER = 1\n")
    data_path.write_text("1")
    (package_directory / "trial_solver.py").write_text(SOLVER)
    project.run_python("-c", "from hotdice.farkle import trial_solver; trial_solver.solve()")
    project.write_trial_notebook(
        "import sys\nfrom hotdice import Farkle\nfrom hotdice.farkle import trial_solver",
        'nb.value("trial.table", int(trial_solver.solve()))',
        'nb.value("trial.data", open("../src/hotdice/farkle/a.toml").read())',
        'nb.value("trial.kernel-loaded", str("hotdice.farkle._kernels.trial" in sys.modules))',
    )

    def rebuild_values():
        """Assert that the notebook is rebuilt, and return the texts of its three values."""
        assert "built notebook" in project.run_command("50")
        results = json.loads((project.root / "paper/generated/50-trial.json").read_bytes())
        keys = ("trial.table", "trial.data", "trial.kernel-loaded")
        return [results["values"][key]["text"] for key in keys]

    assert rebuild_values() == ["1", "1", "False"]  # the table came from the cache
    for path in UNRELATED_FILES:
        project.append_text(format_path(path), "UNUSED = 1\n")
    (package_directory / "new.py").touch()
    project.append_text("notebooks/published/oeis.toml", "# A comment\n")
    assert "built notebook" not in project.run_command("50")

    project.append_text(kernel_path, "NUMBER = 2\n")
    assert rebuild_values() == ["2", "1", "True"]
    project.append_text(data_path, "0")
    assert rebuild_values() == ["2", "10", "False"]
    for path in (package_directory / "rules.py", format_path(Path(execution.__file__))):
        project.append_text(path, "CHANGED = 1\n")
        assert rebuild_values() == ["2", "10", "False"]
