"""`./run check` on an unmodified copy of the project, and on modified ones."""

import re

import pytest
from support.project_copy import FAST_NOTEBOOK

from compendium.project import ROOT
from pipeline.build import tasks
from pipeline.checks import rebuild


def test_output_patterns_cover_build_targets():
    all_tasks = [*tasks.task_notebook(), *tasks.task_paper()]
    all_tasks += [tasks.task_macros(), tasks.task_readme(), tasks.task_reference()]
    for task in all_tasks:
        for target in task["targets"]:
            assert any(map(target.relative_to(ROOT).full_match, rebuild.OUTPUT_PATTERNS)), target


@pytest.mark.slow
def test_check_passes_despite_user_configuration(project):
    startup_file = project.root / "ipython/profile_default/startup/user.py"
    startup_file.parent.mkdir(parents=True)
    startup_file.write_text("import sympy; sympy.init_printing(); print = sum = None")
    temporary_directory = project.root / ("long" * 30)  # too long for the path of a socket
    temporary_directory.mkdir()
    project.environment |= {"TMPDIR": str(temporary_directory), "PYTHONSTARTUP": str(startup_file)}
    project.environment |= {"IPYTHONDIR": str(project.root / "ipython"), "LC_ALL": "C"}
    assert "files match" in project.run_command("check", "02")
    notebook_path = f"notebooks/{FAST_NOTEBOOK}.ipynb"
    project.run_python("-m", "pytest", "--nbval", "--nbval-current-env", notebook_path)


@pytest.mark.slow
def test_check_reports_changed_scoring_rule(project):
    project.replace_text("src/hotdice/farkle/rules.py", "rule(750,", "rule(0,")
    summary_path = project.root / "summary.md"
    project.environment["GITHUB_STEP_SUMMARY"] = str(summary_path)
    output = project.run_failing("check", "01")
    assert re.search(r"notebooks/01-farkle-odds.py:\d+: assert .*\n.*\n.* = ", output)
    change = re.search(
        r"(\S+):(\d+): value odds.farkle-6 was 5/216, and is now 5/162\n(.*)", output
    )
    assert "odds.farkle-" in project.read_line(change[1], change[2])
    use = re.search(r"quoted in (\S+):(\d+)", change[3])
    assert "{odds.farkle-6}" in project.read_line(*use.groups())
    assert change[0].splitlines()[0] in summary_path.read_text()


@pytest.mark.slow
def test_check_reports_changed_output_and_figure(project):
    project.replace_text("src/compendium/figures.py", '"#0072B2"', '"#B20072"')
    project.replace_text(f"notebooks/{FAST_NOTEBOOK}.ipynb", "| 17,436 |", "| 17,437 |")
    project.replace_text(f"paper/generated/{FAST_NOTEBOOK}.json", '"17,436"', '"17,438"')
    output = project.run_failing("check", "02")
    for name in (f"{FAST_NOTEBOOK}.ipynb", "farkle-triples.png", "farkle-triples.pdf"):
        assert f"{name} differs" in output
    location = rf"{FAST_NOTEBOOK}.py:\d+"
    assert re.search(rf"{location}: was .*17,437.*, and is now .*17,436", output)
    assert re.search(rf"{location}: value alike.added-up-6 was 17,438, and is now 17,436", output)
