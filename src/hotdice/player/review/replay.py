"""The replay of a log: the game-independent part of validating it against the rules.

A replay needs no solver. Its output is each player's turns, with the legal moves of every throw.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from hotdice._common import parsing
from hotdice._common.errors import InputError
from hotdice.dice import Dice
from hotdice.player.logs.records import Log, PlayerName, ThrowRecord, TotalRecord


class ReplayStep[Move](NamedTuple):
    """One throw, and the decision that followed it.

    `legal_moves` is empty if there is no decision to evaluate. `played_moves` holds the moves that
    are consistent with the log. That is usually one move, and none if the log stops at the dice. If
    a Farkle log stops at a keep, it is both banking and rolling.
    """

    line_number: int
    dice: Dice
    legal_moves: list[Move]
    played_moves: list[Move]
    played_text: str = ""  # if not empty, it is displayed instead of the formatted move


@dataclass
class ReplayTurn[Position, Move]:
    """One turn of one player. `points` and `end_position` are set when the turn ends."""

    player: PlayerName
    first_throw: ThrowRecord
    start_position: Position
    steps: list[ReplayStep[Move]] = field(default_factory=list)
    points: int = 0  # negative for a penalty
    end_position: Position | None = None

    @property
    def line_number(self) -> int:
        return self.first_throw.line_number

    @property
    def number(self) -> int | None:
        """The turn number that the log states."""
        return self.first_throw.turn_number

    @property
    def latest_position(self) -> Position:
        """The position after the turn, or before it if it is unfinished."""
        return self.start_position if self.end_position is None else self.end_position


class ReplayValidator[Position, Move](ABC):
    """Applies one player's throws to `position`, and raises `InputError` for an illegal one."""

    terminator_description: str  # completes the error message "the turn does not end ..."

    def __init__(self, player: PlayerName, position: Position, notes: list[str]) -> None:
        self.player = player
        self.position = position
        self.notes = notes
        self.turns: list[ReplayTurn[Position, Move]] = []

    @abstractmethod
    def apply_throw(self, throw: ThrowRecord, next_throw: ThrowRecord | None) -> None:
        """Validate `throw` and add it to `turns`. `next_throw` is the same player's, if any."""

    @abstractmethod
    def list_valid_totals(self, kind: str) -> list[int]:
        """Return the values that a `TotalRecord` of `kind` may have after the throws so far.

        The most common interpretation is first. The list is empty if the game has no such total.
        """

    @abstractmethod
    def can_omit_turns(self, is_at_start: bool) -> bool:
        """Return whether missing turns, at the start or later, cannot change the result."""

    def apply_total(self, total: TotalRecord) -> None:
        """Raise unless `total` agrees with the throws so far."""
        valid_values = self.list_valid_totals(total.kind)
        if not valid_values:
            raise InputError(f"this game has no {total.kind}")
        if total.value not in valid_values:
            possessive = "the" if total.player is None else f"{total.player}'s"
            raise InputError(
                f"the log gives {possessive} {total.kind} as {total.value:,}, but the turns up to "
                f"here make it {valid_values[0]:,}"
            )

    @property
    def is_in_turn(self) -> bool:
        return bool(self.turns) and self.turns[-1].end_position is None

    def start_turn(self, throw: ThrowRecord) -> None:
        self.turns.append(ReplayTurn(self.player, throw, self.position))

    def add_step(self, step: ReplayStep[Move]) -> None:
        self.turns[-1].steps.append(step)

    def finish_turn(self, points: int, end_position: Position) -> None:
        self.turns[-1].points = points
        self.turns[-1].end_position = self.position = end_position

    def extend_turn(self, throw: ThrowRecord, next_throw: ThrowRecord) -> None:
        """Give `next_throw` the turn number of `throw`. Raise if it has a different number."""
        if next_throw.turn_number not in (None, throw.turn_number):
            raise InputError(
                f"the turn does not end {self.terminator_description}, yet line "
                f"{next_throw.line_number} starts turn {next_throw.turn_number}; only the last "
                "turn of a log may be unfinished"
            )
        next_throw.turn_number = throw.turn_number


type Validators[Position, Move] = Mapping[PlayerName, ReplayValidator[Position, Move]]


