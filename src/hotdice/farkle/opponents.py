"""Farkle for two to eight players, each maximizing their own win probability.

`scores` lists the players' scores in playing order, starting with the mover's. A seat is an index
into that list. For three players, let W(a, b, c) be the vector of win probabilities by seat. The
mover plays the optimal `Turn` for their own entry of these terminal values, and the same turn
determines the other entries:

    banking t   W(b, c, a + t), with the mover in the last seat
    a farkle    W(b, c, a)

Banking the target wins. If the rules have a `last_turn`, it instead starts a last round, in which
each other player has one turn. The highest score then wins, and a tie goes to whoever had it first.

These cases are solved: two players; three players with no penalty and at most 200 scores below the
target; and any last round. In other cases W is estimated from the two-player solution. The odds
against a player are taken as the sum of their two-player odds against each opponent, and the
resulting probabilities are normalized. The next turn is optimal for that estimate.

>>> from dataclasses import replace
>>> from hotdice.farkle.rules import PRESETS
>>> rules = replace(PRESETS["minimal"], target=1000)
>>> [round(probability, 6) for probability in Outlook(rules, [0, 0, 0]).chances()]
[0.442323, 0.321535, 0.236142]
>>> outlook = Outlook(rules, [0, 900, 900, 500])
>>> outlook.kind, outlook.turn.banks(dice=2, held=600)
('approximate', False)
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from math import isclose

import numpy as np

from hotdice._common.errors import InputError, format_value
from hotdice._common.noise import compute_complement, select_largest
from hotdice._common.tables import Table
from hotdice._common.validation import is_iterable, validate_boolean
from hotdice.farkle import goals, grid, moves
from hotdice.farkle._solvers import last_round, pure_equilibria, three_players, two_players
from hotdice.farkle.grid import NEGLIGIBLE, Floats, Ints
from hotdice.farkle.moves import FARKLE, Move, Position, apply_move, has_last_turn
from hotdice.farkle.rules import Rules
from hotdice.farkle.turn import Turn, compute_roll_outcomes, reach

__all__ = [
    "MAX_PLAYERS",
    "Outlook",
    "approximation",
    "best_replies",
    "pure_candidates",
    "reply_gains",
    "table",
    "two_player_bounds",
    "unsettled",
]

MAX_PLAYERS = 8
"""The maximum number of players in a game."""
_SEATS = ("first", "second", "third")


class Outlook:
    """The mover's optimal `turn`, and each seat's win probability (`chances`).

    `farkles` and `on_board` are the mover's. The other players have no farkles in a row, and are on
    the board if their score is above 0. `kind` is "floating-point" if the position is solved, and
    otherwise "approximate". Set `approximate` to use the estimate even for a solvable game of three
    players. `is_over` is true if the game has a winner, and `is_last_round` if this is the mover's
    last turn.

    >>> from hotdice.farkle.rules import PRESETS
    >>> outlook = Outlook(PRESETS["classic"], [9500, 9000, 10200, 8000])
    >>> outlook.is_last_round, outlook.kind, outlook.chances()[3]  # seat 3 has had its last turn
    (True, 'floating-point', 0.0)
    """

    def __init__(
        self,
        rules: Rules,
        scores: Sequence[int],
        farkles: int = 0,
        on_board: bool | None = None,
        approximate: bool = False,
    ) -> None:
        self._rules, self._position = rules, _validate_players(rules, scores, farkles, on_board)
        approximate = validate_boolean("approximate", approximate)
        self._scores = [int(score) for score in scores]
        self._opponent_states = [
            grid.get_state_index(rules, Position(score=score), "an opponent's")
            for score in scores[1:]
        ]
        _, self._score_index = grid.get_state_index(rules, self._position)
        is_target_reached = max(scores) >= rules.target
        self.is_last_round = is_target_reached and has_last_turn(rules) and scores[0] < rules.target
        self.is_over = is_target_reached and not self.is_last_round
        self.kind = "floating-point"

        # The turn's terminal values. Those of a bank are at [seat, the mover's next score index],
        # where the last column also covers higher scores. Those of a farkle are at [seat].
        if self.is_over:
            self._farkle_values = self._make_one_hot(self._scores.index(max(scores)))
            self._bank_values = self._farkle_values[:, None]
        elif self.is_last_round:
            self._bank_values, self._farkle_values = self._compute_last_round_payoffs()
        elif len(scores) == 2:
            self._bank_values, self._farkle_values = self._compute_two_player_payoffs()
        elif len(scores) == 3 and _is_solvable(rules) and not approximate:
            self._bank_values, self._farkle_values = self._compute_three_player_payoffs()
        else:
            self._bank_values, self._farkle_values = self._estimate_payoffs()
            self.kind = "approximate"
        self.turn = Turn(
            rules,
            lambda points: self._get_bank_values(points)[0],
            self._farkle_values[0],
            moves.is_on_board(self._position),
            need=None if self.is_over else moves.exact_need(rules, self._position),
        )

    def chances(self, move: Move | None = None) -> tuple[float, ...]:
        """Return each seat's win probability after `move`, or by default before the first throw."""
        if self.is_over:
            probabilities = self._farkle_values
        elif move is None:
            probabilities = self._compute_roll_values(self._rules.dice, 0)
        else:
            probabilities = self._compute_move_values(move)
        return tuple(probabilities.clip(0, 1).tolist())

    def _compute_move_values(self, move: Move) -> Floats:
        """Return the action value of `move`, at [seat]."""
        moves.play(self._rules, self._position, move)  # raises for an illegal move
        if move.then == "roll":
            return self._compute_roll_values(move.left, move.points)
        if move.then == "bank":
            return self._get_bank_values(np.array([move.points]))[:, 0]
        return self._farkle_values

    def _get_bank_values(self, points: Ints) -> Floats:
        """Return the terminal values of banking `points`, at [seat, *points.shape]."""
        columns = self._score_index + points // self._rules.step
        return self._bank_values.take(columns, axis=1, mode="clip")

    def _compute_roll_values(self, dice: int, held: int) -> Floats:
        """Return the action value of rolling `dice` dice with `held` points, at [seat]."""
        outcomes = compute_roll_outcomes(self.turn, dice, held)
        steps, probabilities = np.array(list(outcomes)), np.array(list(outcomes.values()))
        bank_values = self._get_bank_values(steps * self._rules.step)
        terminal_values = np.where(steps > 0, bank_values, self._farkle_values[:, None])
        return (terminal_values * probabilities).sum(axis=1)

    def _make_one_hot(self, winning_seat: int) -> Floats:
        return np.eye(len(self._scores))[winning_seat]

    def _compute_finishing_payoffs(self) -> Floats:
        """Return the values of being the first to bank the target, at [seat, steps above it]."""
        if has_last_turn(self._rules):
            return last_round.solve_win_probabilities(self._rules, self._opponent_states)
        return self._make_one_hot(0)[:, None]

    def _compute_last_round_payoffs(self) -> tuple[Floats, Floats]:
        """Return win probabilities after a bank [seat, score index] and after a farkle [seat]."""
        rules, scores = self._rules, self._scores
        # The first seat with the target, and every later seat, has had its last turn.
        active_count = next(seat for seat, score in enumerate(scores) if score >= rules.target)
        leader, target_index = scores.index(max(scores)), grid.count_race_scores(rules)
        later_players = self._opponent_states[: active_count - 1]
        next_values = last_round.solve_win_probabilities(rules, later_players)
        # No turn can pass a leader in the last column, so higher scores are clipped to it.
        _, leader_index = self._opponent_states[leader - 1]
        leader_column = min(leader_index - target_index, next_values.shape[1] - 1)

        farkle_values = np.zeros(len(scores))
        farkle_values[[leader, *range(1, active_count)]] = next_values[:, leader_column]
        bank_values = np.zeros((len(scores), target_index + next_values.shape[1]))
        bank_values[:active_count, target_index:] = next_values
        # A bank that does not pass the leader has the value of a farkle.
        bank_values[:, : target_index + leader_column + 1] = farkle_values[:, None]
        return bank_values, farkle_values

    def _compute_two_player_payoffs(self) -> tuple[Floats, Floats]:
        rules = self._rules
        turn = goals.solve(rules, "win", replace(self._position, opponent=self._scores[1]))
        next_scores = np.arange(grid.count_race_scores(rules) + reach(rules))
        points = np.maximum(next_scores - self._score_index, 0) * rules.step
        mover_values = np.asarray(turn.payoff(points))
        bank_values = np.array([mover_values, compute_complement(mover_values)])
        return bank_values, np.array([turn.farkle, compute_complement(turn.farkle)])

    def _compute_three_player_payoffs(self) -> tuple[Floats, Floats]:
        (_, second_score), (_, third_score) = self._opponent_states
        next_seats = [2, 0, 1]  # after the turn, the mover is in the last seat
        solution = three_players.solve_equilibrium(self._rules)
        next_values = solution[next_seats, second_score, third_score]
        bank_values = np.hstack([next_values, self._compute_finishing_payoffs()])
        return bank_values, next_values[:, self._score_index]

    def _estimate_payoffs(self) -> tuple[Floats, Floats]:
        rules, score_count = self._rules, grid.count_race_scores(self._rules)
        _, farkle_position = apply_move(rules, self._position, FARKLE)
        farkle_mode, farkle_score = grid.get_state_index(rules, farkle_position)
        # The mover's next player states: every score after a bank, and then the farkle.
        mover_states = np.append(np.arange(score_count), farkle_mode * score_count + farkle_score)
        opponent_states = [mode * score_count + score for mode, score in self._opponent_states]
        next_states = np.array(np.broadcast_arrays(*opponent_states, mover_states))
        next_values = np.roll(_estimate_win_probabilities(rules, next_states), 1, axis=0)
        bank_values = np.hstack([next_values[:, :-1], self._compute_finishing_payoffs()])
        return bank_values, next_values[:, -1]


