"""The rejection of floats that are displayed at full precision."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from compendium import claims
from pipeline.notebooks import precision


def find_floats(text, kind=None):
    """Return the floats rejected in an output of `text`, which is recorded as `kind` if given."""
    outputs = [new_output("stream", text=text), new_output("display_data", {"text/plain": text})]
    notebook = new_notebook(cells=[new_code_cell(), new_code_cell(outputs=outputs)])
    values = {"trial.value": {"text": text, "kind": kind}} if kind else {}
    return list(precision.find_full_precision_floats(notebook, [{"values": values, "claims": {}}]))


@pytest.mark.parametrize(
    "text, decimal",
    [
        ("57.30457203430072", "57.30457203430072"),
        ("np.float64(57.304572034300655)", "57.304572034300655"),
        ("{'a': [1, -0.30000000000000004]}", "0.30000000000000004"),
        ("error=2.842170943040401e-14", "2.842170943040401"),
    ],
)
def test_find_full_precision_floats_reports_repr(text, decimal):
    assert find_floats(text) == [(1, decimal)] * 2


@pytest.mark.parametrize(
    "text", ["57.3046", "0.5", "254.5896094820", "548.736281702772029642007874316", "1" * 30]
)
def test_find_full_precision_floats_accepts_formatted_number(text):
    assert find_floats(text) == []


def test_find_full_precision_floats_accepts_only_exact_records():
    assert find_floats("254.589609481963", kind="bounded") == []
    assert find_floats("254.589609481963", kind="floating-point") != []


def test_claim_format_value_limits_digits_of_float():
    claim = claims.Claim("trial.value", "Source", "What", "Where", "1.000000000003", "agrees")
    assert (
        claim.format_value(1.000000000003 + 4e-14)
        == claim.format_value(1.000000000003)
        == "1.000000000003"
    )


@pytest.mark.slow
def test_build_rejects_full_precision_float(project):
    project.write_trial_notebook("value = 1 / 3\nvalue")
    output = project.run_failing("50")
    assert re.search(r"50-trial.py:\d+: value = 1 / 3\n.*0.3333333333333333 at full", output)
    assert not (project.root / "notebooks/50-trial.ipynb").exists()
