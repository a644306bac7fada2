"""The output of `hotdice rules`: the list of presets, or one rule set as a rules file."""

from hotdice import rulebook
from hotdice._common.rendering import TextTable
from hotdice.farkle.rules import PRESETS as FARKLE_PRESETS
from hotdice.farkle.rules import Rules, legal_keeps
from hotdice.player.cli import streams

# A throw for each row of the table that compares the Farkle presets.
_SAMPLE_THROWS = {
    "Three 1s": "111",
    "Three 2s": "222",
    "Four 2s": "2222",
    "Five 2s": "22222",
    "Six 2s": "222222",
    "Straight": "123456",
    "Three pairs": "223344",
    "Four 2s and a pair": "222233",
    "Three 2s and three 3s": "222333",
    "Six dice with no other score": "223446",
}


def print_presets(as_json: bool) -> None:
    """Print the summary of every preset, and a comparison of the Farkle presets' scores."""
    if as_json:
        records = [
            _build_preset_record(game, name)
            for game, names in rulebook.PRESETS.items()
            for name in names
        ]
        streams.print_json({"kind": "exact", "presets": records})
        return
    defaults = " and ".join(rulebook.DEFAULTS.values())
    streams.print_text(
        [
            *map(_build_summary_table, rulebook.PRESETS),
            f"The defaults, {defaults}, are the games in the shops; the name boxed stands for "
            "either. To make your own rules:\nhotdice rules classic > house.toml",
            _build_score_table(),
        ]
    )


def print_rules(source: str, as_json: bool) -> None:
    """Print the preset or rules file `source` with every key set, `base` included."""
    book = rulebook.load_with_implicit_base(source)
    if as_json:
        values = {key: value for key, value, _ in rulebook.settings(book)}
        streams.print_json({"game": book.game, "rules": book.name, "kind": "exact", "keys": values})
    else:
        print(rulebook.template(book))


def _build_preset_record(game: str, name: str) -> dict[str, object]:
    record = {
        "game": game,
        "name": name,
        "summary": rulebook.SUMMARIES[name],
        "maker": rulebook.MAKERS.get(name),
        "boxed": name == rulebook.DEFAULTS[game],
    }
    return {key: value for key, value in record.items() if value is not None}


def _build_summary_table(game: str) -> TextTable:
    rows = [
        (name, rulebook.MAKERS.get(name, ""), rulebook.SUMMARIES[name])
        for name in rulebook.PRESETS[game]
    ]
    return TextTable((game.title(), "Maker", "In short"), "<<<", rows)


def _build_score_table() -> TextTable:
    """Return a table with one column of scores for each Farkle preset."""
    columns = [_build_score_column(rules) for rules in FARKLE_PRESETS.values()]
    rows = [(label, *(column[label] for column in columns)) for label in columns[0]]
    return TextTable(("Farkle's scores", *FARKLE_PRESETS), "<" + ">" * len(columns), rows)


def _build_score_column(rules: Rules) -> dict[str, str]:
    """Return, by label, the maximum score of each sample throw, the minimums and the penalty."""
    points_by_label = {
        label: max(legal_keeps(rules, tuple(map(int, dice))).values(), default=0)
        for label, dice in _SAMPLE_THROWS.items()
    }
    points_by_label["Least first bank"] = rules.minimum(on_board=False)
    points_by_label["Least later bank"] = rules.minimum(on_board=True)
    points_by_label["Third farkle in a row"] = -rules.penalty
    return {
        label: rulebook.format_rule_value(points, group_digits=True)
        for label, points in points_by_label.items()
    }