def _estimate_win_probabilities(rules: Rules, player_states: Ints) -> Floats:
    """Return the estimate of W at [seat, position].

    player_states   [seat, position]: each player's mode * score count + score index
    """
    solution = two_players.solve_win_probabilities(rules)
    pairwise = solution.reshape(solution.shape[0] * solution.shape[1], -1)
    odds_against = np.zeros(player_states.shape)
    for earlier_seat, later_seat in combinations(range(len(player_states)), 2):
        probability = pairwise[player_states[earlier_seat], player_states[later_seat]]
        probability = probability.clip(NEGLIGIBLE, 1 - NEGLIGIBLE)
        odds_against[earlier_seat] += (1 - probability) / probability
        odds_against[later_seat] += probability / (1 - probability)
    weights = 1 / (1 + odds_against)
    return weights / weights.sum(axis=0)


def two_player_bounds(rules: Rules) -> Iterator[tuple[Floats, Floats]]:
    """Yield lower and upper bounds on the mover's win probability in the two-player game, forever.

    This is interval iteration: the bounds start at 0 and 1, and each sweep yields a tighter pair.
    Every backup is widened by 1e-11 to cover rounding error.

    A table is at [mode, score, opponent's mode, opponent's score]. Scores are in steps from the
    minimum score. A mode is the number of farkles in a row; if the first bank has its own minimum,
    the modes off the board follow.

    >>> from dataclasses import replace
    >>> from itertools import islice
    >>> from hotdice.farkle.rules import PRESETS
    >>> *_, (lower, upper) = islice(two_player_bounds(replace(PRESETS["minimal"], target=500)), 20)
    >>> print(f"{lower[0, 0, 0, 0]:.6f} to {upper[0, 0, 0, 0]:.6f}")
    0.675621 to 0.675621
    """
    return two_players.run_interval_iteration(rules)


