"""Keep patterns: the names by which a strategy card selects dice from a roll.

docs/cards.md calls a pattern a handful. Matching one against a roll gives a list of keeps, in order
of preference.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial

from hotdice.dice import FACES, Dice, contains
from hotdice.yahtzee._cards.conditions import OWN_BOX_OPEN, Conditions, Features


def _group_by_face(dice: Dice) -> list[Dice]:
    """Return the dice of each face, by descending count and then by descending face."""
    groups = [(face,) * count for face, count in Counter(dice).items()]
    return sorted(groups, key=lambda group: (len(group), group), reverse=True)


def _find_longest_run(dice: Dice) -> Dice:
    """Return the longest run of consecutive faces; of two, the higher."""
    runs = [tuple(range(first, last + 1)) for first in FACES for last in FACES[first - 1 :]]
    return max((run for run in runs if contains(dice, run)), key=lambda run: (len(run), run))


def _select_repeated_dice(dice: Dice) -> Dice:
    return tuple(face for face in dice if dice.count(face) > 1)


def _match_alike(dice_count: int, dice: Dice) -> list[Dice]:
    return [group for group in _group_by_face(dice) if len(group) == dice_count]


def _match_two_pairs(dice: Dice) -> list[Dice]:
    faces = sorted(set(_select_repeated_dice(dice)))
    return [tuple(sorted(2 * faces))] if len(faces) == 2 else []


def _match_full_house(dice: Dice) -> list[Dice]:
    return [dice] if list(map(len, _group_by_face(dice))) == [3, 2] else []


ALIKE_PATTERNS = ("single", "pair", "three alike", "four alike", "five alike")
TOP_OPEN_FACE = "top open face"
ONE_FACE_PATTERNS = (*ALIKE_PATTERNS, "one face", "top face", TOP_OPEN_FACE)
NAMED_PATTERNS: dict[str, Callable[[Dice], list[Dice]]] = {
    **{name: partial(_match_alike, count) for count, name in enumerate(ALIKE_PATTERNS, 1)},
    "one face": _group_by_face,
    "top face": lambda dice: _group_by_face(dice)[:1],
    TOP_OPEN_FACE: _group_by_face,
    "pairs": lambda dice: [_select_repeated_dice(dice)],
    "two pairs": _match_two_pairs,
    "full house": _match_full_house,
    "longest run": lambda dice: [_find_longest_run(dice)],
    "middle dice": lambda dice: [tuple(face for face in (2, 3, 4, 5) if face in dice)],
    "high dice": lambda dice: [tuple(face for face in dice if face >= 4)],
    "fives and sixes": lambda dice: [tuple(face for face in dice if face >= 5)],
    "all five": lambda dice: [dice],
    "nothing": lambda dice: [()],
}
# The patterns that match every roll. Any other fails on five distinct dice or on five alike.
UNIVERSAL_PATTERNS = [
    name for name, match in NAMED_PATTERNS.items() if match((1, 2, 3, 4, 5)) and match((1,) * 5)
]


@cache
def match_pattern(pattern: str, dice: Dice) -> list[tuple[Dice, Conditions]]:
    """Return each keep that `pattern` selects from `dice`, with the conditions that it implies.

    A pattern is a key of `NAMED_PATTERNS`, or a list of literal keeps.

    >>> match_pattern("pair", (3, 3, 4, 4, 6))
    [((4, 4), ()), ((3, 3), ())]
    >>> match_pattern("234 346", (3, 3, 4, 4, 6))
    [((3, 4, 6), ())]
    """
    if pattern not in NAMED_PATTERNS:
        literal_keeps = (tuple(sorted(map(int, digits))) for digits in pattern.split())
        return [(keep, ()) for keep in literal_keeps if contains(dice, keep)]
    keeps = NAMED_PATTERNS[pattern](dice)
    if pattern == TOP_OPEN_FACE:  # the fallback is the commonest face, open or not
        return [*((keep, (OWN_BOX_OPEN,)) for keep in keeps), (keeps[0], ())]
    return [(keep, ()) for keep in keeps]


@cache
def compute_keep_features(keep: Dice, dice: Dice, rerolls: int) -> Features:
    """Return the features of keeping `keep` from the roll `dice`, with `rerolls` left."""
    return {
        "alike": len(_group_by_face(dice)[0]),
        "run": len(_find_longest_run(dice)),
        "rerolls": rerolls,
        "face": max(keep, default=0),
        "count": len(keep),
    }
