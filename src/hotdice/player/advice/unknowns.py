"""Position keywords that the user omitted, and the phrases that name them in messages."""

from collections.abc import Iterable, Sequence
from itertools import groupby

# For each omitted keyword that can change the answer, its domain: the values that it can have.
type Domains = dict[str, Sequence[int]]

_DESCRIPTIONS = {
    "held": "the points set aside earlier in this turn",
    "score": "your score",
    "turns": "the number of turns left",
    "target": "the score to reach",
    "on_board": "whether you are on the board",
    "upper": "your upper total",
    "yahtzee": "what your Yahtzee box holds",
    "opponent": "the opponent's score",
    "opponent_on_board": "whether the opponent is on the board",
    "opponent_open": "the opponent's open boxes",
    "opponent_upper": "the opponent's upper total",
    "opponent_yahtzee": "what the opponent's Yahtzee box holds",
}


def join_phrases(phrases: Iterable[str], conjunction: str = "and") -> str:
    """Join one or more `phrases` as in a sentence.

    >>> join_phrases("abc")
    'a, b and c'
    """
    *others, last = phrases
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def describe_keywords(keywords: Iterable[str]) -> str:
    return join_phrases(_DESCRIPTIONS[keyword] for keyword in keywords)


def format_option(keyword: str) -> str:
    """Return the command-line option for `keyword`."""
    return "--" + keyword.replace("_", "-")


def format_options(keywords: Iterable[str]) -> str:
    """Return the command-line options that supply `keywords`.

    >>> format_options(["score", "on_board"])
    '--score and --on-board or --off-board'
    """
    return join_phrases(
        f"{option} or {option.replace('-on-', '-off-')}" if option.endswith("on-board") else option
        for option in map(format_option, keywords)
    )


def format_request(keywords: Sequence[str]) -> str:
    """Return the error message that asks for the missing `keywords`."""
    return f"the answer depends on {describe_keywords(keywords)}; add {format_options(keywords)}"


def format_condition(keyword: str, values: Sequence[int], domain: Sequence[int]) -> str:
    """Return the clause that `keyword` has one of `values`, a proper subset of `domain`.

    >>> format_condition("upper", [0, 6, 18, 24], domain=[0, 6, 12, 18, 24])
    'your upper total is 0 to 6, or 18 or more'
    """
    if keyword == "upper":
        return f"your upper total is {_format_ranges(values, domain)}"
    if keyword == "yahtzee":
        return f"your Yahtzee box holds {values[0]}"
    subject = "you are" if keyword == "on_board" else "the opponent is"
    return f"{subject} on the board" if values[0] else f"{subject} not yet on the board"


def _format_ranges(values: Sequence[int], domain: Sequence[int]) -> str:
    """Format `values` as runs of consecutive elements of the sorted `domain`."""
    runs = [list(run) for is_member, run in groupby(domain, key=values.__contains__) if is_member]
    phrases = []
    for run in runs:
        if len(run) == 1:
            phrases.append(str(run[0]))
        elif run[-1] == domain[-1]:
            phrases.append(f"{run[0]} or more")
        else:
            phrases.append(f"{run[0]} to {run[-1]}")
    if len(phrases) > 1:
        phrases[-1] = f"or {phrases[-1]}"
    return ", ".join(phrases)
