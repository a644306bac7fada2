"""Each result of `./run verify` passes on a correct value and fails on a wrong one.

CI runs the command itself. Results 3 to 5 are tested here on a five-box scorecard, with values from
the compiled solvers in place of Verhoeff's.

The README's sample of the output, and its list of the files to trust, are tested here too.
"""

import ast
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from compendium import claims, results
from compendium.project import PUBLISHED, ROOT, BuildError
from hotdice.farkle import rules as farkle
from hotdice.yahtzee import extremes, outcomes, solve
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.small.positions import Game
from pipeline.checks import verify

SHORT_BOXES = ("aces", "four-of-a-kind", "full-house", "yahtzee", "chance")
SHORT_RULES = Rules(boxes=SHORT_BOXES, upper_threshold=3)
TABLE_COLUMNS = ["mean", "variance", "s.d.", "% zero"]
DECIMAL_PLACES = 4
README_OPENING = (ROOT / "README.md").read_text("utf-8").partition("<!-- findings")[0]
VERIFY_FILE = Path(verify.__file__).resolve()


@pytest.fixture(scope="module")
def short_game():
    return Game(SHORT_RULES)


@pytest.fixture(scope="module")
def correct_values():
    """The value of each claim under `SHORT_RULES`, by claim key and then by cell name."""
    moments = outcomes.outcomes(SHORT_RULES, "larger-earlier")
    total_index = moments.rows.index("total")
    columns = [moments.mean, moments.variance, np.sqrt(moments.variance), 100 * moments.zero]
    table = {
        f"{row}, {column_name}": column[row_index]
        for row_index, row in enumerate(moments.rows)
        for column_name, column in zip(TABLE_COLUMNS, columns)
    }
    matrix_rows = list(enumerate(moments.rows[: total_index + 1]))
    matrix = {
        f"{row}, {column}": (moments.covariance if i <= j else moments.correlation)[i, j]
        for i, row in matrix_rows
        for j, column in matrix_rows
    }
    tail = outcomes.distribution(SHORT_RULES, "larger-earlier")[::-1].cumsum()[::-1]
    return {
        "verhoeff.mean": {"": solve.value(SHORT_RULES)},
        "verhoeff.median": {"": np.flatnonzero(tail >= 0.5).max()},
        "verhoeff.table": table,
        "verhoeff.matrix": matrix,
        "verhoeff.sum-of-variances": {"": moments.variance[:total_index].sum()},
        "verhoeff.minimum": {"": extremes.lowest(SHORT_RULES, "larger-earlier").score},
        "verhoeff.guaranteed": {"": extremes.guaranteed(SHORT_RULES)},
    }


def patch_claims(monkeypatch, values):
    """Replace the published claims with `values`, each with the declared verdict "agrees"."""

    def build_entry(key):
        template = claims.Claim(
            key, source="Test", what=key, where="", printed="", verdict="agrees"
        )
        cells = [
            replace(template, cell=cell, printed=f"{value:.{DECIMAL_PLACES}f}")
            for cell, value in values[key].items()
        ]
        return claims.Entry(cells, rows=[], columns=[])

    monkeypatch.setattr(claims, "entry", build_entry)


def test_farkle_results_print_published_value_computed_value_and_verdict(capsys):
    verify.check_farkle_results()
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["6", "dice,", "chance", "5/216", "5/216", "agrees"] in lines
    assert ["5", "dice,", "chance", "21.30%", "21.2963%", "agrees"] in lines


def test_farkle_results_fail_under_other_rules(monkeypatch):
    monkeypatch.setitem(farkle.PRESETS, "facebook", farkle.PRESETS["minimal"])
    with pytest.raises(BuildError, match="printed 1080, computed 1440"):
        verify.check_farkle_results()


def test_check_claim_fails_on_wrong_cell_that_is_not_displayed():
    with pytest.raises(BuildError, match="3 dice, throws"):
        verify.check_claim("khoury.alike-odds", [[215, 35, 1 / 36]] * 3, printed_suffix="chance")


def test_yahtzee_results_pass_on_correct_values(short_game, correct_values, monkeypatch, capsys):
    patch_claims(monkeypatch, correct_values)
    assert verify.check_yahtzee_results(short_game) == correct_values["verhoeff.minimum"][""]
    output = capsys.readouterr().out
    assert re.findall(r"(?m)^(\d)\. ", output) == ["3", "4", "5"]
    for key in ("verhoeff.table", "verhoeff.matrix"):
        cell_count = len(correct_values[key])
        assert f"All {cell_count} cells were compared, and {cell_count} agree" in output


