"""The state space and the rules as arrays, with an index for every entry, mask and state."""

from bisect import bisect_left
from collections.abc import Iterable
from enum import Enum, auto
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hotdice.dice import FACES, Dice, throws
from hotdice.yahtzee.moves import Entry, Position, entries, start, upper_totals
from hotdice.yahtzee.rules import BOXES, UPPER, Rules

type Array = NDArray[Any]

ILLEGAL = 0xFFFF  # the sentinel for an entry index
MAX_STAGE_SIZE = 100_000_000  # (state, score) or (state, lead) values in memory for one turn
_MASKS_PER_BATCH = 32  # small enough for load balancing and a prompt response to Ctrl-C


class Aggregation(Enum):
    """State aggregation: which upper totals of one mask are merged into one canonical state."""

    # Only the totals from the threshold up. A policy that reads the upper total may need this.
    NONE = auto()
    # All totals at which the bonus is won or unreachable. Their canonical total is the threshold.
    BONUS_DECIDED = auto()
    # Also the totals from which the open boxes must make the same sum to win the bonus. With only
    # Sixes open, 45 to 50 all need 18, so their values are equal under any objective.
    EQUIVALENT = auto()


class StateSpace(NamedTuple):
    """The states that are reachable from an initial position, and the rules as lookup tables.

    States are sorted by their number of open boxes, so the terminal states come first and the
    initial state last. The states of one mask are contiguous, by increasing upper total. A *mixed*
    roll is one that is not five alike.
    """

    box_count: int
    upper_threshold: int
    upper_bonus: int
    upper_bits: int  # the bits of the upper boxes, which are the lowest bits of a mask
    masks: Array  # the reachable masks, in the order of their states
    state_start: Array  # [mask]: its states are range(state_start[mask], state_stop[mask])
    state_stop: Array
    upper_totals: Array  # [state]
    state_index: Array  # [mask, upper total]; -1 if unreachable
    joker_cases: Array  # [mask, face of five alike or else 0]: see `_encode_joker_case`
    entry_index: Array  # [joker case, box, roll]; or ILLEGAL
    entry_points: Array  # [entry]: its points, including the extra bonus
    upper_increments: Array  # [entry]: what it adds to the upper total
    toggled_bits: Array  # [entry]: the next mask is mask ^ toggled_bits[entry]
    zero_entries: Array  # [box]: the entry of a mixed roll that scores 0 there; or ILLEGAL
    scoring_rolls: Array  # [box, :scoring_roll_counts[box]]: (a mixed roll that scores, its entry)
    scoring_roll_counts: Array  # [box]


# Masks


def encode_boxes(rules: Rules, boxes: Iterable[str]) -> int:
    """Return the bit mask of `boxes`, in which bit i stands for `rules.boxes[i]`."""
    return sum(1 << index for index, box in enumerate(rules.boxes) if box in boxes)


def get_scored_bit(rules: Rules) -> int:
    """Return the mask bit that is set once the Yahtzee box has scored; 0 if no rule reads it."""
    is_read = rules.extra_bonus or rules.joker.endswith("after-50")
    if is_read and rules.yahtzee and "yahtzee" in rules.boxes:
        return 1 << len(rules.boxes)
    return 0


def encode_position(rules: Rules, position: Position) -> tuple[int, int]:
    """Return the mask of `position` and its upper total, capped at the threshold."""
    mask = encode_boxes(rules, position.open) | (get_scored_bit(rules) if position.yahtzee else 0)
    return mask, min(position.upper, rules.upper_threshold)


def _list_all_masks(rules: Rules) -> Array:
    """Return every bit pattern, reachable or not."""
    return np.arange(2 * get_scored_bit(rules) or 1 << len(rules.boxes))


def _has_filled_all(rules: Rules, boxes: Iterable[str]) -> Array:
    """Return [mask]: whether all of `boxes` are filled."""
    return _list_all_masks(rules) & encode_boxes(rules, boxes) == 0


def _count_open_boxes(masks: Array, box_count: int) -> Array:
    return np.sum([masks >> box & 1 for box in range(box_count)], axis=0)


def _list_reachable_masks(rules: Rules, position: Position) -> Array:
    """Return the masks that are reachable from `position`, by increasing number of open boxes."""
    masks, scored_bit = _list_all_masks(rules), get_scored_bit(rules)
    initial_mask, _ = encode_position(rules, position)
    is_reachable = masks & ~initial_mask & ~scored_bit == 0  # no filled box is open again
    if "yahtzee" in position.open:
        is_reachable &= _has_filled_all(rules, ["yahtzee"]) | (masks & scored_bit == 0)
    else:
        is_reachable &= masks & scored_bit == initial_mask & scored_bit
    masks = masks[is_reachable]
    return masks[np.argsort(_count_open_boxes(masks, len(rules.boxes)), kind="stable")]


# Entries


def _encode_joker_case(has_scored: Any, is_own_box_filled: Any, is_lower_filled: Any) -> Any:
    """Return the inputs of the joker rule as an integer from 8 to 15, elementwise for arrays.

    These cases apply to five alike once the Yahtzee box is filled. Case 0 is every other roll. The
    *own box* is the upper box of the roll's face.
    """
    return 8 + 4 * has_scored + 2 * is_own_box_filled + is_lower_filled


