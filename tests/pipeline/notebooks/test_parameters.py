"""Notebooks with non-default parameters: one set of house rules, and weekly every preset."""

import json
import re
import tomllib

import pytest

from compendium import claims, results
from compendium.project import ANSWER_PREFIX, NOTEBOOKS, OUTPUT_VARIABLE, list_notebooks
from hotdice import rulebook
from pipeline.notebooks import execution, outputs, parameters, prose, sources

DEFAULTS = {name: parameters.read_defaults(name) for name in list_notebooks()}
GAMES = {
    name: rulebook.load(defaults["rules"]).game
    for name, defaults in DEFAULTS.items()
    if "rules" in defaults
}
# Where a full solve is slow, a smaller game runs the same code.
SMALL_GAME_PARAMETERS = {
    "04": {"explain": "upper-bonus"},
    "09": {"turns": 3, "target": 3000},
    "11": {"target": 1500},
    "12": {"target": 1000, "floor": 0},
    "17": {"highest": 32},
    "19": {"target": 1000},
    "21": {"boxes": 3, "games": 200, "endgames": 3},
    "22": {"target": 400, "small": 300},
}
# The notebooks of a game share these rules, and so their cached tables.
HOUSE_RULES = {
    "farkle": 'base = "classic"\nthree_pairs = 0',
    "yahtzee": """base = "kniffel"
boxes = ["fives", "sixes", "full house", "large straight", "yahtzee", "chance"]
upper_threshold = 33""",
}


LESSONS = list_notebooks(*"1234567")  # these take the parameter `changes`
RULES_MENTION = re.compile(r"Facebook|Verhoeff|any scoring rules")


def run_notebook(name, parameter_values, environment=None):
    """Execute a notebook, and assert that it checks no claim and prints no warning."""
    parameter_values = parameter_values | SMALL_GAME_PARAMETERS.get(name[:2], {})
    notebook = execution.execute_notebook(
        NOTEBOOKS / f"{name}.py", environment or {}, parameter_values
    )
    cell_outputs = outputs.list_outputs(notebook)
    assert 'id="claim-' not in "\n".join(outputs.list_display_data(notebook, "text/markdown"))
    assert [output.text for output in cell_outputs if output.get("name") == "stderr"] == []
    return notebook


def test_general_notebooks_take_rules_parameter():
    numbers = {name[:2] for name in GAMES}
    assert numbers >= {"01", "02", "03", "04", "05", "06", "07", "09", "11", "12", "17", "18"}


@pytest.mark.parametrize("name", LESSONS)
def test_lesson_starts_with_parameters_and_checks_errata_after_exercises(name):
    cells = sources.load_source(NOTEBOOKS / f"{name}.py").cells
    first_code_cell = next(cell for cell in cells if cell.cell_type == "code")
    assert first_code_cell.metadata.tags == ["parameters"] and DEFAULTS[name]["changes"] == {}
    lesson = (NOTEBOOKS / f"{name}.py").read_text("utf-8").partition("## Exercises")[0]
    for key in re.findall(r'nb\.check\(\s*"(.+?)"', lesson):
        assert not any(claim.differs for claim in claims.entry(key).claims), key


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in GAMES if name not in LESSONS])
def test_notebook_runs_under_house_rules(name, tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE_RULES[GAMES[name]])
    assert "house.toml" in outputs.find_parameter_notice(
        run_notebook(name, {"rules": str(tmp_path / "house.toml")})
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_lesson_recomputes_answer_and_names_rules_of_changed_values(name, tmp_path):
    changes = tomllib.loads(HOUSE_RULES[GAMES[name]])
    parameter_values = {"rules": changes.pop("base"), "changes": changes}
    notebook = run_notebook(name, parameter_values, {OUTPUT_VARIABLE: str(tmp_path)})
    assert any(
        text.startswith(ANSWER_PREFIX)
        for text in outputs.list_display_data(notebook, "text/markdown")
    )

    values = json.loads(next(tmp_path.rglob("*.json")).read_bytes())["values"]
    default_values = results.load_results(name)["values"]
    cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in cells:  # a report would drop an untagged cell of the derivation
        if prose.find_changed_keys(cell.source, values, default_values):
            assert prose.DEFAULTS_TAG in cell.metadata.get("tags", []), cell.source
    lesson, exercises = "\n\n".join(cell.source for cell in cells).split("## Exercises\n\n")
    paragraphs = re.split(r"\n\n(?!- )", lesson)
    for paragraph in paragraphs:
        if prose.find_changed_keys(paragraph, values, default_values):
            assert RULES_MENTION.search(paragraph), paragraph
    assert RULES_MENTION.search(exercises.splitlines()[0])


@pytest.mark.slow
@pytest.mark.weekly
@pytest.mark.parametrize(
    "name, preset",
    [
        (name, preset)
        for name, game in GAMES.items()
        for preset in rulebook.PRESETS[game]
        if preset != DEFAULTS[name]["rules"]
    ],
)
def test_notebook_runs_under_every_preset_of_its_game(name, preset):
    assert preset in outputs.find_parameter_notice(run_notebook(name, {"rules": preset}))


def test_parse_values_uses_type_of_default(monkeypatch):
    cases = {  # the default, the raw text and the expected value
        "rules": ("zilch", "1", "1"),
        "head_start": (1, "-8,000", -8000),
        "chance": (0.5, "1", 1.0),
        "exact": (False, "True", True),
        "turns": ([1, 2], "3,4", [3, 4]),
        "target": (None, "8,000", 8000),
    }
    defaults, raw_values, expected = (dict(zip(cases, column)) for column in zip(*cases.values()))
    monkeypatch.setattr(parameters, "read_defaults", lambda name: defaults)
    assert repr(parameters.parse_values("", raw_values)) == repr(expected)
