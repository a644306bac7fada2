"""House rules and their base preset, for a notebook that accepts the rules of either game."""

from hotdice import Farkle, Yahtzee, rulebook


def games(rules: str) -> tuple[Farkle, Farkle] | tuple[Yahtzee, Yahtzee]:
    """Return the game under `rules`, a preset or a rules file, and under its base preset."""
    book = rulebook.load(rules)
    if book.game == "farkle":
        return Farkle(rules), Farkle(book.base)
    return Yahtzee(rules), Yahtzee(book.base)


def settings(game: Farkle | Yahtzee) -> dict[str, tuple[str, str]]:
    """Return the description and the formatted value of each rule, by key."""
    return {
        key: (description, rulebook.format_rule_value(value, booleans=("false", "true")))
        for key, value, description in rulebook.settings(rulebook.load(game.rules))
    }
