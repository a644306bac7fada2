"""Farkle's positions, legal moves and transitions.

`legal_moves` and `play` implement all the rules that a program needs to play a game:

>>> from hotdice.farkle.rules import PRESETS
>>> rules, position = PRESETS["facebook"], Position(score=1000, farkles=2)
>>> bank, *other_moves = legal_moves(rules, position, (1, 1, 4), held=150)
>>> bank
Move(keep='11', then='bank', points=350, left=1)
>>> reward, next_position = play(rules, position, bank)
>>> reward, next_position.score, next_position.farkles
(350, 1350, 0)
>>> play(rules, position, FARKLE)[0]  # the third in a row
-500

Both raise `InputError` for input that the rules do not allow:

>>> play(rules, position, Move(keep="1", then="bank", points=100, left=5))
Traceback (most recent call last):
hotdice.InputError: cannot bank 100: the minimum is 300
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from hotdice._common.errors import InputError, format_value, make_unknown_name_error
from hotdice._common.validation import is_iterable, validate_boolean, validate_integer
from hotdice.dice import FACES, Dice, spell
from hotdice.farkle.rules import FARKLES, MAX_POINTS, Rules, dice_left, legal_keeps, score

__all__ = [
    "FARKLE",
    "Move",
    "Position",
    "can_bank",
    "check_not_over",
    "exact_need",
    "has_last_turn",
    "is_on_board",
    "is_race",
    "legal_moves",
    "play",
]

MAX_TURNS = 1_000  # the maximum of `Position.turns`
MOVE_KINDS = ("roll", "bank", "bust", "farkle")  # the values of `Move.then`


@dataclass(frozen=True, kw_only=True)
class Position:
    """The state of the game at the start of a turn, from the view of the player to move.

    `score` is the points banked, and `farkles` counts that player's farkles in a row. A player is
    `on_board` after a first bank; by default, if the score is above 0. `turns` counts the turns
    left, including this one. A game with a `target` and no `turns` is a race, and the rules'
    `floor`, `exact_finish` and `last_turn` apply only to a race. `opponent` is the other player's
    score. The turn is a last turn if `last_turn` is set, or if the rules have one and the opponent
    has reached the target.
    """

    score: int = 0
    farkles: int = 0
    on_board: bool | None = None
    turns: int | None = None
    target: int | None = None
    opponent: int = 0
    opponent_farkles: int = 0
    opponent_on_board: bool | None = None
    last_turn: bool = False

    def swapped(self) -> Position:
        """Return the same game from the opponent's view."""
        return replace(
            self,
            score=self.opponent,
            farkles=self.opponent_farkles,
            on_board=self.opponent_on_board,
            opponent=self.score,
            opponent_farkles=self.farkles,
            opponent_on_board=self.on_board,
        )


class Move(NamedTuple):
    """An action: set aside the dice `keep`, and `then` "bank" or "roll".

    `points` is the turn's total including this keep, and `left` is the number of dice left. `then`
    is "bust", which counts as a farkle, if `points` passes a target that must be hit exactly.
    """

    keep: str
    then: str
    points: int
    left: int

    @property
    def box(self) -> None:
        """Always None: only Yahtzee has boxes."""


FARKLE = Move("", "farkle", 0, 0)
"""The forced move for a throw that has no legal move."""


def legal_moves(rules: Rules, position: Position, dice: Dice, held: int = 0) -> list[Move]:
    """Return the legal moves for the throw `dice`, with `held` points from earlier in the turn.

    Keeps are in descending order of points, each with "bank" before "roll". A farkle has no moves.
    """
    check_not_over(rules, position)
    throw, held = _validate_throw(rules, dice), _validate_points(rules, "the points held", held)
    on_board, need = is_on_board(position), exact_need(rules, position)
    if need is not None and held > need:
        raise InputError(f"the turn is over: {held:,} points held pass the {need:,} needed")
    return [
        move
        for keep, keep_points, left in rank_keeps(rules, throw)
        for move in list_keep_moves(rules, keep, held + keep_points, left, on_board, need)
    ]


@lru_cache(4096)
def rank_keeps(rules: Rules, throw: Dice) -> tuple[tuple[str, int, int], ...]:
    """Return (keep, points, dice left) for each keep of `throw`, in descending order of points."""
    keeps = sorted(legal_keeps(rules, throw).items(), key=lambda item: -item[1])
    return tuple(
        (spell(keep), points, dice_left(len(throw), len(keep), rules.dice))
        for keep, points in keeps
    )


def list_keep_moves(
    rules: Rules, keep: str, points: int, left: int, on_board: bool, need: int | None
) -> tuple[Move, ...]:
    """Return the legal moves with `keep`, which brings the turn's total to `points`.

    `left` is the number of dice left after the keep, and `need` is the result of `exact_need`.
    """
    if need is not None and points > need:
        return (Move(keep, "bust", points, left),)
    roll = Move(keep, "roll", points, left)
    if can_bank(rules, on_board, need, left, points):
        return Move(keep, "bank", points, left), roll
    return (roll,)


