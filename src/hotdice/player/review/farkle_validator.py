"""The replay validator for Farkle, and the validation of the end of a game."""

import re
from itertools import pairwise

from hotdice._common import parsing
from hotdice._common.errors import InputError
from hotdice.dice import spell
from hotdice.farkle import moves
from hotdice.farkle.moves import FARKLE, Move, Position, has_last_turn
from hotdice.farkle.rules import MAX_POINTS, Rules, dice_left
from hotdice.player.advice.farkle import format_move
from hotdice.player.logs.errors import make_ambiguity_error
from hotdice.player.logs.records import Log, PlayerName, ThrowRecord, TotalRecord
from hotdice.player.logs.tokenizer import Dialect
from hotdice.player.review.replay import (
    ReplayStep,
    ReplayTurn,
    ReplayValidator,
    find_next_throws,
    validate_points,
)

type FarkleTurn = ReplayTurn[Position, Move]
type Positions = dict[PlayerName, Position]  # in playing order

_TERMINATORS = {
    **dict.fromkeys(["bank", "banks", "banked", "stop", "stops", "pass", "passes"], "bank"),
    **dict.fromkeys(["farkle", "farkled", "farkel", "zilch", "zonk", "bust", "busted"], "farkle"),
    **dict.fromkeys(["stopped", "stay", "stayed", "stannade"], "bank"),
    **dict.fromkeys(["farkles", "raté", "ingapoäng"], "farkle"),
}
# A column of turn points rises or stays level this many times in a row by chance in few games.
_MIN_RUNNING_TOTAL_STEPS = 4


def build_dialect(rules: Rules) -> Dialect:
    return Dialect(
        dice_count=rules.dice,
        terminators=_TERMINATORS,
        valid_terminators=("bank", "farkle"),
        get_next_dice_counts=lambda thrown, kept: [dice_left(thrown, kept, rules.dice)],
        point_range=range(rules.step, MAX_POINTS),
        game_name_points=0,
    )


def _resolve_running_totals(log: Log) -> None:
    """Convert a log of bare numbers to turn points, if they are running totals.

    They may be if they never fall. The title or a stated total must then decide.
    """
    throws = log.throws
    if not all(throw.is_bare_number or throw.terminator == "farkle" for throw in throws):
        return
    columns: dict[PlayerName, list[ThrowRecord]] = {}
    for throw in throws:
        if throw.final_points and throw.is_bare_number:
            columns.setdefault(throw.player, []).append(throw)
    steps = [
        (later, (later.final_points or 0) - (earlier.final_points or 0))
        for column in columns.values()
        for earlier, later in pairwise(column)
    ]
    if not any(rise for _, rise in steps) or any(rise < 0 for _, rise in steps):
        return
    totals = {total.player: total.value for total in log.records if isinstance(total, TotalRecord)}
    is_declared = re.search(r"(?i)running totals?|cumulative", log.title) is not None
    if not totals and not is_declared and len(steps) >= _MIN_RUNNING_TOTAL_STEPS:
        with parsing.locate_errors(log.name, throws[-1].line_number):
            fix = 'end the log with a line of totals, or give it the title "running totals"'
            raise make_ambiguity_error(
                "a column that never falls", "each turn's points", "running totals", fix=fix
            )
    last_values = {player: column[-1].final_points for player, column in columns.items()}
    if (is_declared and not totals) or last_values.items() <= totals.items():
        for throw, rise in steps:
            throw.terminator, throw.final_points = "bank" if rise else "farkle", rise


def resolve_ambiguous_banks(rules: Rules, log: Log) -> None:
    """Resolve running totals, and turn each trailing "score (600)" into a bank if the player's
    next throw can start a turn."""
    _resolve_running_totals(log)
    throws = log.throws
    for throw, next_throw in zip(throws, find_next_throws(throws)):
        if not throw.may_bank:
            continue
        if next_throw is None:
            log.notes.append(
                f"Line {throw.line_number} is taken to give the points so far. If they were "
                "banked, write bank."
            )
        elif len(next_throw.dice) in (0, rules.dice):
            throw.terminator = "bank"
            throw.final_points, throw.interim_points = throw.interim_points, None


