"""The objectives of a Farkle player, and the optimal turn for each.

Every goal uses the same `Turn` with different terminal values. A bank or a farkle leads by
`moves.play` to a next position, and its terminal value is the reward plus that position's value:

    turn     the points banked; 0 for a farkle
    average  the change in the score, plus the bias (relative value) of the next farkle streak
    total    the change in the score, plus the maximum expected total of the remaining turns
    target   the maximum probability of reaching the target in the remaining turns
    race     1, plus the minimum expected turns from the next position
    win      1, minus the win probability of the opponent, who moves next

>>> from hotdice.farkle.moves import Position
>>> from hotdice.farkle.rules import PRESETS
>>> facebook = PRESETS["facebook"]
>>> round(value(facebook, "total", Position(turns=10)), 2)
5464.05
>>> solve(facebook, "race", Position(score=9000)).banks(dice=4, held=700)
True
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from hotdice._common.errors import InputError, format_value, make_unknown_name_error
from hotdice._common.goal import Goal as BaseGoal
from hotdice._common.tables import Table
from hotdice.farkle import grid, moves
from hotdice.farkle._evaluation import batch_policies
from hotdice.farkle._evaluation.batch_policies import BatchPolicy, require_target, require_turns
from hotdice.farkle._solvers import backward_induction, policy_iteration, two_players
from hotdice.farkle._solvers.batch import build_points_batch, build_turn_batch
from hotdice.farkle.grid import Floats, Ints
from hotdice.farkle.moves import FARKLE, Position, apply_move, has_last_turn, is_on_board
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import Turn, cut_off

__all__ = ["GOALS", "Goal", "find", "setting", "solve", "table", "value"]

type Columns = dict[str, np.ndarray]


@dataclass(frozen=True, kw_only=True)
class Goal(BaseGoal):
    """An objective of Farkle.

    It has a `name`, a description of its values (`meaning`, `unit`, `lower_is_better`), the fields
    of a position that it `reads`, and a `solver`, which returns the optimal `Turn`.

    Its horizon is one turn (`is_one_turn`), infinite (`is_long_run`), the position's `turns`
    (`has_turn_limit`), or until a player banks the target (`is_race`). A goal that `has_target`
    reads the score, and one that `has_opponent` is for two players.
    """

    solver: Callable[[Rules, Position], Turn]
    tabulate: Callable[[Rules, Position], Columns]
    rate: Callable[[Rules], float] | None = None  # the goal's value, if it is not `Turn.value`
    move_meaning: str = ""  # the meaning of the turn's values, if `rate` is set
    best_policy: Callable[[Rules], BatchPolicy] | None = None  # only for one player
    is_one_turn: bool = False
    is_long_run: bool = False
    has_turn_limit: bool = False
    is_race: bool = False
    has_target: bool = False
    has_opponent: bool = False


def find(name: str) -> Goal:
    """Return the goal called `name`, ignoring case."""
    if not isinstance(name, str) or name.lower() not in GOALS:
        raise make_unknown_name_error("goal", name, GOALS)
    return GOALS[name.lower()]


def setting(rules: Rules, goal: Goal, position: Position) -> tuple[Rules, Position]:
    """Validate `position`, and return the canonical rules and position for `goal`.

    Fields that the goal does not read are reset. In a race, the rules take the position's target.
    """
    if not isinstance(position, Position):
        raise InputError(f"a position of Farkle must be a Position, not {format_value(position)}")
    fields = ("score", "farkles", "on_board", *goal.reads)
    position = Position(**{field: getattr(position, field) for field in fields})
    if goal.is_race and position.target is None:
        position = replace(position, target=rules.target)
    if goal.has_turn_limit and position.turns is None:
        raise InputError(f"the goal {goal.name!r} needs the number of turns left")
    if goal.has_target and position.target is None:
        raise InputError(f"the goal {goal.name!r} needs a target")
    moves.validate_position(rules, position)
    if goal.is_race:
        rules = replace(rules, target=require_target(position))
    elif goal.has_target and rules.exact_finish:
        raise InputError(
            f"the goal {goal.name!r} counts any score from the target up, so it cannot have the "
            "rule exact_finish; the goals race and win can"
        )
    return rules, replace(position, on_board=is_on_board(position))


def solve(rules: Rules, goal: str = "turn", position: Position | None = None) -> Turn:
    """Return the optimal turn from `position`. Its values are in the unit of `goal`."""
    objective = find(goal)
    return objective.solver(
        *setting(rules, objective, Position() if position is None else position)
    )


def value(rules: Rules, goal: str = "turn", position: Position | None = None) -> float:
    """Return the optimal state value of `position`; for "average", the points per turn."""
    turn, get_rate = solve(rules, goal, position), find(goal).rate
    return get_rate(rules) if get_rate else turn.value


def table(rules: Rules, goal: str = "turn", position: Position | None = None) -> Table:
    """Return the optimal state value of every position from which a turn can start.

    The table has a column for each field that varies. `position` supplies `turns` and `target`. For
    "turn", the rows are turn states instead: the `dice` to throw and the points `held`.
    """
    objective = find(goal)
    columns = objective.tabulate(
        *setting(rules, objective, Position() if position is None else position)
    )
    return Table(columns, f"Farkle: {objective.meaning}")


# Each goal has a function for its optimal turn, one for its table and one for its policy.


def _solve_single_turn(rules: Rules, position: Position) -> Turn:
    return Turn(rules, on_board=is_on_board(position))


def _tabulate_single_turn(rules: Rules, position: Position) -> Columns:
    turn = _solve_single_turn(rules, position)
    held, dice = _build_product(range(0, cut_off(rules) + 1, rules.step), range(rules.dice, 0, -1))
    values = list(map(turn.best, dice.tolist(), held.tolist()))
    return {"dice": dice, "held": held, "value": np.array(values)}


def _build_single_turn_policy(rules: Rules) -> BatchPolicy:
    minimums = grid.build_modes(rules).minimum
    outcomes = batch_policies.solve_with_minimums(rules, minimums, stop_at_minimum=False)
    return batch_policies.make_mode_policy(outcomes)


def _solve_average_turn(rules: Rules, position: Position) -> Turn:
    bias = policy_iteration.solve_average_reward(rules)[1:]
    return _build_points_turn(rules, position, bias)


def _get_average_reward(rules: Rules) -> float:
    return float(policy_iteration.solve_average_reward(rules)[0])


def _tabulate_average(rules: Rules, position: Position) -> Columns:
    """Return the average reward, equal in all modes, and the bias in the column `lasting`."""
    solution = policy_iteration.solve_average_reward(rules)
    average_reward, bias = solution[0], solution[1:]
    mode_columns = _build_mode_columns(rules, np.arange(len(bias)))
    return {**mode_columns, "value": np.full(len(bias), average_reward), "lasting": bias}


def _build_average_policy(rules: Rules) -> BatchPolicy:
    bias = policy_iteration.solve_average_reward(rules)[1:]
    outcomes = policy_iteration.compute_greedy_average_policy(rules, bias)
    return batch_policies.make_mode_policy(outcomes)


def _solve_total_turn(rules: Rules, position: Position) -> Turn:
    later_turn_count = require_turns(position) - 1
    next_values = backward_induction.get_expected_totals(rules, later_turn_count)[later_turn_count]
    return _build_points_turn(rules, position, next_values)


def _tabulate_total(rules: Rules, position: Position) -> Columns:
    horizon = require_turns(position)
    turns, modes = _build_product(range(horizon, 0, -1), range(grid.build_modes(rules).size))
    values = backward_induction.get_expected_totals(rules, horizon)[turns, modes]
    return {"turns": turns, **_build_mode_columns(rules, modes), "value": values}


def _build_total_policy(rules: Rules) -> BatchPolicy:
    @cache
    def compute_outcomes(later_turn_count: int) -> Floats:
        totals = backward_induction.get_expected_totals(rules, later_turn_count)
        return build_points_batch(rules, totals[later_turn_count]).compute_outcomes()[:, None]

    return lambda position, scores: compute_outcomes(require_turns(position) - 1)


def _solve_target_turn(rules: Rules, position: Position) -> Turn:
    """Return the turn that maximizes the probability of the target after the remaining turns."""
    later_turn_count = require_turns(position) - 1
    need = require_target(position) - position.score
    get_probabilities = backward_induction.make_target_lookup(
        rules, later_turn_count, need + rules.penalty
    )
    farkle_reward, next_position = apply_move(rules, position, FARKLE)
    next_mode = grid.get_mode(rules, next_position)
    farkle_value = get_probabilities(next_mode, np.array([need - farkle_reward]))[0]
    return Turn(
        rules,
        lambda points: get_probabilities(0, need - points),
        farkle_value,
        is_on_board(position),
    )


def _tabulate_target(rules: Rules, position: Position) -> Columns:
    """Return rows from the lowest score that penalties can reach to the first certain success."""
    horizon, target = require_turns(position), require_target(position)
    max_penalty = backward_induction.compute_max_penalty(rules, horizon) * rules.step
    min_score = min(position.score, 0) - max_penalty
    max_need = grid.count_steps(rules, target - min_score)
    probabilities = backward_induction.solve_target_probabilities(rules, horizon, max_need)
    score_range = np.arange(min_score, target + max_penalty + rules.step, rules.step)
    state_modes, state_scores = _list_player_states(rules, score_range)
    turns, states = _build_product(range(horizon, 0, -1), range(len(state_modes)))
    modes, scores = state_modes[states], state_scores[states]
    need_indices = grid.count_steps(rules, target - scores + max_penalty)
    return {
        "turns": turns,
        "score": scores,
        **_build_mode_columns(rules, modes),
        "target": np.full(len(turns), target),
        "value": probabilities[turns, modes, need_indices],
    }


def _build_target_policy(rules: Rules) -> BatchPolicy:
    """Return the policy of `_solve_target_turn`, for many scores in one call."""

    @lru_cache(1)
    def compute_outcomes(later_turn_count: int, max_need: int) -> Floats:
        """Return the outcomes at [mode, max_need - need, t], with needs in steps."""
        horizon = backward_induction.round_up_horizon(later_turn_count)
        probabilities = backward_induction.solve_target_probabilities(rules, horizon, max_need)
        return build_turn_batch(rules, probabilities[later_turn_count, :, ::-1]).compute_outcomes()

    def get_outcomes(position: Position, scores: Ints) -> Floats:
        needs = grid.count_steps(rules, require_target(position) - scores)
        penalty = grid.count_steps(rules, rules.penalty)
        max_need = backward_induction.round_up_need(int(needs.max()) + penalty)
        outcomes = compute_outcomes(require_turns(position) - 1, max_need)
        return outcomes.take(max_need - needs, axis=1, mode="clip")

    return get_outcomes


def _solve_race_turn(rules: Rules, position: Position) -> Turn:
    grid.get_state_index(rules, position)  # raises for a score below the floor
    if position.score >= rules.target:
        return _build_terminal_turn(rules, position, 0.0, lower_is_better=True)
    next_values = 1 + policy_iteration.solve_race(rules)
    return build_turn(rules, position, next_values, lower_is_better=True)


def _tabulate_race(rules: Rules, position: Position) -> Columns:
    expected_turns = policy_iteration.solve_race(rules)
    modes, scores, score_indices = _list_race_states(rules)
    return {
        "score": scores,
        **_build_mode_columns(rules, modes),
        "target": np.full(len(modes), rules.target),
        "value": expected_turns[modes, score_indices],
    }


def _build_race_policy(rules: Rules) -> BatchPolicy:
    def compute_outcomes(race_rules: Rules) -> Floats:
        expected_turns = policy_iteration.solve_race(race_rules)
        return policy_iteration.compute_greedy_race_policy(race_rules, expected_turns)

    return batch_policies.make_race_policy(rules, compute_outcomes)


def _solve_win_turn(rules: Rules, position: Position) -> Turn:
    """Return the turn that maximizes the win probability against an optimal opponent."""
    grid.get_state_index(rules, position)  # raises for a score below the floor
    opponent_state = grid.get_state_index(rules, position.swapped(), "the opponent's")
    allows_last_turn = has_last_turn(rules)
    if position.last_turn and not allows_last_turn:
        raise InputError("these rules give no last turn")
    if position.score >= rules.target:
        if position.opponent >= rules.target and not allows_last_turn:
            raise InputError("both players cannot have the target: the first to bank it wins")
        return _build_terminal_turn(rules, position, float(position.score >= position.opponent))
    if allows_last_turn and (position.last_turn or position.opponent >= rules.target):
        return _build_last_turn(rules, position)
    if position.opponent >= rules.target:
        return _build_terminal_turn(rules, position, 0.0)
    # The mover's win probability after this turn, at [mode, score]: the opponent moves next.
    below_target = 1 - two_players.solve_win_probabilities(rules)[opponent_state]
    terminal_values = two_players.compute_terminal_values(rules, *opponent_state)
    from_target = np.tile(terminal_values, (len(below_target), 1))
    return build_turn(rules, position, np.hstack([below_target, from_target]))


def _tabulate_win(rules: Rules, position: Position) -> Columns:
    win_probabilities = two_players.solve_win_probabilities(rules)
    modes, scores, score_indices = _list_race_states(rules)
    movers, opponents = _build_product(range(len(modes)), range(len(modes)))
    states = modes[movers], score_indices[movers], modes[opponents], score_indices[opponents]
    return {
        "score": scores[movers],
        **_build_mode_columns(rules, modes[movers]),
        "opponent": scores[opponents],
        **_build_mode_columns(rules, modes[opponents], "opponent_"),
        "target": np.full(len(movers), rules.target),
        "value": win_probabilities[states],
    }


_RACE_FIELDS = ("score", "farkles", "target")
GOALS = {
    goal.name: goal
    for goal in (
        Goal(
            name="turn",
            meaning="expected points of this turn, penalty ignored",
            unit="points",
            reads=(),
            is_one_turn=True,
            solver=_solve_single_turn,
            tabulate=_tabulate_single_turn,
            best_policy=_build_single_turn_policy,
        ),
        Goal(
            name="average",
            meaning="long-run points per turn",
            move_meaning="points of this turn, less what a farkle costs later turns",
            unit="points",
            reads=("farkles",),
            is_long_run=True,
            solver=_solve_average_turn,
            rate=_get_average_reward,
            tabulate=_tabulate_average,
            best_policy=_build_average_policy,
        ),
        Goal(
            name="total",
            meaning="expected points over the turns left",
            unit="points",
            reads=("farkles", "turns"),
            has_turn_limit=True,
            solver=_solve_total_turn,
            tabulate=_tabulate_total,
            best_policy=_build_total_policy,
        ),
        Goal(
            name="target",
            meaning="chance of the target after the last turn",
            unit="chance",
            reads=("score", "farkles", "turns", "target"),
            has_turn_limit=True,
            has_target=True,
            solver=_solve_target_turn,
            tabulate=_tabulate_target,
            best_policy=_build_target_policy,
        ),
        Goal(
            name="race",
            meaning="expected turns to bank the target",
            unit="turns",
            lower_is_better=True,
            reads=_RACE_FIELDS,
            is_race=True,
            has_target=True,
            solver=_solve_race_turn,
            tabulate=_tabulate_race,
            best_policy=_build_race_policy,
        ),
        Goal(
            name="win",
            meaning="chance of beating a perfect opponent",
            unit="chance",
            digits=3,
            reads=(*_RACE_FIELDS, "opponent", "opponent_farkles", "opponent_on_board", "last_turn"),
            is_race=True,
            has_target=True,
            has_opponent=True,
            solver=_solve_win_turn,
            tabulate=_tabulate_win,
        ),
    )
}
"""Each `Goal` by name. Every goal also reads whether the player is on the board."""


def _build_points_turn(rules: Rules, position: Position, next_values: Floats) -> Turn:
    """Return the turn that maximizes its change in the score plus `next_values[next mode]`."""
    farkle_reward, next_position = apply_move(rules, position, FARKLE)
    farkle_value = next_values[grid.get_mode(rules, next_position)] + farkle_reward
    return Turn(rules, lambda points: points + next_values[0], farkle_value, is_on_board(position))


def build_turn(
    rules: Rules, position: Position, next_values: Floats, lower_is_better: bool = False
) -> Turn:
    """Return the turn from `position` with terminal values from `next_values[mode, score]`.

    A score past the last column has that column's value.
    """
    _, score_index = grid.get_state_index(rules, position)

    def get_payoffs(points: Ints) -> Floats:
        return next_values[0].take(score_index + points // rules.step, mode="clip")

    _, next_position = apply_move(rules, position, FARKLE)
    farkle_value = next_values[grid.get_state_index(rules, next_position)]
    need = moves.exact_need(rules, position)
    return Turn(rules, get_payoffs, farkle_value, is_on_board(position), lower_is_better, need)


def _build_last_turn(rules: Rules, position: Position) -> Turn:
    """Return the turn that maximizes the probability of passing the opponent's score."""
    deficit = position.opponent - position.score
    if deficit < 0:
        raise InputError("the last turn belongs to the player who is behind")
    return Turn(rules, lambda points: points > deficit, 0.0, is_on_board(position))


