"""Parse the TOML of a Yahtzee card into rules and tables. docs/cards.md specifies the format."""

from collections.abc import Mapping
from dataclasses import dataclass

from hotdice._common.errors import InputError, format_value
from hotdice._common.validation import validate_integer
from hotdice.player.cards.card import Card, CardSource
from hotdice.player.cards.card_file import CardFile, load_card_file
from hotdice.player.cards.yahtzee_instructions import build_instructions
from hotdice.player.cards.yahtzee_syntax import parse_action, parse_conditions, validate_conditions
from hotdice.yahtzee import solve
from hotdice.yahtzee._cards.card import CardRule, CardStrategy, CardTable, Length, matches_box
from hotdice.yahtzee._cards.conditions import Conditions
from hotdice.yahtzee._cards.patterns import TOP_OPEN_FACE
from hotdice.yahtzee.goals import GOALS
from hotdice.yahtzee.rules import Rules, box_name
lazy from hotdice.yahtzee._evaluation.constrained_policy import compute_constrained_value

MAX_CELL_VALUE = 1000  # in absolute value
MAX_LIST_LENGTH = 200  # the rules or tables under one key

_EXAMPLE = 'keep = [{ dice = "top face" }]'
_KEYS = ("keep", "keep_table", "box", "par", "upper_weight", "box_table")

type _KeyPath = tuple[str | int, ...]  # the keys and list indices that lead to a TOML value


@dataclass(frozen=True, repr=False)
class CardWithLength(Card):
    """A Yahtzee card, with its description `length`."""

    length: Length


def load_card(source: CardSource | None, rules: Rules, rules_name: str) -> CardWithLength:
    """Return the card at `source`, or the default card if `source` is None."""
    return load_card_and_strategy("page" if source is None else source, rules, rules_name)[0]


def load_card_and_strategy(
    source: CardSource, rules: Rules, rules_name: str
) -> tuple[CardWithLength, CardStrategy]:
    """Return the printable card at `source`, and its executable strategy."""
    file = _load_file(source)
    strategy = _parse_strategy(file)
    _validate_pars(file, strategy, rules)
    card = CardWithLength(
        game="yahtzee",
        title=file.title,
        toml=file.text,
        rules=rules_name,
        notes=file.list_notes(rules),
        _goal_text=f"average ({GOALS['average'].meaning})",
        _instructions=build_instructions(strategy),
        length=strategy.length,
    )
    return card, strategy


def load_strategy(source: CardSource) -> CardStrategy:
    """Return the executable strategy at `source`, without validating it against a scorecard."""
    return _parse_strategy(_load_file(source))


def compute_advice_cost(source: CardSource, rules: Rules) -> float:
    """Return the expected points that optimal play loses if the card's rules constrain it."""
    advice = load_strategy(source)
    if advice != CardStrategy(keep_rules=advice.keep_rules, box_rules=advice.box_rules):
        raise InputError("advice has only keep and box rules; evaluate scores a card with numbers")
    return max(solve.value(rules) - compute_constrained_value(advice, rules), 0.0)


def _load_file(source: CardSource) -> CardFile:
    return load_card_file(source, "yahtzee", _KEYS, _EXAMPLE)


def _validate_pars(file: CardFile, strategy: CardStrategy, rules: Rules) -> None:
    """Reject a card that has pars, but none for some box of `rules`."""
    actions = [action for action, _ in strategy.par_table.rows]
    missing_boxes = [
        box for box in rules.boxes if not any(matches_box(action, box) for action in actions)
    ]
    if not actions or not missing_boxes:
        return
    made_for = file.made_for
    if (
        made_for
        and isinstance(made_for.rules, Rules)
        and set(missing_boxes).isdisjoint(made_for.rules.boxes)
    ):
        raise InputError(
            f"the card {file.title!r} is for the rules {made_for.name}, whose scorecard has no "
            f"{' or '.join(map(box_name, missing_boxes))}. Under these rules, use advise for each "
            "move, or write a card of your own"
        )
    raise InputError(
        f"the card has no par for {', '.join(missing_boxes)}, which these rules have; "
        "add a line under [par] for each"
    )


def _parse_strategy(file: CardFile) -> CardStrategy:
    return CardStrategy(
        keep_rules=_parse_rules(file, "keep"),
        keep_tables=_parse_tables(file, "keep_table"),
        box_rules=_parse_rules(file, "box"),
        par_table=_parse_table(file, ("par",), file.data.get("par", {})),
        upper_weight=_parse_upper_weight(file),
        box_tables=_parse_tables(file, "box_table"),
    )