@pytest.mark.parametrize(
    ("result_number", "key", "cell"),
    [
        (3, "verhoeff.mean", ""),
        (3, "verhoeff.median", ""),
        *[(3, "verhoeff.table", f"full-house, {column}") for column in TABLE_COLUMNS],
        (4, "verhoeff.matrix", "aces, yahtzee"),  # a covariance
        (4, "verhoeff.matrix", "total, total"),  # a variance
        (4, "verhoeff.matrix", "total, aces"),  # a correlation
        (4, "verhoeff.sum-of-variances", ""),
        (5, "verhoeff.minimum", ""),
        (5, "verhoeff.guaranteed", ""),
    ],
)
def test_yahtzee_results_fail_on_wrong_last_digit(
    result_number, key, cell, short_game, correct_values, monkeypatch, capsys
):
    wrong_cells = correct_values[key] | {cell: correct_values[key][cell] + 10**-DECIMAL_PLACES}
    patch_claims(monkeypatch, correct_values | {key: wrong_cells})
    claim_name = f"{key} [{cell}]" if cell else key
    with pytest.raises(BuildError, match=re.escape(f"{claim_name} is declared 'agrees'")):
        verify.check_yahtzee_results(short_game)
    assert re.findall(r"(?m)^(\d)\. ", capsys.readouterr().out)[-1] == str(result_number)


def test_proofs_accept_only_a_true_minimum(short_game, correct_values, monkeypatch, capsys):
    patch_claims(monkeypatch, correct_values)
    minimum = correct_values["verhoeff.minimum"][""]
    verify.check_proofs(short_game, minimum)
    assert f"No optimal policy ends below {minimum}," in capsys.readouterr().out
    with pytest.raises(BuildError, match=f"may end below {minimum + 1}"):
        verify.check_proofs(short_game, minimum + 1)


def test_proofs_fail_on_mean_of_another_game():
    with pytest.raises(BuildError, match="verhoeff.mean"):
        verify.check_proofs(Game(Rules(boxes=("chance",))), 5)


def test_readme_sample_matches_output(capsys):
    """The Yahtzee lines are printed from the notebooks' results, as solving takes a minute."""
    verify.check_farkle_results()
    recorded_values = results.collect_records("values")
    for key in ("verhoeff.median", "verhoeff.minimum", "verhoeff.guaranteed"):
        verify.check_claim(key, int(recorded_values[key]["text"]))
    output_lines = iter(capsys.readouterr().out.splitlines())
    (sample,) = re.findall(r"```text\n(.*?)```", README_OPENING, re.DOTALL)
    sample_lines = [line for line in sample.splitlines() if line.strip() != "..."]
    assert len(sample_lines) >= 5
    for line in sample_lines:
        assert line in output_lines  # consumes the iterator, so the order is checked too


def list_trusted_files(suffix):
    """Return the files with `suffix` that the README's table links to."""
    table = "\n".join(re.findall(r"(?m)^\|.*", README_OPENING))
    paths = {ROOT / target for target in re.findall(r"\]\((.*?)\)", table)}
    return {path for path in paths if path.suffix == suffix}


def has_code(path):
    """Return whether the module at `path` has any statement but its docstring."""
    tree = ast.parse(path.read_bytes())
    return len(tree.body) > (ast.get_docstring(tree) is not None)


def find_module_files(dotted_name):
    """Return the file of the module `dotted_name`, or nothing if it is not a module of ours."""
    stems = [root.joinpath(*dotted_name.split(".")) for root in (ROOT, ROOT / "src")]
    paths = [path for stem in stems for path in (stem.with_suffix(".py"), stem / "__init__.py")]
    return {path for path in paths if path.is_file()}


def find_imported_files(path):
    """Return the files of ours that `path` imports anywhere, lazily or not."""
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return set().union(*map(find_module_files, names))


def test_readme_lists_files_that_verify_opens():
    """Run the whole command on the short scorecard, with the verdicts disabled."""
    script = f"""
import sys
paths = set()
sys.addaudithook(lambda event, arguments: event == "open" and paths.add(str(arguments[0])))
from compendium import claims
from hotdice.yahtzee.rules import PRESETS, Rules
from pipeline.checks import verify
PRESETS["free-joker"] = {SHORT_RULES!r}
verify.check_claim = lambda key, *_, **__: claims.entry(key)
claims.Claim.validate_verdict = lambda *_: None
verify.run()
paths |= {{getattr(module, "__file__", None) or "" for module in sys.modules.values()}}
print(*paths, sep="\\n", file=sys.stderr)
"""
    process = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr
    paths = {Path(line).resolve() for line in process.stderr.splitlines() if line}
    source_files = {
        path
        for path in paths
        if path.suffix == ".py"
        and (path.is_relative_to(ROOT / "src") or path.is_relative_to(ROOT / "pipeline"))
    }
    assert set(filter(has_code, source_files)) <= list_trusted_files(".py") <= source_files
    assert {path for path in paths if path.is_relative_to(PUBLISHED)} == list_trusted_files(".toml")


def test_readme_list_is_closed_under_imports():
    """This also covers an import on a path that the short run does not take."""
    trusted_files = list_trusted_files(".py")
    assert VERIFY_FILE in trusted_files
    # The package's lazy imports load only if a file takes a name from `hotdice` itself.
    package_file = ROOT / "src/hotdice/__init__.py"
    for path in trusted_files - {package_file}:
        imported_files = set(filter(has_code, find_imported_files(path)))
        assert imported_files <= trusted_files - {package_file}, path
