"""Common house rules that hotdice does not model, recognized by the keys that users try."""

import re

from hotdice._common.errors import InputError, quote_input

_WEIGHTED_DICE = {r"weight|loaded|bias|unfair": "weighted dice; every die is fair"}
# For each game: a regular expression for a key -> the description of the rule.
_DESCRIPTIONS = {
    "farkle": {
        r"piggy|high_?stakes?|amish|inherit|steal|carry_?over": (
            "piggybacking or high stakes, where a player takes over the dice and points of the last"
        ),
        r"toxic": "toxic twos, where four or more twos end the turn",
        r"add(ing|s)?_?(on|to)|extend|build_?on|earlier_?triple|progressive": (
            "adding to a triple from an earlier throw; dice score only if thrown together"
        ),
        r"welfare": "the rule that gives an overshot turn to the last player; see exact_finish",
        r"^teams?$|partner": "play in teams",
        r"joker_?di|wild|devil": "wild dice",
        **_WEIGHTED_DICE,
    },
    "yahtzee": {
        r"^(num(ber)?_?(of_)?|n_)?dice(_?count)?$|six_?dice|maxi": (
            "another number of dice, as in six-dice Maxi Yatzy; Yahtzee always has five"
        ),
        r"(^|_)(re)?rolls(_|$)|throws": "more, fewer or saved rolls; a turn always has three",
        r"triple_?yahtzee|columns": "a scorecard of several columns, as in Triple Yahtzee",
        r"forced_?(order|yatzy)|in_?order": "filling the boxes in a fixed order",
        **_WEIGHTED_DICE,
    },
}


def find_games(key: str) -> list[str]:
    """Return the games in which `key` names an unsupported rule."""
    return [game for game in _DESCRIPTIONS if _find_description(game, key)]


def validate_supported(game: str, key: str) -> None:
    """Raise if `key` names an unsupported rule, so that it is not reported as a misspelling."""
    description = _find_description(game, key)
    if description:
        raise InputError(f"{quote_input(key)} is a rule that hotdice does not model: {description}")


def _find_description(game: str, key: str) -> str | None:
    normalized_key = re.sub(r"[ -]", "_", key[:100].lower())
    for pattern, description in _DESCRIPTIONS[game].items():
        if re.search(pattern, normalized_key):
            return description
    return None