def _build_representative_positions(rules: Rules, roll: Dice) -> dict[int, Position]:
    """Map each joker case that can apply to `roll` to its position with the most open boxes."""
    positions = {0: start(rules)}
    if len(set(roll)) > 1 or "yahtzee" not in rules.boxes:
        return positions
    for has_scored, is_own_box_filled, is_lower_filled in product((False, True), repeat=3):
        open_boxes = set(rules.boxes) - {"yahtzee"}
        if is_own_box_filled:
            open_boxes.discard(UPPER[roll[0] - 1])
        if is_lower_filled:
            open_boxes.intersection_update(UPPER)
        if open_boxes:
            case = _encode_joker_case(has_scored, is_own_box_filled, is_lower_filled)
            positions[case] = Position(frozenset(open_boxes), 0, rules.yahtzee if has_scored else 0)
    return positions


@cache
def _index_entries(rules: Rules) -> tuple[list[Entry], Array]:
    """Return `list_all_entries(rules)` and `StateSpace.entry_index`."""
    indices: dict[Entry, int] = {}
    case_count = _encode_joker_case(True, True, True) + 1
    entry_index = np.full((case_count, len(rules.boxes), len(throws(5))), ILLEGAL, np.uint16)
    for roll, dice in enumerate(throws(5)):
        for case, position in _build_representative_positions(rules, dice).items():
            for entry in entries(rules, position, dice):
                index = indices.setdefault(entry, len(indices))
                entry_index[case, rules.boxes.index(entry.box), roll] = index
    return list(indices), entry_index


def list_all_entries(rules: Rules) -> list[Entry]:
    """Return every entry that `rules` allow. Arrays refer to an entry by its index in this list."""
    return _index_entries(rules)[0]


def _build_joker_cases(rules: Rules) -> Array:
    """Return `StateSpace.joker_cases`."""
    masks = _list_all_masks(rules)
    joker_cases = np.zeros((len(masks), 1 + len(FACES)), np.uint8)
    if "yahtzee" not in rules.boxes:
        return joker_cases
    is_yahtzee_filled = _has_filled_all(rules, ["yahtzee"])
    has_scored = masks & get_scored_bit(rules) > 0
    is_lower_filled = _has_filled_all(rules, set(BOXES) - set(UPPER))
    for face, own_box in zip(FACES, UPPER):
        cases = _encode_joker_case(has_scored, _has_filled_all(rules, [own_box]), is_lower_filled)
        joker_cases[:, face] = np.where(is_yahtzee_filled, cases, 0)
    return joker_cases


def _get_toggled_bits(rules: Rules, entry: Entry) -> int:
    if entry.box == "yahtzee" and entry.points:
        return encode_boxes(rules, [entry.box]) | get_scored_bit(rules)
    return encode_boxes(rules, [entry.box])


def _tabulate_mixed_rolls(rules: Rules) -> tuple[Array, Array, Array]:
    """Return `StateSpace.zero_entries`, `scoring_rolls` and `scoring_roll_counts`."""
    all_entries, entry_index = _index_entries(rules)
    ordinary_entries = entry_index[0]  # [box, roll], as are the next four arrays
    is_mixed = np.array([not entry.five_alike for entry in all_entries])[ordinary_entries]
    has_points = np.array([entry.points > 0 for entry in all_entries])[ordinary_entries]
    is_scoring = is_mixed & has_points
    sorted_rolls = np.argsort(~is_scoring, axis=1, kind="stable")  # the scoring rolls first
    sorted_entries = np.take_along_axis(ordinary_entries, sorted_rolls, axis=1)
    scoring_rolls = np.stack([sorted_rolls, sorted_entries], axis=-1).astype(np.uint16)
    zero_entries = np.where(is_mixed & ~has_points, ordinary_entries, ILLEGAL).min(axis=1)
    return zero_entries, scoring_rolls, is_scoring.sum(axis=1)


# States


def _map_canonical_totals(
    rules: Rules, open_boxes: frozenset[str], totals: list[int], aggregation: Aggregation
) -> dict[int, int]:
    """Map each of the sorted upper `totals` to the upper total of its canonical state.

    With only Sixes open and a threshold of 63, `EQUIVALENT` maps 45, 47 and 50 to 45, as all three
    need 18. It maps 20 to 63, as five sixes cannot win the bonus from there.
    """
    if aggregation is Aggregation.NONE:
        return {total: total for total in totals}
    threshold, reachable_sums = rules.upper_threshold, sorted(upper_totals(open_boxes))
    canonical_totals: dict[int, int] = {}
    min_total_by_required_sum: dict[int, int] = {}
    for total in totals:
        if not rules.upper_bonus or not total < threshold <= total + reachable_sums[-1]:
            canonical_totals[total] = canonical_totals[threshold] = threshold
        elif aggregation is Aggregation.EQUIVALENT:
            required_sum = reachable_sums[bisect_left(reachable_sums, threshold - total)]
            canonical_totals[total] = min_total_by_required_sum.setdefault(required_sum, total)
        else:
            canonical_totals[total] = total
    return canonical_totals