def _build_terminal_turn(
    rules: Rules, position: Position, terminal_value: float, lower_is_better: bool = False
) -> Turn:
    """Return a turn in a game that is over, so that every outcome has `terminal_value`."""
    on_board = is_on_board(position)
    return Turn(rules, lambda _: terminal_value, terminal_value, on_board, lower_is_better)


def _build_product(*axes: Any) -> list[Ints]:
    """Return the Cartesian product of `axes`, as one column for each axis."""
    return [column.ravel() for column in np.meshgrid(*axes, indexing="ij")]


def _build_mode_columns(rules: Rules, mode_indices: Ints, prefix: str = "") -> Columns:
    """Return the position fields of `mode_indices`, without `on_board` if the rules ignore it."""
    modes = grid.build_modes(rules)
    columns = {f"{prefix}farkles": mode_indices % modes.streak_count}
    if modes.size > modes.streak_count:
        columns[f"{prefix}on_board"] = modes.is_on_board(mode_indices)
    return columns


def _list_player_states(rules: Rules, score_range: Ints) -> tuple[Ints, Ints]:
    """Return the modes and the scores of all valid pairs with a score in `score_range`."""
    modes = grid.build_modes(rules)
    scores, mode_indices = _build_product(score_range, range(modes.size))
    is_valid = modes.is_on_board(mode_indices) | (scores <= 0)
    return mode_indices[is_valid], scores[is_valid]


def _list_race_states(rules: Rules) -> tuple[Ints, Ints, Ints]:
    """Return the modes, scores and score indices of the valid states below the target."""
    min_score = grid.get_min_score(rules)
    modes, scores = _list_player_states(rules, np.arange(min_score, rules.target, rules.step))
    return modes, scores, (scores - min_score) // rules.step
