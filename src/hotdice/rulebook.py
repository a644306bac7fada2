"""Loading and formatting of rule sets. A preset, JSON, a file or a `Rules` loads as a `Book`.

>>> book = load("boxed", "farkle", straight=1000)
>>> book.name, book.base, book.rules.straight
('classic with straight = 1000', 'classic', 1000)
"""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from typing import Any, Literal, NamedTuple, overload
lazy import json
lazy from difflib import get_close_matches

from hotdice._common import files, parsing, toml_parsing, unsupported_rules
from hotdice._common.errors import InputError, format_value, make_unknown_name_error, quote_input
from hotdice._common.rendering import escape_control_characters
from hotdice.farkle import rules as farkle
from hotdice.yahtzee import rules as yahtzee
lazy from hotdice.farkle._limits import validate_finite_turns

__all__ = [
    "DEFAULTS",
    "MAKERS",
    "PRESETS",
    "SUMMARIES",
    "AnyRules",
    "Book",
    "RuleValue",
    "changed",
    "format_rule_value",
    "in_words",
    "is_inline",
    "load",
    "load_with_implicit_base",
    "parse_inline",
    "parse_table",
    "preset",
    "select_active_rules",
    "settings",
    "template",
]

AnyRules = farkle.Rules | yahtzee.Rules
"""A rule set of either game."""
type RulesSource = files.FilePath | AnyRules | None
type RuleValue = int | str | tuple[int, ...] | tuple[str, ...]
"""The value of one rule."""

PRESETS: dict[str, Mapping[str, AnyRules]] = {"farkle": farkle.PRESETS, "yahtzee": yahtzee.PRESETS}
"""The named rule sets, by game and then by name."""
DEFAULTS = {"farkle": "classic", "yahtzee": "forced-joker"}
"""The default preset of each game: its retail edition. The name `boxed` is an alias of it."""
SUMMARIES = {
    "facebook": "300 to bank; the third farkle in a row costs 500",
    "zilch": "Dice beyond a triple double it; six dice always score",
    "minimal": "Ones, fives and triples only; no minimum or penalty",
    "classic": "500 to get on the board; the opponent has a last turn",
    "free-joker": "A further Yahtzee may go in any open box",
    "forced-joker": "A further Yahtzee must go in its upper box if open",
    "plain": "No joker and no extra bonus",
    "yatzy": "Scandinavian Yatzy, with fifteen boxes",
    "yacht": "Twelve boxes and no joker",
    "kniffel": "A further Kniffel earns 50 and any open box's maximum",
}
"""A one-line description of each preset."""
MAKERS = {
    "classic": "PlayMonster",
    "forced-joker": "Hasbro",
    "yacht": "Nintendo",
    "kniffel": "Schmidt",
}
"""The manufacturer of the edition that a preset models."""

_MAX_KEY_COUNT = 100  # in a rules file
_IMPLICIT_BASES = {"farkle": "facebook", "yahtzee": "forced-joker"}  # of a file with no `base`
_SIX_DICE_KEYS = (
    "straight",
    "three_pairs",
    "four_and_pair",
    "two_triples",
    "scoreless_six",
    "six_alike",
)
_KEYS_BY_GAME = {
    "farkle": [field.name for field in fields(farkle.Rules)],
    "yahtzee": [field.name for field in fields(yahtzee.Rules)],
}


class Book[Rules: AnyRules](NamedTuple):
    """A rule set with its display `name` and its `base` preset.

    `is_default` is true if the caller specified no rules.
    """

    game: str
    name: str
    base: str
    rules: Rules
    is_default: bool = False


@overload
def load(
    source: RulesSource, game: Literal["farkle"], /, **changes: object
) -> Book[farkle.Rules]: ...
@overload
def load(
    source: RulesSource, game: Literal["yahtzee"], /, **changes: object
) -> Book[yahtzee.Rules]: ...
@overload
def load(source: RulesSource, game: str | None = None, /, **changes: object) -> Book[AnyRules]: ...
def load(source: RulesSource, game: str | None = None, /, **changes: object) -> Book[Any]:
    """Load a preset, inline JSON, a rules file or a `Rules`, and apply `changes`.

    If `game` is None, it is inferred from `source`. If `source` is None, the game's default loads.
    """
    return _load_source(source, game, changes, allow_ambiguous_base=False)


def load_with_implicit_base(source: RulesSource) -> Book[AnyRules]:
    """Like `load`, but a Farkle rules file with no `base` starts from `facebook`.

    `template` of the result is an equivalent file that states its `base`.
    """
    return _load_source(source, None, {}, allow_ambiguous_base=True)