def _list_toml_tables(file: CardFile, key: str) -> list[tuple[_KeyPath, object]]:
    """Return (key path, value) for each item under `key`, which holds one TOML table or a list."""
    value = file.data.get(key, [])
    if isinstance(value, Mapping):
        return [((key,), value)]
    if not isinstance(value, list) or len(value) > MAX_LIST_LENGTH:
        with file.locate_errors(key):
            raise InputError(
                f"{key} must be a list of at most {MAX_LIST_LENGTH} tables, as in {_EXAMPLE}"
            )
    return [((key, index), item) for index, item in enumerate(value)]


def _parse_rules(file: CardFile, key: str) -> tuple[CardRule, ...]:
    for_keeps = key == "keep"
    action_keys = ["dice"] if for_keeps else ["score", "avoid"]
    rules: list[CardRule] = []
    for key_path, value in _list_toml_tables(file, key):
        fields = file.validate_table(value, ["if", *action_keys], *key_path)
        with file.locate_errors(*key_path):
            raw_actions = [fields[name] for name in action_keys if name in fields]
            if len(raw_actions) != 1:
                raise InputError(f"a {key} rule needs one action: {' or '.join(action_keys)}")
            if rules and rules[-1].is_catch_all:
                raise InputError("this rule is never reached: the one before it always applies")
            action = parse_action(raw_actions[0], for_keeps)
            conditions = parse_conditions(fields.get("if", []), for_keeps)
            validate_conditions(action, conditions, for_keeps)
        rules.append(CardRule(action, conditions, avoid="avoid" in fields))
    return tuple(rules)


def _parse_tables(file: CardFile, key: str) -> tuple[CardTable, ...]:
    return tuple(_parse_table(file, *item) for item in _list_toml_tables(file, key))


def _parse_table(file: CardFile, key_path: _KeyPath, value: object) -> CardTable:
    for_keeps = key_path[0] == "keep_table"
    if not isinstance(value, Mapping):
        with file.locate_errors(*key_path):
            raise InputError(
                f"expected a table of rows, such as chance = 22, not {format_value(value)}"
            )
    fields = dict(value)
    with file.locate_errors(*key_path, "if"):
        conditions = parse_conditions(fields.pop("if", []), for_keeps)
    with file.locate_errors(*key_path, "columns"):
        columns = _parse_columns(fields.pop("columns", ["always"]), for_keeps)
    rows: dict[str, tuple[int, ...]] = {}
    for key, raw_cells in fields.items():
        with file.locate_errors(*key_path, key):
            action = parse_action(key, for_keeps)
            if action in rows:
                raise InputError(f"this table lists {action} twice")
            if action == TOP_OPEN_FACE:
                raise InputError(f"{action!r} is for rules; in a table use 'own box open'")
            rows[action] = _parse_cells(key, raw_cells, len(columns))
            for column, cell in zip(columns, rows[action]):
                if cell:
                    validate_conditions(action, conditions + column, for_keeps)
    return CardTable(columns, tuple(rows.items()), conditions)


def _parse_columns(value: object, for_keeps: bool) -> tuple[Conditions, ...]:
    if not isinstance(value, list) or not value:
        raise InputError(f"columns must be a list of conditions, not {format_value(value)}")
    return tuple(parse_conditions(column, for_keeps) for column in value)


def _parse_cells(key: str, value: object, column_count: int) -> tuple[int, ...]:
    cells = value if isinstance(value, list) else [value]
    if len(cells) != column_count:
        raise InputError(
            f"{key} needs one number for each column: {column_count}, not {len(cells)}"
        )
    name = f"a number of {key}"
    return tuple(validate_integer(name, cell, -MAX_CELL_VALUE, MAX_CELL_VALUE) for cell in cells)


def _parse_upper_weight(file: CardFile) -> float:
    weight = file.data.get("upper_weight", 1)
    with file.locate_errors("upper_weight"):
        if isinstance(weight, bool) or not isinstance(weight, int | float) or not 0 < weight <= 100:
            raise InputError(
                f"upper_weight must be above 0 and at most 100, not {format_value(weight)}"
            )
        if round(weight, 2) != weight:
            raise InputError(f"upper_weight may have two decimals at most, not {weight}")
    return weight