def _enumerate_upper_states(
    rules: Rules, position: Position, aggregation: Aggregation
) -> tuple[list[list[int]], Array]:
    """Return the states of each *upper mask*, the upper bits of a mask, which determine them.

    The first result is [upper mask][offset]: the state's upper total. The second is [upper mask,
    upper total]: the offset of that total's canonical state, or -1 if it is unreachable.
    """
    threshold, initially_open = rules.upper_threshold, position.open.intersection(UPPER)
    offsets = np.full((encode_boxes(rules, UPPER) + 1, threshold + 1), -1, np.int32)
    state_totals: list[list[int]] = [[] for _ in offsets]
    for upper_mask in range(len(offsets)):
        if upper_mask & ~encode_boxes(rules, initially_open):
            continue
        open_boxes = frozenset(box for bit, box in enumerate(rules.boxes) if upper_mask >> bit & 1)
        increments = upper_totals(frozenset(initially_open - open_boxes))
        totals = sorted({min(position.upper + increment, threshold) for increment in increments})
        canonical_totals = _map_canonical_totals(rules, open_boxes, totals, aggregation)
        state_totals[upper_mask] = sorted(set(canonical_totals.values()))
        offsets[upper_mask, list(canonical_totals)] = np.searchsorted(
            state_totals[upper_mask], list(canonical_totals.values())
        )
    return state_totals, offsets


def build_state_space(
    rules: Rules,
    position: Position | None = None,
    aggregation: Aggregation = Aggregation.EQUIVALENT,
) -> StateSpace:
    """Enumerate the states that are reachable from `position`, by default the empty scorecard."""
    position = start(rules) if position is None else position
    masks, joker_cases = _list_reachable_masks(rules, position), _build_joker_cases(rules)
    state_totals, offsets_by_upper_mask = _enumerate_upper_states(rules, position, aggregation)
    upper_masks = masks & encode_boxes(rules, UPPER)
    total_arrays = [np.array(totals, np.int64) for totals in state_totals]
    state_counts = np.array([len(totals) for totals in state_totals])[upper_masks]

    state_start, state_stop = np.zeros((2, len(joker_cases)), np.int64)
    state_stop[masks] = state_counts.cumsum()
    state_start[masks] = state_stop[masks] - state_counts
    state_index = np.full((len(joker_cases), rules.upper_threshold + 1), -1, np.int32)
    offsets, starts = offsets_by_upper_mask[upper_masks], state_start[masks, None].astype(np.int32)
    state_index[masks] = np.where(offsets >= 0, starts + offsets, offsets)

    all_entries, entry_index = _index_entries(rules)
    zero_entries, scoring_rolls, scoring_roll_counts = _tabulate_mixed_rolls(rules)
    upper_increments = [entry.points if entry.box in UPPER else 0 for entry in all_entries]
    return StateSpace(
        box_count=len(rules.boxes),
        upper_threshold=rules.upper_threshold,
        upper_bonus=rules.upper_bonus,
        upper_bits=encode_boxes(rules, UPPER),
        masks=masks,
        state_start=state_start,
        state_stop=state_stop,
        upper_totals=np.concatenate([total_arrays[mask] for mask in upper_masks.tolist()]),
        state_index=state_index,
        joker_cases=joker_cases,
        entry_index=entry_index,
        entry_points=np.array([entry.points + entry.extra_bonus for entry in all_entries]),
        upper_increments=np.array(upper_increments),
        toggled_bits=np.array([_get_toggled_bits(rules, entry) for entry in all_entries]),
        zero_entries=zero_entries,
        scoring_rolls=scoring_rolls,
        scoring_roll_counts=scoring_roll_counts,
    )


def get_state_masks(space: StateSpace) -> Array:
    """Return [state]: its mask."""
    return np.repeat(space.masks, (space.state_stop - space.state_start)[space.masks])


def group_masks_by_turns_left(space: StateSpace) -> list[Array]:
    """Return a list whose item n has the masks with n open boxes."""
    turns_left = _count_open_boxes(space.masks, space.box_count)
    return [space.masks[turns_left == turn_count] for turn_count in range(turns_left[-1] + 1)]


def split_into_batches(masks: Array) -> list[Array]:
    """Split `masks` into batches for `map_parallel`."""
    return np.split(masks, range(_MASKS_PER_BATCH, len(masks), _MASKS_PER_BATCH))


def get_state_slice(space: StateSpace, masks: Array) -> slice:
    """Return the states of `masks`, which must be contiguous in `space.masks`."""
    return slice(space.state_start[masks[0]], space.state_stop[masks[-1]])


def split_by_turn(space: StateSpace, array: Array) -> list[Array]:
    """Split `array[state]` into one part for each turn, from the first to the last."""
    masks_by_turn = reversed(group_masks_by_turns_left(space)[1:])
    return [array[get_state_slice(space, masks)] for masks in masks_by_turn]
