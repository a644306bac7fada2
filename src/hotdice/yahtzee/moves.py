"""The states of Yahtzee, the legal actions in their order, and each reward and next state.

`legal_moves` and `play` hold all the rules that a program needs to play a game, bonuses included:

>>> from hotdice.yahtzee.rules import PRESETS
>>> rules, position = PRESETS["forced-joker"], Position(frozenset(["sixes"]), upper=45)
>>> (entry,) = legal_moves(rules, position, (2, 3, 6, 6, 6), rerolls=0)
>>> entry.box, entry.points
('sixes', 18)
>>> play(rules, position, entry)  # 18, and the upper bonus of 35
(53, Position(open=[], upper=63, yahtzee=0))

They raise an error for whatever the rules do not allow:

>>> play(rules, position, Entry("sixes", 20))
Traceback (most recent call last):
hotdice.InputError: no roll can score 20 in Sixes from this position
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from numbers import Integral
from typing import NamedTuple

from hotdice._common.errors import InputError, format_value
from hotdice._common.validation import validate_integer
from hotdice.dice import FACES, Dice, keeps, spell, throws
from hotdice.yahtzee.rules import BOXES, UPPER, Rules, box_name, points

__all__ = [
    "FINISHED",
    "Entry",
    "Keep",
    "Position",
    "check",
    "check_unfinished",
    "entries",
    "legal_moves",
    "most_points",
    "play",
    "rolls_after",
    "start",
    "upper_totals",
]

TIE_RULES = ("larger-earlier", "smaller-later")
"""The two tie-breaking rules. The first is the default."""
TOLERANCE = 1e-10
"""Action values that differ by at most this are tied. `exact.misjudged` checks that they are."""


@dataclass(frozen=True)
class Position:
    """The state between two turns: the open boxes, the total of the upper boxes without their
    bonus, and the points in the Yahtzee box (0 while it is open)."""

    open: frozenset[str]
    upper: int = 0
    yahtzee: int = 0

    def __repr__(self) -> str:
        # This text is part of cache keys, and a set's iteration order varies between processes.
        boxes = sorted(self.open, key=lambda box: (BOXES + (box,)).index(box))
        return f"Position(open={boxes}, upper={self.upper}, yahtzee={self.yahtzee})"


class Entry(NamedTuple):
    """The action that ends a turn: a box and its points. It does not include the upper bonus."""

    box: str
    points: int
    extra_bonus: int = 0
    five_alike: bool = False
    joker: bool = False  # scores more than these dice would without the joker rule

    @property
    def keep(self) -> None:
        """Always None: an entry ends the turn."""

    @property
    def then(self) -> None:
        """Always None: only Farkle has a choice after a keep."""


@dataclass(frozen=True)
class Keep:
    """The action that keeps these dice, such as "44", and rerolls the others; "" rerolls all five.
    Like every action it has the attributes `box`, `points` and `then`, which here are None."""

    keep: str
    box = points = then = None


FINISHED = Position(frozenset())
"""A terminal state: a scorecard with no open box."""

_ROLLS = {roll: roll for roll in throws(5)}  # a lookup also converts NumPy integers to ints


# States


def start(rules: Rules) -> Position:
    """Return the initial state: the empty scorecard."""
    return Position(frozenset(rules.boxes))


@cache
def upper_totals(boxes: frozenset[str]) -> frozenset[int]:
    """Return every possible sum of the points in the upper boxes among `boxes`."""
    totals = {0}
    for face, box in zip(FACES, UPPER):
        if box in boxes:
            totals = {total + face * count for total in totals for count in range(6)}
    return frozenset(totals)


def check(rules: Rules, position: Position) -> None:
    """Raise `InputError` unless `position` is a reachable state under `rules`."""
    if not isinstance(position, Position) or not isinstance(position.open, frozenset | set):
        raise InputError(
            f"expected a Position with a set of open boxes, not {format_value(position)}"
        )
    unknown_boxes = position.open.difference(rules.boxes)
    if unknown_boxes:
        raise InputError(f"these rules have no box {min(map(str, unknown_boxes))}")
    upper, filled_boxes = position.upper, frozenset(UPPER).intersection(rules.boxes) - position.open
    if not isinstance(upper, Integral) or upper not in upper_totals(filled_boxes):
        names = ", ".join(box for box in UPPER if box in filled_boxes) or "none"
        total = upper if isinstance(upper, Integral) else format_value(upper)
        raise InputError(f"the filled upper boxes ({names}) cannot make an upper total of {total}")
    if position.yahtzee not in (0, rules.yahtzee):
        raise InputError(f"the Yahtzee box holds 0 or {rules.yahtzee}, not {position.yahtzee}")
    if position.yahtzee and not _is_yahtzee_filled(rules, position):
        raise InputError(f"the Yahtzee box is not filled, so it cannot hold {position.yahtzee}")


def check_unfinished(rules: Rules, position: Position) -> None:
    """Raise `InputError` unless `position` is a reachable state with an open box."""
    check(rules, position)
    if not position.open:
        raise InputError("the game is over: no box is open")


def _is_yahtzee_filled(rules: Rules, state: Position) -> bool:
    return "yahtzee" in rules.boxes and "yahtzee" not in state.open


# Legal actions


def legal_moves(rules: Rules, position: Position, dice: Dice, rerolls: int) -> list[Entry | Keep]:
    """Return the legal actions for five `dice`: the entries, and then the keeps if `rerolls` > 0.
    Keeping all five is omitted, because it is never better than the best of these."""
    roll, rerolls = normalize_roll(dice), validate_integer("rerolls", rerolls, 0, 2)
    return [*entries(rules, position, roll), *(_list_keep_actions(roll) if rerolls else [])]


def entries(rules: Rules, position: Position, dice: Dice) -> list[Entry]:
    """Return the legal entries for five `dice`, in scorecard order."""
    check_unfinished(rules, position)
    return _list_legal_entries(rules, position, normalize_roll(dice))


def normalize_roll(dice: Dice) -> Dice:
    """Return five `dice`, in any order and of any integer type, as a sorted tuple of ints."""
    try:
        return _ROLLS[tuple(sorted(dice))]
    except KeyError, TypeError, ValueError:
        raise InputError(f"a roll is five numbers from 1 to 6, not {format_value(dice)}") from None


def _list_legal_entries(rules: Rules, state: Position, roll: Dice) -> list[Entry]:
    """Return the result of `entries`, for a valid `state` and a sorted `roll`."""
    if roll[0] != roll[-1] or not _is_yahtzee_filled(rules, state):
        return [entry for entry in _list_ordinary_entries(rules, roll) if entry.box in state.open]

    # A further Yahtzee: the joker rule sets its points, and may restrict the boxes.
    matching_box, has_scored = UPPER[roll[0] - 1], state.yahtzee > 0
    is_matching_box_open = matching_box in state.open
    all_entries = _list_further_yahtzee_entries(rules, roll, has_scored, is_matching_box_open)
    open_entries = [entry for entry in all_entries if entry.box in state.open]
    is_forced = rules.joker == "forced" or (rules.joker == "upper-first-after-50" and has_scored)
    if is_forced and is_matching_box_open:
        return [entry for entry in open_entries if entry.box == matching_box]
    if rules.joker == "forced":  # a lower box, if one is open
        return [entry for entry in open_entries if entry.box not in UPPER] or open_entries
    return open_entries


@cache
def _list_ordinary_entries(rules: Rules, roll: Dice) -> list[Entry]:
    """Return the entry of `roll` for each box, when the joker rule does not apply."""
    is_five_alike = roll[0] == roll[-1]
    return [Entry(box, points(rules, box, roll), 0, is_five_alike) for box in rules.boxes]


@cache
def _list_further_yahtzee_entries(
    rules: Rules, roll: Dice, has_scored: bool, is_matching_box_open: bool
) -> list[Entry]:
    """Return the entry of five alike for each box, when the Yahtzee box is filled. `has_scored`
    says that it holds points, and the matching box is the upper box of the roll's face."""

    def compute_points(box: str) -> int:
        match rules.joker:
            case "free" | "forced" | "upper-first-after-50":
                return points(rules, box, roll, joker=not is_matching_box_open)
            case "only-after-50" if has_scored:
                return points(rules, box, roll, joker=not is_matching_box_open)
            case "maximum-after-50" if has_scored:
                return most_points(rules, box)
        return points(rules, box, roll)

    extra_bonus = rules.extra_bonus if has_scored else 0
    return [
        Entry(box, box_points, extra_bonus, True, joker=box_points > points(rules, box, roll))
        for box, box_points in zip(rules.boxes, map(compute_points, rules.boxes))
    ]


