"""The loss of each move of a Farkle policy against optimal play, accumulated by decision."""

from dataclasses import dataclass
from functools import cache

from hotdice._common.noise import COST_TOLERANCE, select_largest
from hotdice.farkle._evaluation import simulation
from hotdice.farkle._evaluation.simulation import (
    Policy,
    QFunction,
    SimulatedGames,
    ThrowRecord,
    TurnPolicy,
)
from hotdice.farkle.moves import Move, Position
from hotdice.farkle.turn import reach
from hotdice.player.advice.farkle import FarkleQuery, format_move
from hotdice.player.evaluation.evaluation import Decision
from hotdice.player.results.result import PositionFields

PRUNING_PROBABILITY = 1e-6  # a turn state with at most this reach probability is not enumerated


@dataclass
class _Mistake:
    """One decision's totals. `position`, `throw` and `best_move` are its costliest example."""

    position: Position
    throw: ThrowRecord
    best_move: Move
    example_cost: float = 0.0
    expected_visits: float = 0.0
    cost: float = 0.0


class MistakeAccumulator:
    """The expected visits and cost of each suboptimal decision.

    Throws count as one decision if they have the same number of dice and points held, their played
    moves have the same outcome, and so do their best moves.
    """

    def __init__(self, query: FarkleQuery) -> None:
        self._rules, self._goal = query.rules, query.goal
        self._has_opening_minimum = query.has_opening_minimum
        self._mistakes: dict[object, _Mistake] = {}

    def record_turn(self, position: Position, policy: Policy, weight: float) -> None:
        """Enumerate the turn that `policy` plays from `position`. `weight` is the fraction of all
        turns that start there."""
        q_function = cache(self._goal.solver(self._rules, position).worth)
        choose_best = _build_greedy_turn_policy(q_function, position)

        def record_throw(throw: ThrowRecord, probability: float) -> None:
            self._record_throw(position, q_function, choose_best, throw, weight * probability)

        # The number of turn states grows with the truncation depth, so prune more if that is large.
        threshold = PRUNING_PROBABILITY * max(1, reach(self._rules) // 500)
        simulation.evaluate_turn_policy(
            self._rules, position, policy(position), record_throw, threshold
        )

    def record_games(self, games: SimulatedGames) -> list[float]:
        """Record the strategy's moves in `games`, and return the total loss of each game."""
        get_q_function = simulation.build_optimal_q_functions(self._rules, self._goal)
        weight = 1 / len(games.values)
        losses = []
        for turns in games:
            loss = 0.0
            for turn in turns:
                if not turn.is_own:
                    continue
                position = turn.position
                q_function = get_q_function(position)
                choose_best = _build_greedy_turn_policy(q_function, position)
                for throw in turn.throws:
                    loss += self._record_throw(position, q_function, choose_best, throw, weight)
            losses.append(loss)
        return losses

    def find_costliest(self, count: int) -> tuple[Decision, ...]:
        """Return the `count` costliest decisions. Ties are in the order of first recording."""
        mistakes = select_largest(
            self._mistakes.values(), lambda mistake: mistake.cost, count=count
        )
        return tuple(map(self._build_decision, mistakes))

    def _record_throw(
        self,
        position: Position,
        q_function: QFunction,
        choose_best: TurnPolicy,
        throw: ThrowRecord,
        expected_visits: float,
    ) -> float:
        """Add `expected_visits` to the decision of `throw`, and return the loss of its move."""
        if len(throw.legal_moves) < 2:
            return 0.0
        best_move = choose_best(throw.dice, throw.held, throw.legal_moves)
        if throw.move is best_move:
            return 0.0
        best_value, played_value = q_function(best_move), q_function(throw.move)
        if self._goal.tied(best_value, played_value):
            return 0.0
        loss = best_value - played_value
        cost = expected_visits * loss
        key = len(throw.dice), throw.held, _get_outcome(throw.move), _get_outcome(best_move)
        mistake = self._mistakes.setdefault(key, _Mistake(position, throw, best_move))
        if cost > mistake.example_cost * (1 + COST_TOLERANCE):
            mistake.position, mistake.throw, mistake.best_move = position, throw, best_move
            mistake.example_cost = cost
        mistake.expected_visits += expected_visits
        mistake.cost += cost
        return loss

    def _build_decision(self, mistake: _Mistake) -> Decision:
        fields: PositionFields = {"held": mistake.throw.held}
        for keyword in self._goal.reads:
            if self._has_opening_minimum or keyword != "opponent_on_board":
                fields[keyword] = getattr(mistake.position, keyword)
        if self._has_opening_minimum:
            fields["on_board"] = bool(mistake.position.on_board)
        return Decision(
            dice=mistake.throw.dice,
            position=fields,
            where=_format_position(fields),
            played=format_move(mistake.throw.move),
            best=format_move(mistake.best_move),
            loss=mistake.cost / mistake.expected_visits,
            times=mistake.expected_visits,
            cost=mistake.cost,
        )


def _build_greedy_turn_policy(q_function: QFunction, position: Position) -> TurnPolicy:
    """Return the turn policy that maximizes `q_function`, with the tie-breaking of optimal play."""
    return simulation.build_greedy_policy(lambda _: q_function)(position)


def _get_outcome(move: Move) -> tuple[str, int, int]:
    """Return the fields of `move` that determine the next state: all but the faces kept."""
    return move.then, move.points, move.left


def _format_position(fields: PositionFields) -> str:
    numeric_keywords = ("held", "score", "opponent", "farkles", "turns")
    parts = [f"{key} {fields[key]:,}" for key in numeric_keywords if fields.get(key)] or ["held 0"]
    if not fields.get("on_board", True):
        parts.append("off the board")
    return ", ".join(parts)
