"""Throws as multisets: sorted tuples of faces, each weighted by its number of orderings.

Two dice can fall in 36 ways. Ignoring their order leaves 21 throws, and 1 with 2 counts twice:

>>> len(throws(2)), throws(2)[1, 2], sum(throws(2).values())
(21, 2, 36)
>>> [spell(keep) for keep in keeps((1, 1, 5))]
['', '1', '5', '11', '15', '115']
"""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import factorial, prod

__all__ = ["FACES", "Dice", "contains", "keeps", "orderings", "spell", "throws"]

Dice = tuple[int, ...]
"""A multiset of dice, as a sorted tuple of their faces."""

FACES = (1, 2, 3, 4, 5, 6)
"""The faces of a die."""


def orderings(dice: Dice) -> int:
    """Return the multinomial coefficient of `dice`: how many ordered throws show these faces."""
    return factorial(len(dice)) // prod(map(factorial, Counter(dice).values()))


@cache
def throws(count: int) -> dict[Dice, int]:
    """Return each throw of `count` dice with its number of orderings. These sum to 6^count."""
    return {dice: orderings(dice) for dice in combinations_with_replacement(FACES, count)}


def keeps(dice: Dice) -> list[Dice]:
    """Return the distinct sub-multisets of `dice` by increasing size, from none to all of them."""
    faces = sorted(dice)
    return [keep for size in range(len(dice) + 1) for keep in sorted({*combinations(faces, size)})]


def contains(dice: Dice, keep: Dice) -> bool:
    """Return whether `keep` is a sub-multiset of `dice`."""
    return Counter(keep) <= Counter(dice)


def spell(dice: Dice) -> str:
    """Format `dice` as a string of digits: (1, 1, 3) gives "113"."""
    return "".join(map(str, dice))