def _load_source(
    source: RulesSource, game: str | None, changes: dict[str, object], allow_ambiguous_base: bool
) -> Book[AnyRules]:
    differences: dict[str, object] = {}
    if source is None:
        book = preset("boxed", game)._replace(is_default=True)
    elif isinstance(source, AnyRules):
        book, differences = _find_nearest_preset(source, game)
    elif isinstance(source, str) and is_inline(source):
        book = parse_inline(source, game)
        preset(book.base, game)  # raises for a preset of the other game
        _validate_six_dice_scores(book, _KEYS_BY_GAME[book.game])
    elif isinstance(source, str) and _is_preset_name(source):
        book = preset(source, game)
    elif isinstance(source, str | os.PathLike):
        book = _load_file(source, game, allow_ambiguous_base)
    else:
        raise InputError(f"rules are a preset, a file or a Rules, not {format_value(source)}")
    book = changed(book, differences | changes)
    _validate_six_dice_scores(book, changes)
    return book


def changed(book: Book[AnyRules], changes: Mapping[str, object]) -> Book[AnyRules]:
    """Return `book` with `changes` applied to its rules and appended to its name."""
    if not changes:
        return book
    book = _apply_changes(book, changes)
    assignments = (f"{key} = {_format_toml_value(getattr(book.rules, key))}" for key in changes)
    return book._replace(name=f"{book.name} with {', '.join(assignments)}")


def preset(typed: object, game: str | None = None) -> Book[AnyRules]:
    """Return the preset whose name is `typed`. Unlike `load`, this never reads a file."""
    if not isinstance(game, str | None):
        raise make_unknown_name_error("game", game, PRESETS)
    name = _normalize_name(typed) if isinstance(typed, str) else ""
    if name == "boxed":
        if game is None:
            choices = " or ".join(f"{name} for {game.title()}" for game, name in DEFAULTS.items())
            raise InputError(f"boxed does not tell the game; say {choices}")
        name = DEFAULTS[game]
    for preset_game, presets in PRESETS.items():
        if name in presets:
            if game not in (None, preset_game):
                raise InputError(
                    f"{name} is a preset of {preset_game.title()}, not of {str(game).title()}"
                )
            return Book(preset_game, name, name, presets[name])
    for candidate_game in [game] if game else PRESETS:
        unsupported_rules.validate_supported(candidate_game, name)
    raise make_unknown_name_error("preset", typed, PRESETS[game] if game else SUMMARIES)


def is_inline(source: str) -> bool:
    """Return whether `load` reads `source` with `parse_inline`. An existing file has precedence."""
    return bool(re.match(r"[^./\\{]*\{", source)) and not os.path.lexists(source)


def parse_inline(text: str, default_game: str | None = None) -> Book[AnyRules]:
    """Parse a preset with optional JSON overrides, for `@rules` and `--rules`. No file is read.

    `default_game` only resolves the name `boxed`, so the result can be of the other game.

    >>> parse_inline('zilch {"target": 5000}') == parse_inline('{"base": "zilch", "target": 5000}')
    True
    """
    name, table = parsing.parse_named_object(text.strip())
    if name and "base" in table:
        raise InputError(f'the base is given twice: as {quote_input(name)} and under "base"')
    base = name or table.get("base")
    if not isinstance(base, str) or re.search(r"[./\\]", base):
        examples = (f'{{"base": "{name}"}}' for name in _list_likely_bases(default_game))
        raise InputError(f"a rule set needs a preset as its base, as in {' or '.join(examples)}")
    game = default_game if _normalize_name(base) == "boxed" else None
    return parse_table(table | {"base": base}, game)


def parse_table(table: Mapping[str, object], game: str | None = None) -> Book[AnyRules]:
    """Return the preset `table["base"]`, with every other key of `table` as a change."""
    if "base" not in table:
        examples = (f'base = "{name}"' for name in _list_likely_bases(game))
        raise InputError(f"a rule set needs a preset as its base, as in {' or '.join(examples)}")
    changes = dict(table)
    return changed(preset(changes.pop("base"), game), changes)


def _list_likely_bases(game: str | None) -> list[str]:
    """Return the presets that a rule set with no `base` can mean. The default preset is first."""
    names = [DEFAULTS[game], _IMPLICIT_BASES[game]] if game else DEFAULTS.values()
    return list(dict.fromkeys(names))


def _normalize_name(raw_name: str) -> str:
    return re.sub("[ _]", "-", raw_name.strip().lower())


def _is_preset_name(source: str) -> bool:
    """Return whether `source` is a preset's name, possibly misspelled, rather than a path."""
    if _normalize_name(source) not in (*SUMMARIES, "boxed"):
        return not os.path.lexists(source) and not re.search(r"[./\\]", source)
    if os.path.isfile(source):
        raise InputError(
            f"{source} is both a preset and a file in this folder; write ./{source} for the file, "
            "or rename the file to use the preset"
        )
    return True