class FarkleValidator(ReplayValidator[Position, Move]):
    """Replays one player's throws. The turn state is `dice_left` and `held_points`."""

    terminator_description = "with bank or farkle"

    def __init__(
        self, rules: Rules, player: PlayerName, position: Position, notes: list[str]
    ) -> None:
        super().__init__(player, position, notes)
        self.rules = rules
        self.dice_left = rules.dice
        self.held_points = 0
        self.previous_throw: ThrowRecord | None = None

    def apply_throw(self, throw: ThrowRecord, next_throw: ThrowRecord | None) -> None:
        if not self.is_in_turn:
            if self._is_restated_penalty(throw):
                return
            self._validate_turn_start(throw)
            self._reject_unlabeled_total(throw, next_throw)
            self.start_turn(throw)
            self.dice_left, self.held_points = self.rules.dice, 0
        if throw.dice:
            self._apply_dice(throw, has_next_throw=next_throw is not None)
        elif throw.terminator == "farkle" or (throw.final_points or 0) < 0 < self.position.farkles:
            self._finish_without_decision(throw, FARKLE)
        elif throw.terminator == "bank" and throw.final_points is not None:
            self._finish_without_decision(throw, self._build_bank_move(throw.final_points))
        else:
            raise InputError("a turn that banks needs its dice or its points, as in bank 800")
        self.previous_throw = throw

    def list_valid_totals(self, kind: str) -> list[int]:
        score = self.position.score
        if kind in ("total", "final score"):
            return [score]
        if kind not in ("subtotal", "running total"):
            return []
        if self.is_in_turn:
            return [score, self.held_points, score + self.held_points]
        return [score, *(turn.points for turn in self.turns[-1:])]

    def can_omit_turns(self, is_at_start: bool) -> bool:
        position = self.turns[0].start_position
        return is_at_start and bool(position.score or position.farkles)

    def _is_restated_penalty(self, throw: ThrowRecord) -> bool:
        """Return whether `throw`, such as "penalty -500", only states the last turn's penalty."""
        previous = self.previous_throw
        if not previous or throw.dice or throw.turn_number not in (None, previous.turn_number):
            return False
        return not previous.final_points and throw.final_points == self.turns[-1].points < 0

    def _reject_unlabeled_total(self, throw: ThrowRecord, next_throw: ThrowRecord | None) -> None:
        """Raise if the player's last line is a bare number that equals the sum of several banks."""
        is_last_number = throw.is_bare_number and not next_throw and throw.turn_number is None
        if is_last_number and throw.final_points == self.position.score:
            has_only_numbers = self.previous_throw and self.previous_throw.is_bare_number
            if sum(turn.points > 0 for turn in self.turns) > bool(has_only_numbers):
                fix = "write bank or total before it"
                raise make_ambiguity_error(
                    f"{throw.final_points:,}", "a turn", "the total", fix=fix
                )

    def _validate_turn_start(self, throw: ThrowRecord) -> None:
        previous = self.previous_throw
        if previous and throw.follows_throw:
            raise InputError(
                f"the turn ended with a {previous.terminator or 'farkle'}, but more dice follow"
            )
        is_bare_farkle = throw.terminator == "farkle" and not throw.dice and not throw.turn_number
        if previous and not previous.terminator and is_bare_farkle:
            raise make_ambiguity_error(
                "'farkle'",
                f"the end of line {previous.line_number}",
                "another turn",
                fix=f"end line {previous.line_number} with the word",
            )
        moves.check_not_over(self.rules, self.position)

    def _finish_without_decision(self, throw: ThrowRecord, move: Move) -> None:
        """End the turn with `move`, which is a farkle or a bank whose dice are unknown."""
        self.add_step(ReplayStep(throw.line_number, throw.dice, [], [move]))
        self.finish_turn(*moves.play(self.rules, self.position, move))
        # A farkle may state its penalty, or the points that it forfeits.
        points, stated_points = self.turns[-1].points, throw.final_points or 0
        has_unknown_forfeit = (
            stated_points > 0 and len(self.turns[-1].steps) == 1 and not throw.dice
        )
        if abs(stated_points) not in (0, abs(points), self.held_points) and not has_unknown_forfeit:
            outcome = f"costs {-points:,}" if points else "scores 0 and has no penalty"
            raise InputError(f"the log says {stated_points:,} points, but this farkle {outcome}")

    def _apply_dice(self, throw: ThrowRecord, has_next_throw: bool) -> None:
        line_number, dice = throw.line_number, throw.dice
        legal_moves = self._list_legal_moves(throw)
        if not legal_moves:
            self._finish_without_decision(throw, FARKLE)
            return
        if not (throw.has_keep or throw.terminator or throw.rolls_again or has_next_throw):
            self.add_step(ReplayStep(line_number, dice, legal_moves, played_moves=[]))
            return
        candidates = _filter_moves_by_keep(throw, legal_moves)
        move = self._select_played_move(throw, candidates, has_next_throw)
        if move is None:
            played_text = f"keep {candidates[0].keep}"
            self.add_step(ReplayStep(line_number, dice, legal_moves, candidates, played_text))
            return

        self.add_step(ReplayStep(line_number, dice, legal_moves, [move]))
        keep_points = move.points - self.held_points
        if throw.interim_points not in (None, move.points, keep_points):
            self.notes.append(
                f"Line {line_number} says {throw.interim_points:,} points, but keeping {move.keep} "
                f"scores {keep_points:,}, which makes {move.points:,} for the turn."
            )
        if move.then != "roll":
            self.finish_turn(*moves.play(self.rules, self.position, move))
        elif throw.terminator:  # "farkle" after a keep refers to the next throw
            self.held_points = move.points
            self._finish_without_decision(throw, FARKLE)
        else:
            self.dice_left, self.held_points = move.left, move.points

    def _list_legal_moves(self, throw: ThrowRecord) -> list[Move]:
        """Validate the dice of `throw`, and return their legal moves. A farkle has none."""
        dice, previous = throw.dice, self.previous_throw
        if len(dice) != self.dice_left:
            quantifier = "many" if len(dice) > self.dice_left else "few"
            detail = f"{spell(dice)} is {len(dice)}, with {self.dice_left} left to roll"
            if self.held_points and previous and previous.line_number != throw.line_number:
                detail += "; if this is a new turn, end the one above with bank or farkle"
            raise InputError(f"too {quantifier} dice: {detail}")
        legal_moves = moves.legal_moves(self.rules, self.position, dice, self.held_points)
        if not legal_moves and (
            throw.resolve_keep(dice) or throw.rolls_again or throw.terminator == "bank"
        ):
            raise InputError(f"{spell(dice)} does not score: it is a farkle")
        return legal_moves

    def _select_played_move(
        self, throw: ThrowRecord, candidates: list[Move], has_next_throw: bool
    ) -> Move | None:
        """Return the move that `throw` records, out of `candidates`, which all have its keep.

        Return None if the log stops before the choice between banking and rolling.
        """
        move_by_continuation = {move.then: move for move in candidates}
        points = candidates[0].points
        if bust_move := move_by_continuation.get("bust"):
            if throw.terminator == "bank" or throw.rolls_again:
                raise InputError(f"{points:,} passes the target, so the turn is bust")
            return bust_move

        if throw.terminator != "bank":
            roll_move = move_by_continuation["roll"]
            if throw.next_dice_count not in (None, roll_move.left):
                raise InputError(
                    f"the log rolls {throw.next_dice_count} dice, but the move is: "
                    f"{format_move(roll_move)}"
                )
            return roll_move if throw.terminator or throw.rolls_again or has_next_throw else None

        if throw.rolls_again:
            raise InputError("expected the next throw's dice between 'roll' and 'bank'")
        if bank_move := move_by_continuation.get("bank"):
            validate_points(throw.final_points, points, format_move(bank_move))
            return bank_move
        raise self._make_illegal_bank_error(points)

    def _make_illegal_bank_error(self, points: int) -> InputError:
        minimum = self._get_bank_minimum()
        if points >= minimum:
            return InputError("cannot bank: under these rules hot dice must be rolled")
        message = f"cannot bank {points:,}: the minimum is {minimum:,}"
        if points >= self.rules.minimum(on_board=True):
            message += " for a first bank; if there was one before the log, give --on-board"
        return InputError(message)

    def _get_bank_minimum(self) -> int:
        """Return the rules' minimum bank, or the points of an exact finish if those are fewer."""
        minimum = self.rules.minimum(moves.is_on_board(self.position))
        return min(minimum, moves.exact_need(self.rules, self.position) or minimum)

    def _build_bank_move(self, points: int) -> Move:
        """Validate the `points` of a bank whose dice are unknown, and return the move."""
        minimum = self._get_bank_minimum()
        maximum = moves.exact_need(self.rules, self.position) or MAX_POINTS
        if points % self.rules.step or not minimum <= points <= maximum:
            raise InputError(
                f"cannot bank {points:,}: a bank here is a multiple of {self.rules.step:,}, from "
                f"{minimum:,} to {maximum:,}"
            )
        return Move("", "bank", points, 0)


