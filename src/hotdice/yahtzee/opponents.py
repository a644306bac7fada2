"""Yahtzee for two players: the minimax probability of winning, with a tie counting half.

The players alternate turns, and one whose scorecard is full passes. For the player to move,

    W(both full, lead)    = 1, 1/2 or 0, as the lead is above, at or below zero
    W(mine, theirs, lead) = the value of the optimal turn, with
                            Q(entry) = 1 - W(theirs, my next position, -(lead + reward))

An endgame is solved by backward induction. With only Chance left on each scorecard, the second
player is favored:

>>> from hotdice.yahtzee.moves import Position
>>> from hotdice.yahtzee.rules import PRESETS
>>> last = Position(frozenset(["chance"]))
>>> round(chance(PRESETS["forced-joker"], Match(last, last, lead=0)), 10)
0.4819636586

The whole game is far too large for that, so earlier turns are greedy for an `estimate` of W.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hotdice._cache.memoization import cache_on_disk
from hotdice._common.errors import InputError, format_value
from hotdice._common.noise import compute_complement
from hotdice._common.validation import validate_integer
from hotdice.yahtzee._solvers import curves
from hotdice.yahtzee._solvers.stages import FIXED_POINT, FLOATING_POINT
from hotdice.yahtzee._solvers.states import Array, list_all_entries
from hotdice.yahtzee.moves import FINISHED, Entry, Position, check, check_unfinished, play, start
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.turn import Turn
lazy from hotdice.yahtzee._solvers.matches import compute_regrets, simulate_games
lazy from hotdice.yahtzee._solvers.minimax import MinimaxSolver

__all__ = [
    "Games",
    "Match",
    "best_payoff",
    "chance",
    "estimate",
    "estimated_turn",
    "is_solved",
    "replies",
    "simulate",
    "turn",
]

_MAX_ENDGAME_BOXES = 5  # open boxes of each player
_MAX_ENDGAME_SIZE = 150_000_000  # values of W: more than any preset needs for five boxes each
_LARGE_ENDGAME_SIZE = 10_000_000  # values of W that take several seconds
_MAX_LEAD = 10**12  # in points, for either player
_PAYOFF_TOLERANCE = 1e-6  # the decrease that rounding may leave in a monotonic payoff


class Match(NamedTuple):
    """The state of a two-player game between turns: the position of the player to move (`mine`),
    that of the opponent (`theirs`), and the mover's score minus the opponent's (`lead`), including
    all bonuses earned so far."""

    mine: Position
    theirs: Position
    lead: int = 0

    def passed(self) -> Match:
        """Return the same game with the opponent to move."""
        return Match(self.theirs, self.mine, -self.lead)

    def after(self, rules: Rules, entry: Entry) -> Match:
        """Return the next state after the mover writes `entry`, with the opponent to move."""
        _validate_match(rules, self)
        if not isinstance(entry, Entry):
            raise InputError(f"only an Entry ends a turn, not {format_value(entry)}")
        reward, next_position = play(rules, self.mine, entry)
        return Match(next_position, self.theirs, self.lead + reward).passed()


def _validate_match(rules: Rules, match: Match) -> None:
    check(rules, match.mine)
    check(rules, match.theirs)
    validate_integer("a lead", match.lead, -_MAX_LEAD, _MAX_LEAD)


# Endgames


def _build_solver(rules: Rules, match: Match) -> MinimaxSolver:
    leads = range(match.lead, match.lead + 1)
    return MinimaxSolver(rules, match.mine, match.theirs, leads, curves.WIN_PAYOFF)


@cache_on_disk
def _solve_endgame(rules: Rules, match: Match) -> Array:
    """Return [entry]: the mover's minimax Q-value; empty above `_MAX_ENDGAME_SIZE` values."""
    solver, task = _build_solver(rules, match), "Solving the endgame"
    if solver.value_count > _MAX_ENDGAME_SIZE:
        return np.empty(0)
    if solver.value_count > _LARGE_ENDGAME_SIZE:
        millions = solver.value_count / 1e6
        task = f"Solving a large endgame, once for this turn ({millions:.0f} million values)"
    return solver.compute_q_values(solver.solve_second_stage(task), 0, *match)


def _get_endgame_q_values(rules: Rules, match: Match) -> dict[Entry, float]:
    """Return the mover's minimax Q-value of each entry; empty if `match` is too large to solve."""
    min_box_count, max_box_count = sorted([len(match.mine.open), len(match.theirs.open)])
    if min_box_count > 0 and max_box_count > _MAX_ENDGAME_BOXES:
        return {}
    return dict(zip(list_all_entries(rules), _solve_endgame(rules, match).tolist()))


