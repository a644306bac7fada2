"""Parse and format the TOML of a Farkle card. docs/cards.md specifies the format."""

import json

from hotdice._common.errors import InputError, format_value, make_unknown_name_error
from hotdice._common.validation import validate_boolean, validate_integer
from hotdice.farkle._cards import fitting
from hotdice.farkle._cards.card import NEVER, CardStrategy, ThresholdRule
from hotdice.farkle.goals import GOALS
from hotdice.farkle.rules import FARKLES, MAX_POINTS, Rules
from hotdice.player.cards.card import Card, CardSource
from hotdice.player.cards.card_file import CardFile, format_made_for, load_card_file
from hotdice.player.cards.farkle_instructions import (
    CONDITION_TEMPLATES,
    build_instructions,
    get_conditions,
)

FITTED_TITLE = "A Farkle card to keep in your head"
MAX_RULES = 20
MAX_CONDITIONS = 3

_KEYS = ("bank", "bonus", "finish", "rule", "goal")
_FIT_HINT = 'With no card named, "hotdice farkle card" fits one to any rules.'


def load_card(source: CardSource | None, rules: Rules, rules_name: str) -> Card:
    """Return the card at `source`, or a card fitted to `rules` if `source` is None."""
    if source is None:
        source = format_card_toml(fitting.fit_card(rules), FITTED_TITLE, rules, "turn")
    return load_card_and_strategy(source, rules, rules_name)[0]


def load_card_and_strategy(
    source: CardSource, rules: Rules, rules_name: str
) -> tuple[Card, CardStrategy]:
    """Return the printable card at `source`, and its executable strategy."""
    file = load_card_file(source, "farkle", _KEYS, "bank = 300")
    _validate_dice_count(file, rules)
    strategy = _parse_strategy(file, rules.dice)
    notes = [f"{note} {_FIT_HINT}" for note in file.list_notes(rules)]
    if rules.minimum() > max(strategy.bank):
        notes.append(f"These rules let nobody bank less than {rules.minimum():,}.")
    card = Card(
        game="farkle",
        title=file.title,
        toml=file.text,
        rules=rules_name,
        notes=tuple(notes),
        _goal_text=_describe_goal(file),
        _instructions=build_instructions(strategy, rules),
    )
    return card, strategy


def format_card_toml(card: CardStrategy, title: str, rules: Rules, goal: str) -> str:
    """Return the TOML text of `card`, which was made for `rules` and `goal`."""

    def format_row(key: str, row: tuple[int, ...]) -> str:
        return f"{key} = {json.dumps(['never' if points == NEVER else points for points in row])}"

    lines = [
        'game = "farkle"',
        f"title = {json.dumps(title, ensure_ascii=False)}",
        format_made_for(rules),
        f'goal = "{goal}"',
        "",
        f"# Each list is for 1 to {len(card.bank)} dice left.",
        format_row("bonus", card.bonus),
        format_row("bank", card.bank),
        f"finish = {json.dumps(card.finish)}",
    ]
    for rule in card.rules:
        conditions = [f"{key} = {limit}" for key, limit in get_conditions(rule).items()]
        lines += ["", "[[rule]]", *conditions, format_row("bank", rule.bank)]
    return "\n".join(lines) + "\n"


def _describe_goal(file: CardFile) -> str:
    if "goal" not in file.data:
        return "any (the card names none)"
    name = str(file.data["goal"]).lower()
    if name not in GOALS:
        with file.locate_errors("goal"):
            raise make_unknown_name_error("goal", file.data["goal"], GOALS)
    return f"{name} ({GOALS[name].meaning})"


def _validate_dice_count(file: CardFile, rules: Rules) -> None:
    """Reject a card that is valid for its `made_for` rules but not for `rules.dice` dice.

    No line of such a card is wrong, so the error has no line number.
    """
    thresholds = file.data.get("bank")
    if not file.made_for or not isinstance(thresholds, list) or len(thresholds) == rules.dice:
        return
    card_rules = file.made_for.rules
    if isinstance(card_rules, Rules) and len(thresholds) == card_rules.dice:
        raise InputError(
            f"{file.name} is for the {card_rules.dice} dice of the rules {file.made_for.name}, and "
            f"these rules have {rules.dice}. {_FIT_HINT}"
        )


def _parse_strategy(file: CardFile, dice_count: int) -> CardStrategy:
    if "bank" not in file.data:
        raise InputError(
            f"{file.name}: the card never says when to bank; add a line like bank = 300"
        )
    with file.locate_errors("bank"):
        thresholds = _parse_row("bank", file.data["bank"], dice_count)
    with file.locate_errors("bonus"):
        bonuses = _parse_row("bonus", file.data.get("bonus", 0), dice_count)
    with file.locate_errors("finish"):
        finish = validate_boolean("finish", file.data.get("finish", False))
    tables = file.data.get("rule", [])
    with file.locate_errors("rule"):
        if not isinstance(tables, list):
            raise InputError("start each rule with a line [[rule]]")
        if len(tables) > MAX_RULES:
            raise InputError(f"a card has at most {MAX_RULES} rules, not {len(tables)}")
    rules = tuple(_parse_rule(file, table, index, dice_count) for index, table in enumerate(tables))
    return CardStrategy(thresholds, bonuses, finish, rules)


def _parse_row(key: str, value: object, dice_count: int) -> tuple[int, ...]:
    """Return the points for 1 to `dice_count` dice left. A scalar `value` is broadcast."""
    items = value if isinstance(value, list) else [value] * dice_count
    if len(items) != dice_count:
        raise InputError(
            f"these rules have {dice_count} dice, so {key} is one number, or a list of "
            f"{dice_count} for 1 to {dice_count} dice left; this one has {len(items)} "
            "(write 1000, not 1,000)"
        )
    row = []
    for item in items:
        if key == "bank" and str(item).lower() == "never":
            row.append(NEVER)
        else:
            row.append(validate_integer(key, item, 0, MAX_POINTS))
    return tuple(row)


def _parse_rule(file: CardFile, table: object, index: int, dice_count: int) -> ThresholdRule:
    fields = file.validate_table(table, ["bank", *CONDITION_TEMPLATES], "rule", index)
    with file.locate_errors("rule", index):
        if "bank" not in fields or not 1 <= len(fields) - 1 <= MAX_CONDITIONS:
            raise InputError(
                f"a rule has bank and 1 to {MAX_CONDITIONS} of {', '.join(CONDITION_TEMPLATES)}, "
                f"but this one has {format_value(list(fields))}"
            )
    with file.locate_errors("rule", index, "bank"):
        thresholds = _parse_row("bank", fields.pop("bank"), dice_count)
    conditions = {}
    for key, value in fields.items():
        maximum = FARKLES - 1 if key == "farkles" else MAX_POINTS
        with file.locate_errors("rule", index, key):
            conditions[key] = validate_integer(key, value, 1, maximum)
    return ThresholdRule(thresholds, **conditions)