def _find_nearest_preset(
    rules: AnyRules, game: str | None
) -> tuple[Book[AnyRules], dict[str, object]]:
    """Return the preset that differs from `rules` in the fewest keys, and those differences."""
    actual_game = "farkle" if isinstance(rules, farkle.Rules) else "yahtzee"
    if game not in (None, actual_game):
        raise InputError(f"these are rules of {actual_game.title()}, not of {str(game).title()}")
    values = {key: getattr(rules, key) for key in _KEYS_BY_GAME[actual_game]}
    differences_by_preset = {
        name: {key: value for key, value in values.items() if value != getattr(base, key)}
        for name, base in PRESETS[actual_game].items()
    }
    nearest_name = min(differences_by_preset, key=lambda name: len(differences_by_preset[name]))
    differences = differences_by_preset[nearest_name]
    # The joker rule of `Rules()` is not the default preset's, so the name states it explicitly.
    if differences and "joker" in differences_by_preset[DEFAULTS[actual_game]]:
        differences["joker"] = values["joker"]
    return preset(nearest_name, game), differences


def _is_inapplicable_score(rules: AnyRules, key: str) -> bool:
    """Return whether `key` scores six dice in a game that has only five."""
    return isinstance(rules, farkle.Rules) and rules.dice < farkle.DICE and key in _SIX_DICE_KEYS


def _validate_six_dice_scores(book: Book[AnyRules], keys: Collection[str]) -> None:
    """Raise if one of `keys` sets a six-dice score in a five-dice game: another key was meant."""
    for key in keys:
        value, base_value = getattr(book.rules, key), getattr(PRESETS[book.game][book.base], key)
        if value and value != base_value and _is_inapplicable_score(book.rules, key):
            raise InputError(
                f"{key} takes six dice, so it cannot score with dice = 5; five dice can score "
                "low_straight, high_straight, full_house and five_alike"
            )


def _validate_key(game: str, key: str) -> None:
    if key in _KEYS_BY_GAME[game]:
        return
    unsupported_rules.validate_supported(game, key)
    for other_game, other_keys in _KEYS_BY_GAME.items():
        if key in other_keys:
            raise InputError(f"{key} is a rule of {other_game.title()}, not of {game.title()}")
    raise make_unknown_name_error("key", key, ["base", *_KEYS_BY_GAME[game]])


def _apply_changes(book: Book[AnyRules], changes: Mapping[str, object]) -> Book[AnyRules]:
    """Validate `changes` and apply them to the rules of `book`. Its name is unchanged."""
    for key in changes:
        _validate_key(book.game, key)
    boxes = changes.get("boxes")
    if isinstance(boxes, list | tuple):
        changes = {**changes, "boxes": [*map(parsing.parse_box, boxes)]}
    rules = replace(book.rules, **changes)  # type: ignore[arg-type]  # `Rules` validates each value
    if isinstance(rules, farkle.Rules):
        validate_finite_turns(rules)
    return book._replace(rules=rules)


def _load_file(
    file: files.FilePath, game: str | None, allow_ambiguous_base: bool
) -> Book[AnyRules]:
    """Load a TOML rules file. An error names the line of the key that causes it."""
    name, text = parsing.format_path(file), parsing.read_text(file)
    hint = 'write each rule once, as in straight = 1500 or base = "zilch"'
    changes: dict[str, object] = toml_parsing.parse_toml(text, name, hint, _MAX_KEY_COUNT)
    if not changes:
        raise InputError(f'{name}: the file sets no rule; start it with a line like base = "zilch"')
    if changes.get("base", "boxed") == "boxed" and not game:
        game = _infer_game(changes)
    if "base" not in changes and game == "farkle" and not allow_ambiguous_base:
        with parsing.locate_errors(name):
            _validate_base_is_irrelevant(changes)
    base = changes.pop("base") if "base" in changes else _IMPLICIT_BASES[str(game)]
    with parsing.locate_errors(name, toml_parsing.find_key_line(text, "base")):
        book = preset(base, game)
    try:
        book = _apply_changes(book, changes)
    except InputError as error:
        key = _find_failing_key(book, changes, error)
        line_number = None if key is None else toml_parsing.find_key_line(text, key) or 1
        with parsing.locate_errors(name, line_number):
            raise
    for key in changes:
        with parsing.locate_errors(name, toml_parsing.find_key_line(text, key)):
            _validate_six_dice_scores(book, [key])
    file_name = escape_control_characters(files.parse_path(file).name)
    return book._replace(name=f"{file_name} (from {book.base})")