def replay_log(log: Log, validators: Validators[Any, Any]) -> None:
    """Apply each throw to its player's validator, and validate each total where it occurs."""
    throws = log.throws
    next_throws = iter(find_next_throws(throws))
    has_multi_throw_line = any(throw.follows_throw for throw in throws)
    points_sum = 0  # of all players' stated points, which is the sum of a spreadsheet's column
    for record in log.records:
        with parsing.locate_errors(log.name, record.line_number):
            if isinstance(record, TotalRecord):
                if record.is_in_column and points_sum and record.value == points_sum:
                    continue
                if record.player not in validators:
                    raise InputError(f"this {record.kind} belongs to no player of the log")
                validators[record.player].apply_total(record)
                continue
            points_sum += record.final_points or 0
            validator, next_throw = validators[record.player], next(next_throws)
            is_next_unnumbered = next_throw is not None and next_throw.turn_number is None
            validator.apply_throw(record, next_throw)
            if not validator.is_in_turn or not next_throw:
                continue
            validator.extend_turn(record, next_throw)
            # In a log with one turn per line, a turn that spans lines may be a typing error.
            spans_lines = next_throw.line_number != record.line_number
            if has_multi_throw_line and is_next_unnumbered and spans_lines:
                log.notes.append(
                    f"Line {record.line_number} does not end its turn, so line "
                    f"{next_throw.line_number} goes on with it."
                )
    _validate_turn_numbers(log, validators)


def _validate_turn_numbers(log: Log, validators: Validators[Any, Any]) -> None:
    """Raise if the stated numbers skip turns that could change the result.

    Each player has a sequence of numbers, unless no number repeats and all share one sequence.
    """
    turns = _sort_turns(log, validators)
    numbers = [turn.number for turn in turns if turn.number is not None]
    is_shared = len(set(numbers)) == len(numbers)
    last_numbers: dict[PlayerName, int] = {}
    for turn in turns:
        key = None if is_shared else turn.player
        is_at_start, expected = key not in last_numbers, last_numbers.get(key, 0) + 1
        number = last_numbers[key] = expected if turn.number is None else turn.number
        is_declared = is_at_start and turn.player in log.header.players
        if number <= expected or is_declared or validators[turn.player].can_omit_turns(is_at_start):
            continue
        missing = f"turns {expected} to {number - 1} are"
        if number == expected + 1:
            missing = f"turn {expected} is"
        owner = "" if key is None else f"{key}'s "
        fix = "give the position in a @player line" if is_at_start else "correct the numbers"
        with parsing.locate_errors(log.name, turn.line_number):
            raise InputError(f"{owner}{missing} missing; write every turn, or {fix}")


def _sort_turns[Position, Move](
    log: Log, validators: Validators[Position, Move]
) -> list[ReplayTurn[Position, Move]]:
    """Return the turns of all players, in the order of their records."""
    indices = {id(throw): index for index, throw in enumerate(log.throws)}
    turns = [turn for validator in validators.values() for turn in validator.turns]
    return sorted(turns, key=lambda turn: indices[id(turn.first_throw)])


def find_next_throws(throws: list[ThrowRecord]) -> list[ThrowRecord | None]:
    """Return, for each of `throws`, the same player's next throw or None."""
    next_throws: list[ThrowRecord | None] = []
    next_throw_by_player: dict[PlayerName, ThrowRecord] = {}
    for throw in reversed(throws):
        next_throws.append(next_throw_by_player.get(throw.player))
        next_throw_by_player[throw.player] = throw
    return next_throws[::-1]


def merge_turns[Position, Move](
    log: Log, validators: Validators[Position, Move]
) -> list[ReplayTurn[Position, Move]]:
    """Return the turns of all players, in playing order.

    That is the order of the records, unless each player's turns form one contiguous block. Such
    blocks are interleaved round-robin: A1 A2 B1 B2 becomes A1 B1 A2 B2.
    """
    throws, turns = log.throws, _sort_turns(log, validators)
    block_counts = Counter(player for player, _ in groupby(throw.player for throw in throws))
    if max(block_counts.values(), default=0) > 1:
        return turns
    round_indices = {
        id(turn): round_index
        for validator in validators.values()
        for round_index, turn in enumerate(validator.turns)
    }
    return sorted(turns, key=lambda turn: round_indices[id(turn)])


def validate_points(stated_points: int | None, expected_points: int, move_text: str) -> None:
    """Raise if the log states points for a move, and they differ from `expected_points`."""
    if stated_points not in (None, expected_points):
        raise InputError(f"the log says {stated_points:,} points, but the move is: {move_text}")


def add_missing_dice_note(log: Log, throws: list[ThrowRecord]) -> None:
    """Add a note that lists the lines of `throws`, which have no dice and cannot be evaluated."""
    if throws:
        location = format_line_numbers([throw.line_number for throw in throws])
        log.notes.append(f"A turn with no dice is not judged, and counts as luck. See {location}.")


def format_line_numbers(line_numbers: list[int]) -> str:
    """Return text such as "line 3" or "lines 3, 5"."""
    texts = list(dict.fromkeys(map(str, line_numbers)))
    return f"{'line' if len(texts) == 1 else 'lines'} {', '.join(texts)}"
