"""The parsing and dispatch of `./run`'s commands, and their error messages."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from unittest.mock import create_autospec

import pytest

from compendium.project import ROOT, BuildError
from pipeline import cli, site
from pipeline.build import package, runner
from pipeline.card_search import farkle as farkle_search
from pipeline.card_search import yahtzee as yahtzee_search
from pipeline.checkout import BUILD_DIRECTORY
from pipeline.checks import rebuild, testing, verify
from pipeline.notebooks import execution, long, report


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    """A copy of `os.environ`, which `cli.main` modifies."""
    monkeypatch.setattr(os, "environ", dict(os.environ))
    return os.environ


def mock_function(monkeypatch, function):
    """Replace `function` in its module with a mock that has the same signature."""
    mock = create_autospec(function)
    monkeypatch.setattr(sys.modules[function.__module__], function.__name__, mock)
    return mock


@pytest.mark.parametrize(
    "line, function, args, kwargs",
    [
        ("", runner.build_all, [], {}),
        ("04 7", runner.build_notebooks, [("04", "7")], {}),
        ("build notebooks/04-a.py", runner.build_notebooks, [("notebooks/04-a.py",)], {}),
        ("notebooks/04-a.py", runner.build_notebooks, [("notebooks/04-a.py",)], {}),
        ("paper", runner.build_paper, [], {}),
        ("verify", verify.run, [], {}),
        (
            "12 --rules=zilch -p head-start -8,000 --force",
            report.write_notebook_report,
            ["12-two-players", {"rules": "zilch", "head_start": "-8,000"}],
            {"force": True},
        ),
        ("report zilch", report.write_rules_report, ["zilch", ROOT / "reports"], {"force": False}),
        ("report a b --force", report.write_rules_report, ["a", Path("b")], {"force": True}),
        ("test", testing.run_all_tests, [], {}),
        ("test quick", testing.run_quick_tests, [], {}),
        ("test notebooks 04", testing.run_notebook_tests, [("04",)], {}),
        ("test presets", testing.run_preset_tests, [], {}),
        ("check", rebuild.check_rebuild, [()], {}),
        ("check 04 07", rebuild.check_rebuild, [("04", "07")], {}),
        ("check perturbed 04", rebuild.check_rebuild, [("04",)], {"perturbed": True}),
        ("check long", long.check_results, [()], {}),
        ("long high-score", long.update_results, [("high-score",)], {}),
        ("site", site.build_site, [BUILD_DIRECTORY / "site"], {}),
        ("bench", testing.run_benchmarks, [cli.BENCHMARKS], {}),
        ("bench cli", testing.run_benchmarks, [("cli",)], {}),
        ("cards farkle", farkle_search.search_cards, [], {}),
        ("cards yahtzee", yahtzee_search.search_cards, [], {}),
        ("lock", package.update_lock, [], {"upgrade": False}),
        ("lock upgrade", package.update_lock, [], {"upgrade": True}),
    ],
)
def test_command_calls_its_tool(monkeypatch, line, function, args, kwargs):
    mock = mock_function(monkeypatch, function)
    assert cli.main(shlex.split(line)) == 0
    mock.assert_called_once_with(*args, **kwargs)


def test_benchmark_names_have_scripts():
    assert set(cli.BENCHMARKS) <= {path.stem for path in ROOT.glob("benchmarks/*.py")}


@pytest.mark.parametrize(
    "line, cause",
    [
        ("04 --rules classic", "classic is a preset of Farkle, not of Yahtzee"),
        ("07 --rules yahtzee-house.toml", "not of Farkle"),
        ("07 --rules missing.toml", "missing.toml"),
        ("99 --rules yatzy", "no parameter 'rules'; it takes none"),
        ("07 -p colour red", "no parameter 'colour'; it takes rules"),
        ("09 -p target many", "target takes a whole number, not 'many'"),
        ("11 -p target 1,5", "target takes a whole number"),
        ("07 -p on_board perhaps", "on_board takes true or false"),
        ("07 -p changes penalty", "changes takes pairs as in a rules file"),
        ("report boxed", "say classic for Farkle"),
        ("07 --force", "--force is only for"),
        ("07 --rules", "requires an argument"),
        ("07 --target 500", "-p NAME VALUE"),
        ("07 08 --rules classic", "name one notebook"),
        ("papr", "No such command 'papr'"),
        ("bench chess", "'chess' is not one of"),
    ],
)
def test_invalid_input_gives_one_line_and_status_2(monkeypatch, capsys, line, cause):
    monkeypatch.chdir(ROOT / "docs" / "examples")
    execute_notebook = mock_function(monkeypatch, execution.execute_notebook)
    assert cli.main(line.split()) == 2
    stderr = capsys.readouterr().err
    assert stderr.startswith("run: ") and cause in stderr and stderr.count("\n") == 1
    execute_notebook.assert_not_called()


@pytest.mark.parametrize(
    "error, expected_status, expected_stderr",
    [
        (BuildError("a cause"), 1, "run: a cause\n"),
        (FileNotFoundError(2, "No such file", "a.tex"), 1, "run: a.tex: No such file\n"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_failure_gives_no_traceback(monkeypatch, capsys, error, expected_status, expected_stderr):
    mock_function(monkeypatch, runner.build_paper).side_effect = error
    assert cli.main(["paper"]) == expected_status
    assert capsys.readouterr().err == expected_stderr


def list_loaded_modules(statements):
    """Return the modules that a new interpreter has loaded after it runs `statements`."""
    script = f"import sys; {statements}; print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", script]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    return set(process.stderr.split())


def test_verify_command_loads_only_the_dispatcher_besides_verify():
    setup = "from pipeline.checks import verify; verify.run = lambda: None"
    dispatch = "from pipeline import cli; assert cli.main(['verify']) == 0"
    extra_modules = list_loaded_modules(f"{setup}; {dispatch}") - list_loaded_modules(setup)
    own_packages = ("hotdice", "compendium", "pipeline")
    assert {name for name in extra_modules if name.startswith(own_packages)} == {cli.__name__}


def test_help_loads_no_tool():
    modules = list_loaded_modules("from pipeline import cli; assert cli.main(['--help']) == 0")
    assert {name for name in modules if name.startswith("pipeline.")} == {cli.__name__}
    assert "numpy" not in modules