def _validate_base_is_irrelevant(changes: Mapping[str, object]) -> None:
    """Raise if the Farkle `changes` omit a key in which the two likely bases differ.

    If `changes` are invalid under both, nothing is raised, so the caller reports the invalid key.
    """
    boxed, implicit = map(preset, _list_likely_bases("farkle"))
    ambiguous_keys = [
        key
        for key in _KEYS_BY_GAME["farkle"]
        if key not in changes and getattr(boxed.rules, key) != getattr(implicit.rules, key)
    ]
    if ambiguous_keys and (_is_valid(boxed, changes) or _is_valid(implicit, changes)):
        raise InputError(
            f'the file names no base; add the line base = "{boxed.base}" for the boxed game, or '
            f'base = "{implicit.base}" to keep its meaning in hotdice 0.3 and earlier. They differ '
            f"in {', '.join(ambiguous_keys)}, which the file omits"
        )


def _is_valid(book: Book[AnyRules], changes: Mapping[str, object]) -> bool:
    try:
        _validate_six_dice_scores(_apply_changes(book, changes), changes)
    except InputError:
        return False
    return True


def _find_failing_key(
    book: Book[AnyRules], changes: Mapping[str, object], error: InputError
) -> str | None:
    """Return the first key of `changes` that raises the same `error` on its own, or None."""
    for key, value in changes.items():
        try:
            _apply_changes(book, {key: value})
        except InputError as key_error:
            if key_error.args == error.args:
                return key
    return None


def _infer_game(keys: Collection[str]) -> str:
    """Return the game of the first of `keys` that approximately matches a rule of one game only.

    `dice` and `full_house` are ambiguous, so they decide only if no other key does.
    """
    game_by_ambiguous_key = {"dice": "farkle", "full_house": "yahtzee"}
    game_by_key = {key: game for game, game_keys in _KEYS_BY_GAME.items() for key in game_keys}
    matched_keys = []
    for key in keys:
        unsupported_in = unsupported_rules.find_games(key)
        if key not in game_by_key and len(unsupported_in) == 1:
            return unsupported_in[0]
        matched_keys += get_close_matches(key[:100].lower(), game_by_key, n=1)
        if matched_keys and matched_keys[-1] not in game_by_ambiguous_key:
            return game_by_key[matched_keys[-1]]
    games = (game for key, game in game_by_ambiguous_key.items() if key in matched_keys)
    return next(games, "farkle")


def settings(book: Book[AnyRules]) -> list[tuple[str, RuleValue, str]]:
    """Return the key, value and description of each rule."""
    return [
        (field.name, getattr(book.rules, field.name), field.metadata["help"])
        for field in fields(book.rules)
    ]


def select_active_rules(rules: AnyRules) -> dict[str, RuleValue]:
    """Return the value of each rule by key, omitting those that are off or cannot apply.

    >>> "straight" in select_active_rules(load("facebook", dice=5).rules)
    False
    """
    values = {field.name: getattr(rules, field.name) for field in fields(rules)}
    if isinstance(rules, farkle.Rules) and rules.four_or_more != "flat":
        del values["flat_values"]
    return {
        key: value
        for key, value in values.items()
        if value and not _is_inapplicable_score(rules, key)
    }


def format_rule_value(
    value: RuleValue, *, group_digits: bool = False, booleans: tuple[str, str] = ("no", "yes")
) -> str:
    """Format the value of a rule for display. `booleans` holds the texts for false and true.

    >>> format_rule_value((100, 50)), format_rule_value(True)
    ('100, 50', 'yes')
    >>> format_rule_value(1500, group_digits=True)
    '1,500'
    """
    match value:
        case bool():
            return booleans[value]
        case int() if group_digits:
            return f"{value:,}"
        case tuple():
            return ", ".join(map(str, value))
    return str(value)


def in_words(book: Book[farkle.Rules]) -> dict[str, str]:
    """Return the active rules for display, as a mapping from label to formatted value."""
    return {
        key.replace("_", " ").capitalize(): format_rule_value(value)
        for key, value in select_active_rules(book.rules).items()
    }


def _format_toml_value(value: object) -> str:
    """Format the value of a rule as TOML, whose syntax for these types is that of JSON."""
    return json.dumps(value, default=str)


def template(book: Book[AnyRules]) -> str:
    """Return the text of a rules file that sets every rule, with its description as a comment."""
    lines = [
        f"# House rules for {book.game.title()}. Change what differs; the rest may be deleted.",
        f"# Use them with: hotdice {book.game} solve --rules THIS-FILE",
        f'base = "{book.base}"',
    ]
    for key, value, description in settings(book):
        lines += ["", f"# {description}", f"{key} = {_format_toml_value(value)}"]
    return "\n".join(lines)
