"""Links into a notebook must target an explicit anchor."""

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from pipeline.notebooks import anchors


@pytest.mark.parametrize(
    "url, is_broken",
    [
        ("#hot-dice", True),
        ("#Hot-dice", True),
        ("#section-hot", False),
        ("02-b.ipynb#hot-dice", True),
        ("02-b.ipynb#section-hot", False),
        ("rules.md#hot", False),
    ],
)
def test_find_broken_links_requires_explicit_anchor(url, is_broken):
    text = f'See [hot\ndice]({url}).\n\n<a id="section-hot"></a>\n\n## Hot dice'
    notebooks = dict.fromkeys(["01-a", "02-b"], new_notebook(cells=[new_markdown_cell(text)]))
    assert len(list(anchors.find_broken_links("01-a", notebooks))) == is_broken


@pytest.mark.slow
def test_build_rejects_link_to_heading(project):
    cell = 'from compendium.notebook import say\nsay("## Hot dice\\n[Up](#hot-dice)")'
    project.write_trial_notebook(cell)
    assert "50-trial.py links to #hot-dice" in project.run_failing("50")
