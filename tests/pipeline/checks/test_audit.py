"""The static checks, on the committed files and on edited copies."""

import pytest
from support.project_copy import FAST_NOTEBOOK

from pipeline.checks import audit


def test_audit_accepts_committed_files():
    assert list(audit.audit_project()) == []


@pytest.mark.slow
def test_audit_rejects_modified_figure_files(project):
    paths = [f"figures/farkle-triples.{suffix}" for suffix in ("png", "pdf", "csv")]
    paths.append("paper/figures/yahtzee-correlations.pdf")
    for path in paths:
        project.append_text(path, "\n")
    output = project.run_failing("check", "02", "05")
    assert [path for path in paths if f"{path} is not the file" not in output] == []


@pytest.mark.slow
@pytest.mark.parametrize("old, new", [("# # ", "# # New "), ("= Notebook(", "=  Notebook(")])
def test_audit_rejects_source_that_differs_from_its_notebook(project, old, new):
    project.replace_text(f"notebooks/{FAST_NOTEBOOK}.py", old, new)
    assert "its .ipynb differ in cell" in project.run_failing("check", "02")


@pytest.mark.slow
def test_audit_rejects_unchecked_claim(project):
    claim = '[new]\nwhat = "A"\nwhere = "B"\nprinted = "1"\nverdict = "agrees"\n'
    project.append_text("notebooks/published/khoury.toml", claim)
    assert "no notebook checks the claim khoury.new" in project.run_failing("check")


@pytest.mark.slow
def test_build_rejects_hard_coded_result(project):
    paths = ["README.md", "paper/sections/exact.tex", "paper/supplement.tex"]
    paths.append("pipeline/site/home.md")
    for path in paths:
        project.append_text(path, "It is 254.59.\n")
    for notebook_path in project.root.glob("notebooks/[0-8]*.py"):  # they would run in parallel
        notebook_path.unlink()
    output = project.run_failing()
    assert [path for path in paths if f"{path}: 254.59 is hard-coded" not in output] == []
