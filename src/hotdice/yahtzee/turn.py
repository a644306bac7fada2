"""One turn of Yahtzee by backward induction, for any action values of its entries.

    value of a roll, no reroll left = the maximum action value of its legal entries
    action value of a keep          = the mean over the six faces of one more die
    value of a roll, a reroll left  = the maximum action value of its keeps

This is plain Python, so the values may be floats or exact fractions. A turn for Chance alone:

>>> from hotdice.yahtzee.moves import Position
>>> from fractions import Fraction
>>> from hotdice.yahtzee.rules import PRESETS
>>> state = Position(frozenset(["chance"]))
>>> Turn(PRESETS["plain"], state, worth=lambda entry: Fraction(entry.points)).value
Fraction(70, 3)
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from hotdice._common.errors import InputError, format_value
from hotdice._common.validation import validate_integer
from hotdice.dice import FACES, Dice
from hotdice.yahtzee.moves import (
    TOLERANCE,
    Entry,
    Keep,
    Position,
    check_unfinished,
    entries,
    list_sorted_keeps,
    normalize_roll,
    parse_keep,
    play,
)
from hotdice.yahtzee.rules import Rules

__all__ = ["TOLERANCE", "Turn"]

_MAX_REROLLS = 2


class Turn:
    """The turn from the state `position`, in which `worth(entry)` is the action value of an entry.
    Values are computed on demand and memoized. Dice may be in any order, and `rerolls`
    is 0, 1 or 2."""

    def __init__(self, rules: Rules, position: Position, worth: Callable[[Entry], Any]) -> None:
        check_unfinished(rules, position)
        self.rules, self.position = rules, position
        self._get_entry_value = cache(worth)
        self._get_keep_value = cache(self._compute_keep_value)
        self._get_roll_value = cache(self._compute_roll_value)

    @classmethod
    def for_points(
        cls, rules: Rules, position: Position, to_come: Callable[[Rules, Position], Any]
    ) -> Turn:
        """Return the turn in which an entry's action value is its reward plus the state value
        `to_come(rules, next_state)`."""

        def compute_q_value(entry: Entry) -> Any:
            reward, next_state = play(rules, position, entry)
            return reward + to_come(rules, next_state)

        return cls(rules, position, compute_q_value)

    def boxes(self, dice: Dice) -> dict[Entry, Any]:
        """Return the action value of each legal entry for `dice`, in scorecard order."""
        legal_entries = entries(self.rules, self.position, dice)
        return {entry: self._get_entry_value(entry) for entry in legal_entries}

    def keeps(self, dice: Dice, rerolls: int) -> dict[Dice, Any]:
        """Return the action value of each keep of `dice`: larger keeps, then lower faces, first."""
        roll, rerolls = normalize_roll(dice), _validate_keep_rerolls(rerolls)
        return {keep: self._get_keep_value(keep, rerolls) for keep in list_sorted_keeps(roll)}

    def moves(self, dice: Dice, rerolls: int) -> dict[Any, Any]:
        """Return `keeps` if `rerolls` > 0, and otherwise `boxes`. Keeping all five is a pass."""
        return self.keeps(dice, rerolls) if _validate_rerolls(rerolls) else self.boxes(dice)

    def roll(self, dice: Dice, rerolls: int) -> Any:
        """Return the value of the roll `dice` with `rerolls` rerolls left."""
        return self._get_roll_value(normalize_roll(dice), _validate_rerolls(rerolls))

    def keep(self, keep: Dice, rerolls: int) -> Any:
        """Return the action value of `keep`, which spends one of `rerolls` on the other dice."""
        return self._get_keep_value(_normalize_keep(keep), _validate_keep_rerolls(rerolls))

    def worth(self, move: Entry | Keep, rerolls: int) -> Any:
        """Return the action value of `move`, which is one of `legal_moves`."""
        if isinstance(move, Keep):
            return self._get_keep_value(parse_keep(move), _validate_keep_rerolls(rerolls))
        _validate_rerolls(rerolls)
        if not isinstance(move, Entry):
            raise InputError(f"a move is an Entry or a Keep, not {format_value(move)}")
        return self._get_entry_value(move)

    @property
    def value(self) -> Any:
        """The state value, before the first roll."""
        return self._get_keep_value((), _MAX_REROLLS + 1)

    def _compute_roll_value(self, roll: Dice, rerolls: int) -> Any:
        return self._compute_maximum(self.moves(roll, rerolls).values())

    def _compute_keep_value(self, keep: Dice, rerolls: int) -> Any:
        if len(keep) == 5:
            return self._get_roll_value(keep, rerolls - 1)
        supersets = [tuple(sorted((*keep, face))) for face in FACES]
        return sum([self._get_keep_value(superset, rerolls) for superset in supersets]) / 6

    def _compute_maximum(self, q_values: Iterable[Any]) -> Any:
        return max(q_values)


def _validate_rerolls(rerolls: int) -> int:
    return validate_integer("rerolls", rerolls, 0, _MAX_REROLLS)


def _validate_keep_rerolls(rerolls: int) -> int:
    """Return `rerolls` as an int. Raise `InputError` unless it allows a keep."""
    if not _validate_rerolls(rerolls):
        raise InputError("a keep needs a reroll to spend, and 0 are left")
    return int(rerolls)


def _normalize_keep(keep: Dice) -> Dice:
    """Return up to five dice, in any order and of any integer type, as a sorted tuple of ints."""
    with suppress(TypeError):  # not a sequence
        if len(keep) <= 5:
            return tuple(sorted(validate_integer("a die", die, 1, 6) for die in keep))
    raise InputError(f"a keep is up to five numbers from 1 to 6, not {format_value(keep)}")