@cache
def most_points(rules: Rules, box: str) -> int:
    """Return the maximum points of any roll in `box`, as a joker or not."""
    ordinary_maximum = max(points(rules, box, roll) for roll in throws(5))
    if rules.joker in ("none", "maximum-after-50") or "yahtzee" not in rules.boxes:
        return ordinary_maximum
    return max(ordinary_maximum, points(rules, box, (6, 6, 6, 6, 6), joker=True))


@cache
def _list_keep_actions(roll: Dice) -> list[Keep]:
    """Return the keeps of `roll` that reroll at least one die."""
    return [Keep(spell(keep)) for keep in list_sorted_keeps(roll) if keep != roll]


@cache
def list_sorted_keeps(dice: Dice) -> list[Dice]:
    """Return the keeps of `dice` in tie-breaking order: larger keeps, then lower faces, first."""
    return sorted(keeps(dice), key=lambda keep: (-len(keep), keep))


def is_last_tie_selected(ties: str) -> bool:
    """Return whether the tie rule `ties` selects the last of the tied actions, or the first."""
    if not isinstance(ties, str) or ties not in TIE_RULES:
        raise InputError(f"the tie rule must be {' or '.join(TIE_RULES)}, not {format_value(ties)}")
    return ties == TIE_RULES[1]