def table(rules: Rules) -> Table:
    """Return the state values of the three-player solution.

    There is a row for each `score` of the mover, `second_score` and `third_score`. The columns
    `first`, `second` and `third` are the win probabilities by seat.
    """
    _validate_solvable(rules)
    return _tabulate_seats(rules, _get_state_values(rules), "each seat's chance")


def reply_gains(rules: Rules) -> Table:
    """Return the `gain` of `best_replies` from every position, in the layout of `table`."""
    _validate_solvable(rules)
    gains = three_players.evaluate_deviation(rules) - _get_state_values(rules)
    return _tabulate_seats(rules, gains, "what each seat's best reply gains")


def best_replies(rules: Rules) -> Table:
    """Return each seat's best response to the three-player solution, which certifies it.

    `chance` is the seat's win probability from the start. `best` is its win probability with a best
    response, while the other two seats play the solution. `gain` is the difference, which is 0 in
    an exact Nash equilibrium.
    """
    _validate_solvable(rules)
    solution_values = _get_state_values(rules)[:, 0, 0, 0]
    response_values = three_players.evaluate_deviation(rules)[:, 0, 0, 0]
    gains = response_values - solution_values
    columns = {"chance": solution_values, "best": response_values, "gain": gains}
    return Table(columns, _format_title("the best reply to the solution"), _SEATS)


def approximation(rules: Rules) -> Table:
    """Return the cost of the approximate advice in a three-player game that can be solved.

    For each seat, `chance` is the solved win probability from the start, and `estimate` is its
    estimate. `followed` is the win probability of a player who follows the approximate advice for
    the entire game, while the other two play the solution. `loss` is `chance - followed`. Nothing
    is sampled.
    """
    _validate_solvable(rules)
    state_values = _get_state_values(rules)
    score_count, scores = state_values.shape[1], np.indices(state_values.shape[1:]).reshape(3, -1)
    off_board_mode = grid.build_modes(rules).get_index(0, on_board=False)
    player_states = np.where(scores > 0, scores, off_board_mode * score_count)
    heuristic_values = three_players.build_terminal_table(rules)
    estimates = _estimate_win_probabilities(rules, player_states)
    heuristic_values[..., :score_count] = estimates.reshape(state_values.shape)

    solution_values = state_values[:, 0, 0, 0]
    deviation_values = three_players.evaluate_deviation(rules, heuristic_values)[:, 0, 0, 0]
    return Table(
        {
            "chance": solution_values,
            "estimate": Outlook(rules, [0, 0, 0], approximate=True).chances(),
            "followed": deviation_values,
            "loss": solution_values - deviation_values,
        },
        _format_title("the cost of the approximate advice"),
        _SEATS,
    )