def play(rules: Rules, position: Position, move: Move) -> tuple[int, Position]:
    """Validate `move`, and return its reward and the next position.

    The reward is the change in the score, so a penalty is negative. A "roll" does not end the turn:
    it returns 0 and `position`. For a complete turn with unknown dice, pass
    `Move("", "bank", points, 0)`.
    """
    check_not_over(rules, position)
    _validate_move(rules, position, move)
    return apply_move(rules, position, move)


def apply_move(rules: Rules, position: Position, move: Move) -> tuple[int, Position]:
    """Return the reward and the next position, as `play` does, without validation."""
    if move.then == "roll":
        return 0, position
    turns = None if position.turns is None else position.turns - 1
    if move.then == "bank":
        next_score = position.score + move.points
        next_position = replace(position, score=next_score, farkles=0, on_board=True, turns=turns)
        return move.points, next_position
    # A farkle or a bust. The streak wraps to 0 at the farkle that incurs the penalty.
    farkles = (position.farkles + 1) % FARKLES if rules.penalty else 0
    penalty = 0 if farkles else rules.penalty
    next_score = position.score - penalty
    if is_race(position):
        next_score = max(next_score, rules.floor)
    next_position = replace(
        position, score=next_score, farkles=farkles, on_board=is_on_board(position), turns=turns
    )
    return next_score - position.score, next_position


def can_bank(rules: Rules, on_board: bool, need: int | None, dice: int, held: int) -> bool:
    """Return whether `held` points may be banked with `dice` dice left.

    An exact finish of `need` points is exempt from the minimum, which could make it impossible.
    """
    if dice == rules.dice and rules.must_roll_hot_dice:
        return False
    if need is not None and held >= need:
        return held == need
    return held >= rules.minimum(on_board)


def is_on_board(position: Position) -> bool:
    """Return whether the player has banked: `position.on_board` is set, or the score is above 0."""
    return position.score > 0 or bool(position.on_board)


def is_race(position: Position) -> bool:
    """Return whether the game ends at the target, rather than after a fixed number of turns."""
    return position.target is not None and position.turns is None


def has_last_turn(rules: Rules) -> bool:
    """Return whether the other players get a last turn after one reaches the target.

    With `rules.exact_finish` they do not, because nobody could pass the leader.
    """
    return rules.last_turn and not rules.exact_finish


def exact_need(rules: Rules, position: Position) -> int | None:
    """Return the points needed for an exact finish, or None if the turn may pass the target."""
    if rules.exact_finish and position.target is not None and is_race(position):
        return position.target - position.score
    return None


def validate_position(rules: Rules, position: Position) -> None:
    """Raise `InputError` if a field of `position` has a value that cannot occur under `rules`."""
    if not isinstance(position, Position):
        raise InputError(f"a position of Farkle must be a Position, not {format_value(position)}")
    _validate_player(rules, "the", position.score, position.farkles, position.on_board)
    opponent_fields = position.opponent, position.opponent_farkles, position.opponent_on_board
    _validate_player(rules, "the opponent's", *opponent_fields)
    validate_boolean("last_turn", position.last_turn)
    if position.turns is not None:
        validate_integer("the number of turns", position.turns, 1, MAX_TURNS)
    if position.target is not None:
        validate_integer("the target", position.target, 1 if is_race(position) else 0, MAX_POINTS)


def _validate_player(
    rules: Rules, owner: str, points: int, farkles: int, on_board: bool | None
) -> None:
    """Validate one player's fields. `points` is the score. Error messages start with `owner`."""
    min_score = -MAX_POINTS if rules.penalty else 0
    validate_integer(f"{owner} score", points, min_score, MAX_POINTS)
    if points % rules.step:
        raise InputError(
            f"{owner} score cannot be {points:,}: every score is a multiple of {rules.step:,}"
        )
    max_farkles = FARKLES - 1 if rules.penalty else MAX_TURNS  # a penalty resets the streak
    validate_integer(f"{owner} farkles in a row", farkles, 0, max_farkles)
    if on_board is not None and not validate_boolean("on_board", on_board) and points > 0:
        raise InputError(f"{owner} score is {points:,}, so that player is on the board")


_last_validated: tuple[Rules, Position] | None = None


def check_not_over(rules: Rules, position: Position) -> None:
    """Raise `InputError` if `position` is invalid or terminal, so that no turn can be played."""
    # A training loop passes the same objects for every throw of a turn, so the last valid pair is
    # cached by identity.
    global _last_validated
    cached = _last_validated
    if cached is None or cached[0] is not rules or cached[1] is not position:
        _validate_nonterminal(rules, position)
        _last_validated = rules, position