def is_solved(rules: Rules, match: Match) -> bool:
    """Return whether `turn` and `chance` solve `match` by minimax. They do if each player has at
    most five open boxes or one has none, unless that takes more than 150 million values of W."""
    _validate_match(rules, match)
    if not match.mine.open:
        return not match.theirs.open or is_solved(rules, match.passed())
    return bool(_get_endgame_q_values(rules, match))


def turn(rules: Rules, match: Match) -> Turn:
    """Return the mover's optimal turn, whose action values are win probabilities: against a minimax
    opponent if the game `is_solved`, and otherwise as in `estimated_turn`.

    >>> from hotdice.yahtzee.moves import Position
    >>> from hotdice.yahtzee.rules import Rules
    >>> rules, last = Rules(boxes=("chance",)), Position(frozenset(["chance"]))
    >>> for lead in (0, -5):
    ...     keeps = turn(rules, Match(last, last, lead)).keeps((4, 4, 5, 5, 6), rerolls=1)
    ...     print(max(keeps, key=keeps.get))
    (4, 4, 5, 5, 6)
    (5, 5, 6)
    """
    _validate_match(rules, match)
    check_unfinished(rules, match.mine)
    q_values = _get_endgame_q_values(rules, match)
    if not q_values:
        return estimated_turn(rules, match)
    return Turn(rules, match.mine, lambda entry: q_values[entry])


def chance(rules: Rules, match: Match) -> float:
    """Return the mover's win probability before the first roll: the value of `turn`."""
    _validate_match(rules, match)
    if match.mine.open:
        return float(turn(rules, match).value)
    if match.theirs.open:
        return compute_complement(chance(rules, match.passed()))
    return (1 + int(np.sign(match.lead))) / 2


# The sequential game: the second player starts when the first has finished


def replies(rules: Rules) -> Array:
    """Return [n]: the win probability of the best response to a known final score of n.

    It is solved in 32-bit fixed point, to six decimals. The array is truncated, at 700 under the
    usual rules; its last element bounds the probability for any higher score.

    >>> from hotdice.yahtzee.rules import Rules
    >>> replies(Rules(boxes=("chance",)))[[20, 25, 30]].round(3).tolist()
    [0.874, 0.345, 0.007]
    """
    return curves.get_initial_curve(rules)


@cache_on_disk
def _maximize_payoff(rules: Rules, payoff: tuple[float, ...], use_fixed_point: bool) -> Array:
    solver = MinimaxSolver(rules, start(rules), FINISHED, range(1), np.array(payoff))
    dtype = FIXED_POINT if use_fixed_point else FLOATING_POINT
    return solver.compute_initial_values("Playing for a payoff", dtype)


def _parse_payoff(payoff: Sequence[float] | Array) -> tuple[float, ...]:
    """Validate `payoff`, and return it as a cache key, clipped to the range from 0 to 1."""
    values = np.asarray(payoff)
    if values.ndim == 1 and values.dtype.kind != "U":
        values = values.astype(float)
        if (np.diff(values, prepend=0, append=1) >= -_PAYOFF_TOLERANCE).all():
            return tuple(values.clip(0, 1).tolist())
    raise InputError("payoff must be a non-decreasing sequence of probabilities from 0 to 1")


def best_payoff(rules: Rules, payoff: Sequence[float] | Array, single: bool = False) -> float:
    """Return the maximum expectation of `payoff[final score]`.

    `payoff` is a non-decreasing sequence of probabilities, such as those of beating an opponent,
    and counts as 1 past its end. `single` selects 32-bit fixed point, which is faster and accurate
    to six decimals.

    >>> from hotdice.yahtzee.rules import Rules
    >>> round(best_payoff(Rules(boxes=("chance",)), [0] * 25), 3)  # 25 points or more
    0.417
    """
    return float(_maximize_payoff(rules, _parse_payoff(payoff), single)[0])


# The whole game


def _evaluate_curve(curve: Array, points: Array) -> Array:
    """Return `curve[points]`, extended with 1 for negative `points` and with 0 past its end."""
    return np.concatenate([[1], curve, [0]]).take(points + 1, mode="clip")


def estimate(rules: Rules, match: Match) -> float:
    """Return an approximation of W from the two solitaire games, after Pawlewicz (2010).

    The *curve* of a position is, for each n, its maximum probability of beating n more points. Each
    curve is treated as the survival function of that player's remaining points, although no single
    policy attains all of it, and the two distributions are compared. Once a player has finished,
    the result equals W to four decimals.

    >>> from hotdice.yahtzee.moves import Position
    >>> from hotdice.yahtzee.rules import Rules
    >>> rules, last = Rules(boxes=("chance",)), Position(frozenset(["chance"]))
    >>> round(estimate(rules, Match(last, last, lead=2)), 2)
    0.68
    """
    _validate_match(rules, match)
    curve = curves.get_curve(rules, match.mine)
    opponent_curve = curves.get_curve(rules, match.theirs)
    if not match.theirs.open:
        return float(_evaluate_curve(curve, np.array(-match.lead)))
    if not match.mine.open:
        return compute_complement(estimate(rules, match.passed()))
    # The distribution of the opponent's points is the central difference of their curve.
    points = np.arange(-1, len(opponent_curve) + 1)
    probabilities = (
        _evaluate_curve(opponent_curve, points - 1) - _evaluate_curve(opponent_curve, points + 1)
    ) / 2
    return float((probabilities * _evaluate_curve(curve, points - match.lead)).sum())