def unsettled(rules: Rules) -> Table:
    """Return the three-player positions at which iterated best response did not converge.

    In these, a change to one turn would `gain` the mover more than 1e-11 in win probability. Rows
    are in descending order of `gain`.
    """
    _validate_solvable(rules)
    regrets = three_players.compute_equilibrium_regrets(rules)
    scores = np.array(np.nonzero(regrets > three_players.REGRET_TOLERANCE))
    is_tied = partial(isclose, rel_tol=0, abs_tol=grid.TIE_TOLERANCE)
    scores = scores[:, select_largest(range(scores.shape[1]), regrets[*scores].item, is_tied)]
    columns = _build_score_columns(rules, scores) | {"gain": regrets[*scores]}
    return Table(columns, _format_title("unsettled positions"))


def pure_candidates(rules: Rules, scores: Sequence[int]) -> Table:
    """Return every policy profile that could be a pure equilibrium at the three `scores`.

    A pure policy is deterministic. Play after any bank follows the solution, and each player
    repeats one turn policy whenever three farkles return to the same position. The columns give
    that policy's farkle probability (`first_farkle` and so on), and the gain from the best change
    to it (`first_gain` and so on).

    Bounds exclude every profile that is not listed. So if each row has a positive gain, no such
    equilibrium exists. Of moves that tie exactly, only one is tried.
    """
    _validate_solvable(rules)
    _validate_players(rules, scores, 0, None)
    if len(scores) != 3 or max(scores) >= rules.target:
        raise InputError("this needs three scores, all below the target")
    score_indices = np.array(scores) // rules.step
    farkle_probabilities, regrets = pure_equilibria.evaluate_candidates(rules, score_indices)
    regrets = np.where(abs(regrets) > grid.TIE_TOLERANCE, regrets, 0.0)
    columns = {f"{seat}_farkle": column for seat, column in zip(_SEATS, farkle_probabilities)}
    columns |= {f"{seat}_gain": column for seat, column in zip(_SEATS, regrets)}
    return Table(columns, _format_title("the candidates for a pure equilibrium"))


def _validate_players(
    rules: Rules, scores: Sequence[int], farkles: int, on_board: bool | None
) -> Position:
    """Validate every player's state, and return the mover's position."""
    if isinstance(scores, str) or not isinstance(scores, Collection) or not is_iterable(scores):
        raise InputError(f"the scores must be a list of numbers, not {format_value(scores)}")
    if not 2 <= len(scores) <= MAX_PLAYERS:
        raise InputError(
            f"a game has 1 to {MAX_PLAYERS - 1} opponents, not {max(len(scores) - 1, 0):,}"
        )
    position = Position(score=scores[0], farkles=farkles, on_board=on_board, target=rules.target)
    for score in scores[1:]:
        moves.validate_position(rules, replace(position, opponent=score))
    has_opening_minimum = rules.minimum(on_board=False) > rules.minimum()
    if on_board and has_opening_minimum and not position.score and not rules.penalty:
        raise InputError("with no penalty, a player on the board has a score above 0")
    if sum(score >= rules.target for score in scores) > 1 and not has_last_turn(rules):
        raise InputError("two players cannot have the target: the first to bank it wins")
    return position


def _is_solvable(rules: Rules) -> bool:
    return not rules.penalty and three_players.is_within_size_limit(rules)


def _validate_solvable(rules: Rules) -> None:
    if rules.penalty:
        raise InputError("three players are solved only under rules with no penalty")
    if not three_players.is_within_size_limit(rules):
        raise grid.make_size_error(rules, "three players")


def _get_state_values(rules: Rules) -> Floats:
    """Return the three-player win probabilities, at [seat, *score indices]."""
    return three_players.solve_equilibrium(rules)[:3]


def _tabulate_seats(rules: Rules, values: Floats, subtitle: str) -> Table:
    """Return `values[seat, *score indices]` as a table with a row for each triple of scores."""
    score_indices = np.indices(values.shape[1:], np.int32).reshape(3, -1)
    seat_columns = dict(zip(_SEATS, values.reshape(3, -1)))
    return Table(_build_score_columns(rules, score_indices) | seat_columns, _format_title(subtitle))


def _build_score_columns(rules: Rules, score_indices: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(("score", "second_score", "third_score"), score_indices * rules.step))


def _format_title(subtitle: str) -> str:
    return f"Three-player Farkle: {subtitle}"