def _validate_nonterminal(rules: Rules, position: Position) -> None:
    if isinstance(position, Position) and position.turns == 0:
        raise InputError("the game is over: no turns are left")
    validate_position(rules, position)
    if position.last_turn and not has_last_turn(rules):
        raise InputError("these rules give no last turn")
    if position.last_turn and position.score > position.opponent:
        raise InputError("the game is over: the last turn belongs to the player who is behind")
    if position.target is None or not is_race(position):
        return
    min_score, max_score = sorted((position.score, position.opponent))
    if min_score < rules.floor:
        raise InputError(f"a score of {min_score:,} is below the floor of {rules.floor:,}")
    # With a last turn, the opponent's reaching the target does not end the game.
    deciding_score = position.score if has_last_turn(rules) else max_score
    if deciding_score >= position.target:
        raise InputError(
            f"the game is over: {deciding_score:,} has reached the target of {position.target:,}"
        )


def _validate_throw(rules: Rules, dice: Dice) -> Dice:
    """Return `dice` as a sorted tuple, or raise `InputError` if it is not a possible throw."""
    if isinstance(dice, str | bytes) or not hasattr(dice, "__len__") or not is_iterable(dice):
        raise InputError(
            f"a throw is a tuple of faces, such as (1, 1, 4), not {format_value(dice)}"
        )
    if not 1 <= len(dice) <= rules.dice:
        raise InputError(f"a throw has 1 to {rules.dice} dice, not {len(dice):,}")
    for die in dice:
        if type(die) is not int or die not in FACES:
            validate_integer("a die", die, FACES[0], FACES[-1])  # accepts NumPy integers
    return tuple(sorted(dice))


def _validate_points(rules: Rules, name: str, points: int, maximum: int = MAX_POINTS) -> int:
    """Return `points` as an int, if it is a multiple of `rules.step` from 0 to `maximum`."""
    points = validate_integer(name, points, 0, maximum)
    if points % rules.step:
        raise InputError(
            f"{name} cannot be {points:,}: every score is a multiple of {rules.step:,}"
        )
    return points


def _validate_move(rules: Rules, position: Position, move: Move) -> None:
    """Raise `InputError` unless `legal_moves` returns `move` for some throw and points held."""
    if not isinstance(move, Move):
        raise InputError(f"a move of Farkle must be a Move, not {format_value(move)}")
    if move.then not in MOVE_KINDS:
        raise make_unknown_name_error("ending of a move", move.then, MOVE_KINDS)
    if move.then == "farkle":
        if move != FARKLE:
            raise InputError("a farkle keeps no dice and has no points: play FARKLE")
        return
    # The points held can be `MAX_POINTS` before the keep adds to them.
    points = _validate_points(rules, "a move's points", move.points, 2 * MAX_POINTS)
    is_complete_turn = (move.keep, move.then, move.left) == ("", "bank", 0)
    if not is_complete_turn:
        _validate_keep(rules, move)

    on_board, need = is_on_board(position), exact_need(rules, position)
    if need is not None and points > need:
        if move.then != "bust":
            raise InputError(f"cannot {move.then}: {points:,} points pass the {need:,} needed")
        if points - _score_keep(rules, move.keep) > need:
            raise InputError(f"before this keep, the turn had passed the {need:,} needed")
    elif move.then == "bust":
        raise InputError("a move is a bust only if it passes a target that must be hit exactly")
    elif move.then == "bank" and not can_bank(rules, on_board, need, move.left, points):
        if move.left == rules.dice and rules.must_roll_hot_dice:
            raise InputError("cannot bank: under these rules hot dice must be rolled")
        raise InputError(f"cannot bank {points:,}: the minimum is {rules.minimum(on_board):,}")


def _validate_keep(rules: Rules, move: Move) -> None:
    """Raise `InputError` unless `move.keep` scores and agrees with `points` and `left`."""
    keep = move.keep
    is_face_string = isinstance(keep, str) and not keep.strip("123456")
    if not is_face_string or not 1 <= len(keep) <= rules.dice:
        raise InputError(
            f"a keep is 1 to {rules.dice} faces, such as '115', not {format_value(keep)}"
        )
    keep_points = _score_keep(rules, keep)
    if not keep_points:
        raise InputError(f"cannot keep {keep}: every die that is kept must score")
    if move.points < keep_points:
        raise InputError(
            f"keeping {keep} makes {keep_points:,} points or more, not {move.points:,}"
        )
    left = validate_integer("the dice left", move.left, 1, rules.dice)
    # A keep leaves at most the other dice, or all the dice if they are hot dice.
    if rules.dice - len(keep) < left < rules.dice:
        raise InputError(f"keeping {keep} cannot leave {left} of the game's {rules.dice} dice")


@lru_cache(4096)
def _score_keep(rules: Rules, keep: str) -> int:
    return score(rules, tuple(map(int, keep)))
