"""`./run paper`, and the installation of TeX."""

import re
import sys

import pytest
from support.pdf_text import extract_text
from support.project_copy import FAST_NOTEBOOK

from compendium import results
from compendium.project import ROOT
from pipeline.paper import typesetting

needs_tex = pytest.mark.skipif(not typesetting.has_tex(), reason="TeX is missing")


@pytest.mark.slow
@needs_tex
def test_paper_error_is_located_and_old_pdf_is_kept(project):
    project.replace_text("paper/main.tex", r"\begin{document}", r"\begin{document}\val{no.such}")
    assert re.search(r"main.tex:\d+: .*no.such", project.run_failing("paper"))
    assert (project.root / "paper/hotdice.pdf").read_bytes() == typesetting.PDF.read_bytes()

    project.replace_text("paper/main.tex", r"\val{no.such}", "")  # a build stops at its first error
    figure_records = results.collect_records("figures")
    web_only_key = next(key for key, record in figure_records.items() if "paper" not in record)
    figure_use = rf"\begin{{document}}\printed{{figure}}{{{web_only_key}}}{{A caption.}}"
    project.replace_text("paper/supplement.tex", r"\begin{document}", figure_use)
    output = project.run_failing("paper")
    assert re.search(rf"supplement.tex:\d+: .*{web_only_key}.*paper_height", output)
    supplement_path = project.root / "paper/hotdice-supplement.pdf"
    assert supplement_path.read_bytes() == typesetting.SUPPLEMENT.read_bytes()


@pytest.mark.slow
@needs_tex
def test_manual_example_adds_value_and_figure_to_paper(project):
    manual = (ROOT / "docs/maintaining.md").read_text("utf-8")
    notebook_source, latex, commands = (
        re.search(rf"(?s)```{language}\n(.*?)```", manual)[1]
        for language in ("python", "latex", "sh")
    )
    (project.root / "notebooks/30-two-dice.py").write_text(notebook_source)
    project.replace_text("paper/main.tex", r"\bibliographystyle", latex + r"\bibliographystyle")
    broken_path = f"notebooks/{FAST_NOTEBOOK}.py"  # the commands must not run other notebooks
    project.replace_text(broken_path, "nb = Notebook(", "1 / 0\nnb = Notebook(")
    output = "".join(project.run_command(*line.split()[1:]) for line in commands.splitlines())
    assert output.count("built notebook") == 1 and "./run 02" in output
    text = extract_text(project.root / "paper/hotdice.pdf")
    assert "seven with chance 1/6 (Figure" in text and "Sum of two dice" in text
    assert "built" not in project.run_command("paper")


def test_install_command_matches_platform(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert not typesetting.ensure_tex()
    monkeypatch.setattr(sys, "platform", "linux")
    os_release = {"ID": "ubuntu", "ID_LIKE": "debian"}
    monkeypatch.setattr(typesetting.platform, "freedesktop_os_release", lambda: os_release)
    assert typesetting.get_install_command().endswith("texlive-latex-recommended lmodern")
    monkeypatch.setattr(sys, "platform", "darwin")
    assert typesetting.get_install_command().startswith("brew install")
