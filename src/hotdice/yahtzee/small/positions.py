"""The state space, with the reward and the next state of each entry: `yahtzee.moves`, as arrays.

Two facts keep the arrays small.

The upper total matters only through the points that the upper bonus still needs. If Sixes is the
last open upper box, the totals 45 to 50 all need three sixes. They have the same future, so they
share one *canonical state*, with the total 45. The threshold itself is the canonical total wherever
the bonus is already won or out of reach.

States that differ only in the upper total have the same legal actions. They form a *group*, and are
solved as one batch.

>>> from hotdice.yahtzee.moves import Position
>>> from hotdice.yahtzee.rules import Rules
>>> game = Game(Rules(boxes=("fives", "sixes"), upper_threshold=33))
>>> [len(group.positions) for group in game.groups]  # Fives open, Sixes open, both open
[5, 5, 1]
>>> sixes = frozenset(["sixes"])
>>> game.number(Position(sixes, 15)) == game.number(Position(sixes, 20))  # both need three sixes
True
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from hotdice._common.errors import InputError
from hotdice.dice import FACES, Dice
from hotdice.yahtzee import moves
from hotdice.yahtzee.moves import Entry, Position
from hotdice.yahtzee.rules import UPPER, Rules
from hotdice.yahtzee.small.hands import NUMBER, ROLLS, Array, pad_actions

__all__ = ["Game", "Group"]

type Boxes = frozenset[str]
type GroupKey = tuple[Boxes, int]  # the open boxes, and the points in the Yahtzee box

FIVE_ALIKE_ROLLS = [(face,) * 5 for face in FACES]


class Group(NamedTuple):
    """A batch of states that differ only in the upper total: their indices (`positions`), legal
    actions (`menu`), rewards (`gain`) and next states (`after`)."""

    positions: Array  # [state]: its index in the game
    entries: Array  # [entry]: its index in `Game.entries`
    menu: Array  # [slot, roll]: the roll's legal entries in scorecard order, as indices of [entry]
    gain: Array  # [entry, state]: the reward, bonuses included
    wins_bonus: Array  # [entry, state]: 1 if the entry earns the upper bonus, and otherwise 0
    after: Array  # [entry, state]: the index of the next state in the game


class Game:
    """The states that are reachable from `position` under `rules`; by default, the whole game.

    There are `size` canonical states, and `start` is the index of the initial one. `groups` is in
    the order of backward induction: an entry leads to an earlier group, or to a terminal state,
    which is in no group. `entries` lists every entry that a group refers to.
    """

    def __init__(self, rules: Rules, position: Position | None = None) -> None:
        position = moves.start(rules) if position is None else position
        moves.check(rules, position)
        self.rules, self.position = rules, position

        self.size = 0
        self._upper_totals: dict[GroupKey, Array] = {}  # [state]: its canonical upper total
        self._state_indices: dict[GroupKey, Array] = {}  # [upper total]: the index of its state
        group_keys = _list_group_keys(rules, position)
        for open_boxes, yahtzee_points in group_keys:
            self._add_states(open_boxes, yahtzee_points)
        self.start = self.number(position)

        self.entries: list[Entry] = []
        self._entry_indices: dict[Entry, int] = {}
        empty_scorecard = moves.start(rules)
        self._ordinary_entries = np.transpose(  # [box, roll]: the entry, when there is no joker
            [self._index_legal_entries(empty_scorecard, roll) for roll in ROLLS]
        )
        self.groups = [self._build_group(boxes, points) for boxes, points in group_keys if boxes]

    def number(self, position: Position) -> int:
        """Return the index of the canonical state of `position`, which must be reachable."""
        moves.check(self.rules, position)
        key = position.open, position.yahtzee
        possible_increases = moves.upper_totals(self.position.open - position.open)
        increase = position.upper - self.position.upper
        if key not in self._state_indices or increase not in possible_increases:
            raise InputError(f"{position} cannot follow {self.position}")
        return int(self._state_indices[key][min(position.upper, self.rules.upper_threshold)])

    def _add_states(self, open_boxes: Boxes, yahtzee_points: int) -> None:
        """Give the next free indices to the reachable canonical states of one group."""
        key, threshold = (open_boxes, yahtzee_points), self.rules.upper_threshold
        canonical_totals = _compute_canonical_totals(open_boxes.intersection(UPPER), threshold)
        increases = moves.upper_totals((self.position.open - open_boxes).intersection(UPPER))
        reachable_totals = np.minimum(self.position.upper + np.array(list(increases)), threshold)
        upper_totals = np.unique(canonical_totals[reachable_totals])  # sorted
        self._upper_totals[key] = upper_totals
        # The index at an unreachable total is meaningless, and is never read.
        self._state_indices[key] = self.size + np.searchsorted(upper_totals, canonical_totals)
        self.size += len(upper_totals)

    def _index_legal_entries(self, state: Position, roll: Dice) -> list[int]:
        """Return the indices in `entries` of the legal entries, appending any that are new."""
        legal_entries = moves.entries(self.rules, state, roll)
        for entry in legal_entries:
            if entry not in self._entry_indices:
                self._entry_indices[entry] = len(self.entries)
                self.entries.append(entry)
        return [self._entry_indices[entry] for entry in legal_entries]

    def _build_legal_entries(self, open_boxes: Boxes, yahtzee_points: int) -> Array:
        """Return [slot, roll]: the indices in `entries` of the legal entries of one group. A roll
        may go in any open box, except that five alike is subject to the joker rule."""
        is_open = [box in open_boxes for box in self.rules.boxes]
        legal_entries = self._ordinary_entries[is_open]
        state = Position(open_boxes, 0, yahtzee_points)  # the upper total has no effect here
        for roll in FIVE_ALIKE_ROLLS:
            entry_indices = self._index_legal_entries(state, roll)
            legal_entries[:, NUMBER[roll]] = pad_actions(entry_indices, len(open_boxes))
        return legal_entries

    def _build_group(self, open_boxes: Boxes, yahtzee_points: int) -> Group:
        """Return one group: the result of `moves.play` for every entry and every upper total.

        For example, let the bonus of 35 need 33 points from Fives and Sixes. With Sixes open, the
        totals 5, 10, 15, 20 and 25 have the canonical totals 3, 9, 15, 15 and 21. From 0 the bonus
        is out of reach, so its canonical total is 33. That makes five states:

        >>> game = Game(Rules(boxes=("fives", "sixes"), upper_threshold=33))
        >>> sixes = frozenset(["sixes"])
        >>> group = game._build_group(sixes, 0)
        >>> game._upper_totals[sixes, 0].tolist(), group.positions.tolist()
        ([3, 9, 15, 21, 33], [6, 7, 8, 9, 10])

        Three sixes earn the bonus from the totals 15 and 21, which they take to the threshold:

        >>> def find_entry(group, entry):
        ...     return group.entries.tolist().index(game.entries.index(entry))
        >>> group.gain[find_entry(group, Entry("sixes", 18))].tolist()
        [18, 18, 53, 53, 18]

        One turn earlier, 15 and 20 in Fives lead to the same state, and 0 leads to the last:

        >>> group = game._build_group(frozenset(["fives", "sixes"]), 0)
        >>> [group.after[find_entry(group, Entry("fives", n))].item() for n in (15, 20, 0)]
        [8, 8, 10]
        """
        legal_entries = self._build_legal_entries(open_boxes, yahtzee_points)
        entry_indices = np.flatnonzero(np.bincount(legal_entries.ravel()))  # a faster np.unique

        # The effects of each entry that do not depend on the upper total.
        points, upper_points, next_state_indices = [], [], []
        for entry in (self.entries[index] for index in entry_indices):
            points.append(entry.points + entry.extra_bonus)
            upper_points.append(entry.points if entry.box in UPPER else 0)
            next_yahtzee_points = entry.points if entry.box == "yahtzee" else yahtzee_points
            next_key = open_boxes - {entry.box}, next_yahtzee_points
            next_state_indices.append(self._state_indices[next_key])  # [entry, next upper total]

        # The effects that do, as [entry, state].
        key, threshold = (open_boxes, yahtzee_points), self.rules.upper_threshold
        upper_totals = self._upper_totals[key]
        next_totals = np.minimum(np.add.outer(upper_points, upper_totals), threshold)
        wins_bonus = (upper_totals < threshold) & (next_totals == threshold)
        rewards = np.array(points)[:, None] + wins_bonus * self.rules.upper_bonus
        next_states = np.take_along_axis(np.array(next_state_indices), next_totals, axis=1)

        return Group(  # narrow types, because the whole game has millions of transitions
            positions=self._state_indices[key][upper_totals],
            entries=entry_indices,
            menu=np.searchsorted(entry_indices, legal_entries).astype(np.int32),
            gain=rewards.astype(np.int16),
            wins_bonus=wins_bonus.astype(np.int8),
            after=next_states.astype(np.int32),
        )


def _list_group_keys(rules: Rules, initial_state: Position) -> list[GroupKey]:
    """Return the keys that are reachable from `initial_state`, with fewer open boxes first."""
    initial_boxes = [box for box in rules.boxes if box in initial_state.open]
    keys = []
    for box_count in range(len(initial_boxes) + 1):
        for open_boxes in map(frozenset, combinations(initial_boxes, box_count)):
            keys.append((open_boxes, initial_state.yahtzee))
            # A Yahtzee box that is filled after `initial_state` may also hold its points.
            if "yahtzee" in initial_state.open - open_boxes and rules.yahtzee:
                keys.append((open_boxes, rules.yahtzee))
    return keys


@cache
def _compute_canonical_totals(open_upper_boxes: Boxes, threshold: int) -> Array:
    """Return [upper total]: the canonical total of each total from 0 to `threshold`.

    The open boxes can add only certain sums. The smallest sum that reaches `threshold` decides
    which futures earn the bonus, and the canonical total is the lowest that needs the same sum.
    Sixes can add 0, 6, ..., 30, so 45 and 50 both need 18, and 51 needs 12:

    >>> canonical_totals = _compute_canonical_totals(frozenset(["sixes"]), 63)
    >>> canonical_totals[[44, 45, 50, 51]].tolist()
    [39, 45, 45, 51]

    No bonus is to come if it is out of reach, as from 32, or already won. Both map to `threshold`:

    >>> canonical_totals[[32, 33, 63]].tolist()
    [63, 33, 63]
    """
    possible_sums = moves.upper_totals(open_upper_boxes)
    canonical_totals = []
    for total in range(threshold + 1):
        sufficient_sums = [points for points in possible_sums if total + points >= threshold]
        required_sum = min(sufficient_sums, default=0)
        canonical_totals.append(max(threshold - required_sum, 0))
    return np.array(canonical_totals)