def estimated_turn(rules: Rules, match: Match) -> Turn:
    """Return the greedy turn for `estimate`, which is the policy for the whole game: the Q-value of
    an entry is the estimate after it."""
    # The estimate does not depend on who moves. From the mover's side it needs no subtraction from
    # 1, so small probabilities keep their precision.
    return Turn(
        rules, match.mine, lambda entry: estimate(rules, match.after(rules, entry).passed())
    )


@cache_on_disk
def _solve_trajectory(rules: Rules, matches: tuple[Match, ...]) -> Array:
    """Return [turn, entry]: the mover's minimax Q-values in each of `matches`, the consecutive
    states of one game from the start of a round to the last turn."""
    solver = _build_solver(rules, matches[0])
    if solver.value_count > _MAX_ENDGAME_SIZE:
        raise InputError("this endgame is too large to solve: ask for fewer rounds")
    stages = solver.generate_stages("Solving the endgame", FIXED_POINT)
    reversed_q_values = [
        solver.compute_q_values(next_stage, turn_index % 2, *matches[turn_index])
        for turn_index, next_stage in zip(reversed(range(len(matches))), stages)
    ]
    return np.array(reversed_q_values[::-1])


@dataclass(frozen=True)
class Games:
    """Simulated games. `results` has the first player's payoff in each: 1, 1/2 or 0.

    `luck` is a control variate: the sum over all turns of what the dice added to that player's
    `estimate`. Its expectation is zero, so subtracting it leaves the mean unbiased and removes most
    of the variance. That gives `value`.
    """

    rules: Rules = field(repr=False)
    results: Array = field(repr=False)
    luck: Array = field(repr=False)
    _entries: Array = field(repr=False)

    @property
    def value(self) -> float:
        """The Monte Carlo estimate of the first player's win probability."""
        return float((self.results - self.luck).mean())

    @property
    def error(self) -> float:
        """The standard error of `value`."""
        return float((self.results - self.luck).std(ddof=1) / np.sqrt(len(self.luck)))

    def matches(self, game: int) -> list[Match]:
        """Return the states of the game at index `game`: before each turn, and after the last."""
        game = validate_integer("game", game, 0, len(self.results) - 1)
        all_entries = list_all_entries(self.rules)
        matches = [Match(start(self.rules), start(self.rules))]
        for entry in self._entries[game]:
            matches.append(matches[-1].after(self.rules, all_entries[entry]))
        return matches

    def losses(self, game: int, rounds: int) -> Array:
        """Return [round, seat]: the regret of `estimated_turn` in the last `rounds` of a game.

        The regret of a turn is the win probability that it loses against a minimax opponent, in
        expectation over that turn's dice. This solves the endgame, so each round beyond five takes
        about ten times as long.

        >>> from hotdice.yahtzee.rules import Rules
        >>> games = simulate(Rules(boxes=("sixes", "chance")), "win", "win", games=2)
        >>> bool(0 < games.losses(0, rounds=2).sum() < 0.001)
        True
        """
        rounds = validate_integer("rounds", rounds, 1, len(self.rules.boxes))
        matches = tuple(self.matches(game)[-2 * rounds - 1 : -1])
        regrets = [
            compute_regrets(self.rules, *match, q_values)[0]
            for match, q_values in zip(matches, _solve_trajectory(self.rules, matches))
        ]
        return np.reshape(regrets, (rounds, 2))


def simulate(rules: Rules, first: str, second: str, games: int, seed: int = 0) -> Games:
    """Simulate seeded games with alternating turns between the policies `first` and `second`.

    A policy is "win", which plays every turn as `estimated_turn`, or "average", which maximizes the
    expected score. Both break ties by the rule "larger-earlier".

    >>> from hotdice.yahtzee.rules import Rules
    >>> games = simulate(Rules(boxes=("chance",)), "average", "win", games=1000)
    >>> round(games.value, 2), games.error < 0.001
    (0.48, True)
    """
    for policy in (first, second):
        if policy not in ("win", "average"):
            raise InputError(f"a player must be win or average, not {format_value(policy)}")
    game_count = validate_integer("games", games, 2, 1_000_000)
    seed = validate_integer("seed", seed, 0, 2**63)
    plays_to_win = [first == "win", second == "win"]
    entries, leads, luck = simulate_games(rules, plays_to_win, game_count, seed)
    return Games(rules, (1 + np.sign(leads)) / 2, luck, entries)