# Transitions and rewards


@cache
def rolls_after(keep: Dice) -> dict[Dice, Fraction]:
    """Return P(roll | `keep`): the probability of each roll when the other dice are thrown."""
    thrown_count = 5 - len(keep)
    return {
        tuple(sorted(keep + throw)): Fraction(weight, 6**thrown_count)
        for throw, weight in throws(thrown_count).items()
    }


def play(rules: Rules, position: Position, move: Entry | Keep) -> tuple[int, Position]:
    """Return the reward and the next state of the action `move`.

    The upper bonus is part of the reward of the entry that reaches the threshold. A keep has reward
    0 and leaves the state unchanged. An action that no roll allows raises `InputError`.
    """
    check_unfinished(rules, position)
    if isinstance(move, Keep):
        parse_keep(move)
        return 0, position
    _validate_entry(rules, position, move)
    next_state = Position(
        open=position.open - {move.box},
        upper=position.upper + (move.points if move.box in UPPER else 0),
        yahtzee=move.points if move.box == "yahtzee" else position.yahtzee,
    )
    upper_bonus = (
        rules.upper_bonus if position.upper < rules.upper_threshold <= next_state.upper else 0
    )
    return move.points + move.extra_bonus + upper_bonus, next_state


def parse_keep(move: Keep) -> Dice:
    """Return the sorted dice of `move`. Raise `InputError` if they are malformed."""
    if not isinstance(move.keep, str) or len(move.keep) > 5 or move.keep.strip("123456"):
        raise InputError(f"a keep is up to five dice, as in '446', not {format_value(move.keep)}")
    return tuple(sorted(map(int, move.keep)))


@cache
def _collect_unrestricted_entries(rules: Rules) -> frozenset[Entry]:
    """Return the entries of all rolls but five alike. Each is legal whenever its box is open."""
    rolls = [roll for roll in throws(5) if len(set(roll)) > 1]
    return frozenset(entry for roll in rolls for entry in _list_ordinary_entries(rules, roll))


def _validate_entry(rules: Rules, state: Position, entry: Entry) -> None:
    """Raise `InputError` unless some roll allows the box, points and extra bonus of `entry`."""
    if not isinstance(entry, Entry):
        raise InputError(f"a move is an Entry or a Keep, not {format_value(entry)}")
    if entry.box not in rules.boxes:
        raise InputError(f"these rules have no box {format_value(entry.box)}")
    if entry.box not in state.open:
        raise InputError(f"{box_name(entry.box)} is already filled")
    if not isinstance(entry.points, Integral) or not isinstance(entry.extra_bonus, Integral):
        values = format_value((entry.points, entry.extra_bonus))
        raise InputError(f"an entry's points and extra_bonus must be integers, not {values}")
    if entry in _collect_unrestricted_entries(rules):
        return

    # Only five alike is left.
    is_bonus_relevant = entry.extra_bonus != 0
    for face in FACES:
        for legal_entry in _list_legal_entries(rules, state, (face,) * 5):
            if legal_entry.box == entry.box and legal_entry.points == entry.points:
                if legal_entry.extra_bonus == entry.extra_bonus:
                    return
                is_bonus_relevant = True
    description = f"{entry.points} in {box_name(entry.box)}"
    if is_bonus_relevant:
        description += f" with an extra bonus of {entry.extra_bonus}"
    raise InputError(f"no roll can score {description} from this position")


def compute_row_points(rules: Rules, entry: Entry, bonus: int) -> dict[str, int]:
    """Return the reward vector of `entry`, if it earns an upper bonus of `bonus` points: what it
    adds to each row of the scorecard, and to two counts."""
    box_points = {box: entry.points if box == entry.box else 0 for box in rules.boxes}
    return {
        **{box: box_points[box] for box in rules.boxes if box in UPPER},
        "upper-bonus": bonus,
        **{box: box_points[box] for box in rules.boxes if box not in UPPER},
        "extra-bonus": entry.extra_bonus,
        "total": entry.points + entry.extra_bonus + bonus,
        "yahtzees-rolled": entry.five_alike,
        "jokers-applied": entry.joker,
    }
