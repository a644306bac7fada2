"""The reports of changed results and of failed claims."""

import re
from copy import deepcopy

import pytest
from support.project_copy import FAST_NOTEBOOK

from compendium import results
from pipeline.checks import changes


def test_describe_changes_names_table_cell_and_ignores_missing_keys_of_partial_run():
    old = results.load_results(FAST_NOTEBOOK)
    new = deepcopy(old)
    new["tables"]["farkle-three-alike"]["rows"][0][1] = "7"
    del new["values"]["alike.two-triples"]
    messages = changes.describe_changes(FAST_NOTEBOOK, old, new)
    value_message, table_message = sorted(messages, key=lambda message: "table" in message)
    assert "table farkle-three-alike rows[0][1] was 6, and is now 7" in table_message
    assert "alike.two-triples is no longer recorded" in value_message
    assert changes.describe_changes(FAST_NOTEBOOK, old, new, is_partial=True) == [table_message]


@pytest.mark.slow
def test_build_locates_changed_published_value(project):
    project.replace_text("notebooks/published/khoury.toml", "9.72%", "9.73%")
    output = project.run_failing("02")
    assert "khoury.alike-odds [4 dice, chance]" in output
    assert re.search(r"khoury.toml:\d+: claim khoury.alike-odds", output)
