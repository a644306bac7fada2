"""`./run report RULES` and `./run 07 --rules RULES`: notebooks under the user's rules."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from compendium.project import FIGURES, GENERATED, NOTEBOOKS, ROOT
from hotdice import Farkle, InputError, Yahtzee
from pipeline import cli
from pipeline.notebooks import execution, outputs, report

slow = pytest.mark.slow
HOUSE_RULES = 'base = "classic"\nthree_pairs = 0\n'
MARKUP_FILE_NAME = "a`<img src=x onerror=alert(1)>*b*$[c](d).toml"
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such file name")


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(
        execution, "execute_notebook", lambda *_: pytest.fail("a kernel was started")
    )


def parse_html(page):
    return BeautifulSoup(page.read_text("utf-8"), "html.parser")


@slow
@pytest.mark.parametrize(
    ("rules", "game", "expected_text"),
    [("farkle-house.toml", Farkle, "Bank with"), ("classic", Farkle, "first bank")]
    + [("small.toml", Yahtzee, "Chance of zero")],
)
def test_rules_report_is_self_contained_and_shows_value(rules, game, expected_text):
    Path("small.toml").write_text('base = "plain"\nboxes = ["sixes", "full house", "chance"]')
    page = report.write_rules_report(rules, Path("out"))
    html, value = page.read_text("utf-8"), game(rules).solve().value
    assert page.parent == Path("out").absolute() and page.with_suffix(".ipynb").exists()
    assert expected_text in html and f"{value:,.2f}" in html and "data:image/png" in html
    assert "<script" not in html and "<link" not in html


@slow
@needs_posix
def test_rules_report_escapes_file_name():
    Path(MARKUP_FILE_NAME).write_text(HOUSE_RULES)
    page = parse_html(report.write_rules_report(MARKUP_FILE_NAME, Path("out")))
    assert MARKUP_FILE_NAME in page.get_text()
    assert not page.select('[onerror], a[href="d"]')


@pytest.fixture
def mock_kernel(monkeypatch):
    """Mock notebook execution: one cell and one figure file, which both hold the parameters."""

    def execute_notebook(path, environment, parameter_values, cwd=None):
        if cwd:
            (cwd / "figure.csv").write_text(str(parameter_values))
        return nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_markdown_cell(str(parameter_values))]
        )

    monkeypatch.setattr(execution, "execute_notebook", execute_notebook)


@pytest.mark.parametrize("name", ["classic.html", "classic.ipynb"])
def test_rules_report_replaces_user_file_only_if_forced(mock_kernel, name):
    Path(name).write_text("user content")
    with pytest.raises(InputError, match=f"{name} exists.*--force"):
        report.write_rules_report("classic", Path())
    assert [path.read_text() for path in Path().glob("classic.*")] == ["user content"]
    page = report.write_rules_report("classic", Path(), force=True)
    assert (
        report.write_rules_report("classic", Path()) == page
        and Path(name).read_text() != "user content"
    )


def test_rules_report_never_replaces_its_rules_file(mock_kernel):
    Path("house.html").write_text(HOUSE_RULES)
    with pytest.raises(InputError, match="was read"):
        report.write_rules_report("house.html", Path(), force=True)


@pytest.mark.parametrize("name", ["house.toml", "figure.csv", "07-best-turn.html"])
def test_notebook_report_replaces_only_unmodified_files(mock_kernel, name):
    def write_report(rules):
        Path("house.toml").write_text(rules)
        return report.write_notebook_report(
            "07-best-turn", {"rules": "house.toml"}, Path("out")
        ).parent

    directory = write_report('base = "zilch"')
    assert (
        write_report(HOUSE_RULES) == directory
        and (directory / "house.toml").read_text() == HOUSE_RULES
    )
    (directory / name).write_text("user content")
    before = {path: path.read_bytes() for path in directory.iterdir()}
    with pytest.raises(InputError, match=f"{name} exists"):
        write_report('base = "minimal"')
    assert {path: path.read_bytes() for path in directory.iterdir()} == before


def test_notebook_report_directory_depends_on_parameters(mock_kernel):
    def get_directory_name(name, **raw_values):
        return report.write_notebook_report(name, raw_values, Path("out")).parent.name

    assert get_directory_name("07-best-turn", rules="boxed") == "07-best-turn-classic"
    assert get_directory_name("04-expectations", rules="boxed") == "04-expectations-forced-joker"
    assert get_directory_name("12-two-players", floor="-500") != get_directory_name(
        "12-two-players", floor="500"
    )


@slow
def test_rules_report_rejects_invalid_rules_before_kernel_starts(no_kernel):
    for rule, cause in [("strait = 0", "line 1"), ("straight = 1_000_001", "too large")]:
        Path("bad.toml").write_text(f'{rule}\nbase = "facebook"')
        with pytest.raises(InputError, match=cause):
            report.write_rules_report("bad.toml")


@slow
@needs_posix
def test_notebook_report_escapes_file_name_and_leaves_committed_files():
    def get_modification_times():
        paths = [*FIGURES.iterdir(), *GENERATED.iterdir(), *NOTEBOOKS.glob("*.*")]
        return {path: path.stat().st_mtime_ns for path in paths}

    before = get_modification_times()
    Path(MARKUP_FILE_NAME).write_text(HOUSE_RULES)
    page_path = report.write_notebook_report(
        "02-three-of-a-kind", {"rules": MARKUP_FILE_NAME}, Path("out")
    )
    page, (rules_copy,) = parse_html(page_path), page_path.parent.glob("*.toml")
    assert f"Rules: {rules_copy.name}" in page.get_text()
    assert page.h1.find_next("p").get_text().startswith(f"This run has rules = {rules_copy.name}")
    assert "{{" not in page.p.find_next("p").get_text() and not page.select("[onerror]")
    assert rules_copy.read_text() == HOUSE_RULES and any(page_path.parent.glob("figures/*.pdf"))
    assert get_modification_times() == before


@slow
def test_notebook_report_applies_changes_and_omits_prose_about_defaults():
    page_path = report.write_notebook_report(
        "01-farkle-odds", {"changes": "three_pairs = 0"}, Path("out")
    )
    page = parse_html(page_path)
    text = " ".join(page.get_text(" ").split())
    assert page_path.parent.name == "01-farkle-odds-three_pairs-0"
    assert "5/162" in text[: text.index("Losing throws")] and "6 1,440 1,440 1,440 5/162" in text
    assert [phrase for phrase in ("5/216", "Exercises", "Appendix") if phrase in text] == []
    assert "The multiplication rule" in text and "How often does it happen?" in text
    assert all(page.find(id=link["href"][1:]) for link in page.select('p a[href^="#"]'))


@slow
def test_papermill_accepts_relative_rules_path_and_lowercase_false():
    shutil.copy(NOTEBOOKS / "07-best-turn.ipynb", "in.ipynb")
    Path("house.toml").write_text(HOUSE_RULES)
    options = ["-p", "rules", "house.toml", "-p", "on_board", "false"]
    papermill = [sys.executable, "-m", "papermill", "in.ipynb", "out.ipynb"]
    subprocess.run([*papermill, *options], check=True, capture_output=True)
    notice = outputs.find_parameter_notice(nbformat.read("out.ipynb", as_version=4))
    assert "house.toml" in notice and "board = False" in notice
    value = Farkle("house.toml").solve(on_board=False).value
    assert f"{value:.2f}" in Path("out.ipynb").read_text("utf-8")


@needs_posix
@pytest.mark.usefixtures("mock_kernel")
def test_report_command_escapes_control_characters_in_file_name(monkeypatch, capsys):
    monkeypatch.setattr(os, "environ", dict(os.environ))  # `cli.main` modifies it
    stem = "a\x1b[2J"
    Path(f"{stem}.toml").write_text(HOUSE_RULES)

    def run_report(expected_status, expected_text):
        assert cli.main(["report", f"{stem}.toml", "out"]) == expected_status
        output = "".join(capsys.readouterr())
        assert "\x1b" not in output and r"a\x1b[2J" in output and expected_text in output

    run_report(0, "Wrote")
    Path("out", f"{stem}.ipynb").write_text("{}")
    run_report(0, "was edited")
    Path("out", f"{stem}.html").write_text("edited")
    run_report(2, "--force")


@pytest.mark.usefixtures("mock_kernel")
def test_reports_accept_inline_rules():
    rules = '{"base": "classic", "straight": 1000}'
    assert report.write_rules_report(rules, Path("out")).name == "base-classic-straight-1000.html"
    page = report.write_notebook_report("07-best-turn", {"rules": rules}, Path("out"))
    assert page.parent.name == "07-best-turn-base-classic-straight-1000"
    assert rules in page.with_name("figure.csv").read_text()