def _filter_moves_by_keep(throw: ThrowRecord, legal_moves: list[Move]) -> list[Move]:
    """Return the legal moves with the keep of `throw`. "bank" alone keeps all scoring dice."""
    kept_dice = throw.resolve_keep(throw.dice)
    first_move = legal_moves[0]
    if kept_dice:
        keep = spell(kept_dice)
    elif throw.terminator == "farkle" and first_move.then != "bust":
        raise InputError(f"{spell(throw.dice)} is not a farkle: {first_move.keep} scores")
    elif kept_dice is None and throw.terminator == "bank":
        keep = next((move for move in legal_moves if move.then != "bust"), first_move).keep
    elif kept_dice is None and throw.terminator:
        keep = first_move.keep
    else:
        raise InputError(
            f"say which dice of {spell(throw.dice)} were kept, with the word keep, as in keep "
            f"{first_move.keep}; at least one must be"
        )
    candidates = [move for move in legal_moves if move.keep == keep]
    if not candidates:
        raise InputError(f"cannot keep {keep}: every die kept must score, and these do not")
    return candidates


def validate_game_end(
    rules: Rules, log_name: str, initial_positions: Positions, turns: list[FarkleTurn]
) -> None:
    """Raise at the first of `turns` that follows the end of a game played to `rules.target`."""
    players = list(initial_positions)
    initial_scores = [position.score for position in initial_positions.values()]
    first_position = initial_positions[players[0]]
    top_score = max(first_position.opponent, *initial_scores)

    # The players who still have a last turn. It is None until the target is reached.
    pending_players: set[PlayerName] | None = None
    if top_score >= rules.target or first_position.last_turn:
        # The log starts in the last round, which continues up to the first player at the target.
        finished_indices = (
            index for index, score in enumerate(initial_scores) if score >= rules.target
        )
        pending_count = next(finished_indices, 1)
        pending_players = set(players[:pending_count]) if has_last_turn(rules) else set()

    for turn in turns:
        if pending_players is not None and turn.player not in pending_players:
            with parsing.locate_errors(log_name, turn.line_number):
                raise _make_game_over_error(top_score, rules.target)
        score = turn.latest_position.score
        top_score = max(top_score, score)
        if pending_players is None and score >= rules.target:
            pending_players = set(players) if has_last_turn(rules) else set()
        if pending_players is not None:
            pending_players.discard(turn.player)


def find_leader(rules: Rules, initial_positions: Positions, turns: list[FarkleTurn]) -> PlayerName:
    """Return the first player to have the highest score, or None if it is below the target."""
    scores = [(player, position.score) for player, position in initial_positions.items()]
    scores += [(turn.player, turn.end_position.score) for turn in turns if turn.end_position]
    leader, top_score = max(scores, key=lambda pair: pair[1])
    return leader if top_score >= rules.target else None


def _make_game_over_error(top_score: int, target: int) -> InputError:
    if top_score < target:
        return InputError("the game is over: the last turn has been played")
    return InputError(f"the game is over: {top_score:,} has reached the target of {target:,}")
