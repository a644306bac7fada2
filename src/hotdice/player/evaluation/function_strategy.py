"""A strategy that is a user's Python function: its argument, and validation of what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from hotdice._common.errors import InputError, format_value
from hotdice.player.advice import ranking

# To detect a stochastic function, exact evaluation repeats each of the first _REPEATED_CALL_COUNT
# calls, and after that one call in every _REPEAT_INTERVAL.
_REPEATED_CALL_COUNT = 2_000
_REPEAT_INTERVAL = 11

CALL_LIMIT_REASON = "A function cannot be asked about so many positions"
_STOCHASTIC_REASON = "The function does not always answer one question in the same way"


@dataclass(slots=True)
class Observation[PositionT, MoveT]:
    """The argument `now` of a strategy function: the `dice` as a sorted string, the legal `moves`,
    and the `position` at the start of the turn. Farkle sets the points `held` from earlier throws
    of the turn, and Yahtzee the `rerolls` left."""

    dice: str
    moves: Sequence[MoveT]
    position: PositionT
    held: int | None = None
    rerolls: int | None = None

    def __str__(self) -> str:
        turn_state = f"rerolls={self.rerolls}" if self.held is None else f"held={self.held}"
        parts = [f"dice={self.dice}", turn_state]
        position: Any = self.position
        for field in fields(position):
            if value := getattr(position, field.name):
                ordered_value = sorted(value) if isinstance(value, frozenset) else value
                parts.append(f"{field.name}={ordered_value}")
        return ", ".join(parts)


type StrategyFunction[PositionT, MoveT] = Callable[
    [Observation[PositionT, MoveT]], MoveT | ranking.Move
]


class SamplingRequiredError(Exception):
    """A function cannot be evaluated exactly. The message gives the reason, and starts a note."""


class FunctionCaller[PositionT, MoveT]:
    """Calls a strategy function, and validates its move. `Observation.moves` must be a tuple, so
    that the function cannot modify it."""

    def __init__(self, function: StrategyFunction[PositionT, MoveT]) -> None:
        self._function = function
        self._call_count = 0

    def choose_move(self, observation: Observation[PositionT, MoveT]) -> MoveT:
        """Return the element of `observation.moves` that the function chooses."""
        legal_moves = observation.moves
        try:
            choice: Any = self._function(observation)
        except Exception as error:
            message = f"the strategy raised {format_exception(error)} at {observation}"
            raise InputError(message) from error
        try:
            if isinstance(choice, ranking.Move):  # from `advise`
                legal_keys = [_get_move_key(move) for move in legal_moves]
                return legal_moves[legal_keys.index(_get_move_key(choice))]
            return legal_moves[legal_moves.index(choice)]
        except ValueError, TypeError:
            is_move = isinstance(choice, (ranking.Move, *map(type, legal_moves)))
            raise InputError(
                f"the strategy made an illegal move at {observation}: "
                f"{repr(choice) if is_move else format_value(choice)} is not one of now.moves"
            ) from None

    def choose_deterministic_move(self, observation: Observation[PositionT, MoveT]) -> MoveT:
        """Return `choose_move(observation)`, for exact evaluation, which assumes a deterministic
        policy. Raise `SamplingRequiredError` if a repeated call returns another move."""
        self._call_count += 1
        if self._call_count > _REPEATED_CALL_COUNT and self._call_count % _REPEAT_INTERVAL:
            return self.choose_move(observation)
        # The function may modify its argument. This copies it faster than `dataclasses.replace`.
        copy = Observation(
            observation.dice,
            observation.moves,
            observation.position,
            observation.held,
            observation.rerolls,
        )
        move = self.choose_move(observation)
        if self.choose_move(copy) != move:
            raise SamplingRequiredError(_STOCHASTIC_REASON)
        return move


def describe_function(function: object) -> str:
    """Return the name of `function` as results show it."""
    name = getattr(function, "__name__", type(function).__name__)
    return "a function" if name == "<lambda>" else f"the function {name}"


def format_exception(error: Exception) -> str:
    """Return the type and message of `error`, on one line."""
    return " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")


def _get_move_key(move: Any) -> tuple[object, ...]:
    """Return the fields that identify a move, in either game's type and in `ranking.Move`."""
    return move.keep, move.then, move.box
