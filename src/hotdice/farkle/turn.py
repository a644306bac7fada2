"""One turn of Farkle, solved by backward induction for any terminal values.

The turn state (t, n) has t points held and n dice to throw. A turn ends with a terminal value, or
payoff: bank(t) for a bank, and `farkle` for a farkle. The Bellman equation is

    roll(t, n) = P(farkle with n dice) * farkle
                 + sum over throws of P(throw) * max over keeps of V(t + points kept, dice left)
    V(t, n)    = max(bank(t), roll(t, n)) where banking is legal, and roll(t, n) elsewhere.

Every keep adds points, so one pass in descending order of t solves it. The pass starts at a
truncation depth so far above the largest t of interest that no policy reaches it with a probability
of `NEGLIGIBLE`, which is 1e-15. A forward pass in ascending order of t then gives the distribution
of the points banked.

The maximum probability of banking 1,000 points or more:

>>> from hotdice.farkle.rules import PRESETS
>>> turn = Turn(PRESETS["facebook"], payoff=lambda points: points >= 1000, farkle=0)
>>> round(turn.value, 4), turn.banks(dice=2, held=900)
(0.3232, False)
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from heapq import heappop, heappush
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from hotdice._common.errors import InputError, format_value, make_unknown_name_error
from hotdice._common.tables import Distribution
from hotdice._common.validation import validate_integer
from hotdice.farkle import grid, moves
from hotdice.farkle.grid import MAX_STEPS, NEGLIGIBLE, TIE_TOLERANCE, Classes, Floats, Ints
from hotdice.farkle.rules import MAX_POINTS, Rules

__all__ = ["NEGLIGIBLE", "Turn", "cut_off", "reach"]

type TurnState = tuple[int, int]  # the steps held, and the dice to throw; 0 dice is terminal

FARKLE_STATE: TurnState = (0, 0)  # the terminal state that banks nothing


def run_backward_induction(
    classes: Classes, bank_values: Floats, farkle_value: float, state_values: Floats
) -> Iterator[Floats]:
    """Yield roll(t, n) at [n - 1], for each t from `len(bank_values) - 1` down to 0.

    bank_values    [t, n - 1]: the terminal value of banking, or -inf where it is illegal
    state_values   [t, n - 1]: V(t, n). The rows from `len(bank_values)` on are the boundary
                   condition, and the rows before them are overwritten.
    """
    dice_count, offsets = len(classes.farkle), classes.offsets()
    flat_values, farkle_terms = state_values.ravel(), classes.farkle * farkle_value
    for t in reversed(range(len(bank_values))):
        q_values = flat_values[t * dice_count :].take(offsets)  # [action, class]
        class_terms = q_values.max(axis=0) * classes.chance
        roll_values = farkle_terms + np.bincount(classes.row, class_terms, dice_count)
        np.maximum(bank_values[t], roll_values, out=state_values[t])
        yield roll_values


def run_forward_pass[Probability: (float, Floats)](
    start: TurnState,
    start_probability: Probability,
    expand_state: Callable[[int, int, Probability], Iterable[tuple[TurnState, Probability]]],
) -> dict[int, Probability]:
    """Return the probability of banking each number of steps, under any policy.

    `expand_state(t, n, reach_probability)` distributes a state's reach probability over its next
    states. States are expanded in ascending order of t, which is a topological order. An array of
    probabilities evaluates several policies in one pass.
    """
    probabilities, frontier = {start: start_probability}, [start]
    while frontier:
        state = heappop(frontier)
        for next_state, probability in expand_state(*state, probabilities.pop(state)):
            if next_state in probabilities:
                probabilities[next_state] = probabilities[next_state] + probability
                continue
            probabilities[next_state] = probability
            if next_state[1]:  # terminal states have 0 dice, and are not expanded
                heappush(frontier, next_state)
    return {t: probability for (t, _), probability in probabilities.items()}


@cache
def reach(rules: Rules) -> int:
    """Return the truncation depth of a turn, in steps.

    It is the smallest number of steps that no policy adds with a probability of `NEGLIGIBLE`.
    """
    classes = grid.classes(rules, "best")
    max_reward = int(classes.gain.max())
    if max_reward < MAX_STEPS:
        # If banking is illegal and passing the last row pays 1, then the state values are the
        # maximum probabilities of adding the steps that remain.
        bank_values = np.broadcast_to(-np.inf, (MAX_STEPS, rules.dice))
        state_values = np.ones((MAX_STEPS + max_reward, rules.dice))
        rows = run_backward_induction(classes, bank_values, 0.0, state_values)
        for depth, probabilities in enumerate(rows, start=1):
            if probabilities.max() < NEGLIGIBLE:
                return depth
    raise InputError(
        f"the grid is too large: under these rules a turn can pass {MAX_STEPS:,} steps of "
        f"{rules.step:,} (the greatest common divisor of the scores, penalty and floor)"
    )


def cut_off(rules: Rules) -> int:
    """Return the truncation depth of a turn, in points.

    No policy adds that many points with a probability above `NEGLIGIBLE`.
    """
    return reach(rules) * rules.step


class Turn:
    """The optimal policy and the values of one turn.

    `payoff` maps an array of points banked to their terminal values, and `farkle` is the terminal
    value of a farkle. If `need` is given, a turn that passes `need` points counts as a farkle.
    """

    def __init__(
        self,
        rules: Rules,
        payoff: Callable[[Ints], ArrayLike] = lambda points: points,
        farkle: float = 0.0,
        on_board: bool = True,
        lower_is_better: bool = False,
        need: int | None = None,
    ) -> None:
        self.rules, self.payoff, self.farkle = rules, payoff, float(farkle)
        self.on_board, self.lower_is_better, self.need = on_board, lower_is_better, need
        self.minimum = min(rules.minimum(on_board), need or MAX_POINTS)
        self._sign = -1 if lower_is_better else 1  # backward induction always maximizes
        # The points held are unbounded, so windows of t are solved on demand.
        self._window_size = reach(rules) // 4 + 1
        self._roll_values_by_window: dict[int, Floats] = {}

    @property
    def value(self) -> float:
        """The state value before the first throw."""
        return self.roll(self.rules.dice, 0)

    def can_bank(self, dice: int, held: int) -> bool:
        """Return whether banking `held` points is legal with `dice` dice left."""
        self._validate_dice_count(dice)
        self._convert_to_steps(held)  # validates `held`
        return moves.can_bank(self.rules, self.on_board, self.need, dice, held)

    def payoffs(self, held: Ints) -> Floats:
        """Return the terminal value of banking each entry of the array `held`, legal or not."""
        bank_values = np.broadcast_to(np.asarray(self.payoff(held), float), held.shape)
        if self.need is None:
            return bank_values
        return np.where(held > self.need, self.farkle, bank_values)

    def bank(self, held: int) -> float:
        """Return the action value of banking `held` points, legal or not."""
        points = self._convert_to_steps(held) * self.rules.step
        return float(self.payoffs(np.array([points]))[0])

    def roll(self, dice: int, held: int) -> float:
        """Return the action value of throwing `dice` dice with `held` points held."""
        self._validate_dice_count(dice)
        size, cached_windows = self._window_size, self._roll_values_by_window
        window, row = divmod(self._convert_to_steps(held), size)
        if window not in cached_windows:
            cached_windows[window] = _solve_roll_values(self, window * size, size)
        return float(cached_windows[window][row, dice - 1])

    def banks(self, dice: int, held: int) -> bool:
        """Return whether banking is legal and optimal. A tie within rounding error banks."""
        if not self.can_bank(dice, held):
            return False
        bank_value, roll_value = self.bank(held), self.roll(dice, held)
        return self._sign * (roll_value - bank_value) <= TIE_TOLERANCE * abs(bank_value)

    def best(self, dice: int, held: int) -> float:
        """Return the state value: the action value of the better of banking and rolling."""
        return self.bank(held) if self.banks(dice, held) else self.roll(dice, held)

    def worth(self, move: moves.Move) -> float:
        """Return the action value (Q-value) of `move`, which is one of the `legal_moves`."""
        if move.then == "roll":
            return self.roll(move.left, move.points)
        if move.then == "bank":
            return self.bank(move.points)
        if move.then not in moves.MOVE_KINDS:
            raise make_unknown_name_error("ending of a move", move.then, moves.MOVE_KINDS)
        return self.farkle

    def chart(self, dice: int, up_to: int) -> list[tuple[int, int | None]]:
        """Return the intervals (first, last) of points held at which to bank with `dice` dice left.

        An interval that includes `up_to` has None as its last value.
        """
        validate_integer("the number of dice", dice, 1, self.rules.dice)
        max_held = validate_integer("up_to", up_to, 0, MAX_POINTS)
        intervals: list[tuple[int, int | None]] = []
        interval_start = None
        for held in range(0, max_held + 1, self.rules.step):
            should_bank = self.banks(dice, held)
            if should_bank and interval_start is None:
                interval_start = held
            elif not should_bank and interval_start is not None:
                intervals.append((interval_start, held - self.rules.step))
                interval_start = None
        return intervals if interval_start is None else [*intervals, (interval_start, None)]

    def distribution(self) -> Distribution:
        """Return the distribution of the points banked, in which a farkle counts as 0.

        Ties go to the keep with the most points, and then to banking.
        """
        outcomes = compute_roll_outcomes(self, self.rules.dice, 0)
        probabilities = np.trim_zeros(np.bincount(list(outcomes), list(outcomes.values())), "b")
        points = self.rules.step * np.arange(len(probabilities))
        return Distribution(points, probabilities, "The points of one turn of Farkle")

    def _validate_dice_count(self, dice: int) -> None:
        if not isinstance(dice, int | np.integer) or not 1 <= dice <= self.rules.dice:
            raise InputError(f"a throw has 1 to {self.rules.dice} dice, not {format_value(dice)}")

    def _convert_to_steps(self, held: int) -> int:
        """Return `held` in steps, or raise `InputError` if it is not a possible total."""
        if not isinstance(held, int | Integral):
            raise InputError(f"points held must be a whole number, not {format_value(held)}")
        if held < 0:
            raise InputError(f"points held cannot be negative, as {held:,} is")
        if held % self.rules.step:
            raise InputError(
                f"nobody can hold {held:,} points: every score is a multiple of {self.rules.step:,}"
            )
        return held // self.rules.step


def _solve_roll_values(turn: Turn, min_t: int, row_count: int) -> Floats:
    """Return roll(t, n) at [t - min_t, n - 1], for `row_count` values of t."""
    rules, sign = turn.rules, -1 if turn.lower_is_better else 1
    depth = row_count + reach(rules)
    max_reward = grid.classes(rules, "best").gain.max()
    held = (min_t + np.arange(depth + max_reward)) * rules.step
    payoffs, farkle_value = sign * turn.payoffs(held), sign * turn.farkle
    if np.isnan(payoffs).any() or np.isnan(farkle_value):
        raise InputError("a payoff of this turn is not a number")
    is_monotonic = not (np.diff(payoffs) < 0).any()
    classes = grid.classes(rules, "best" if is_monotonic else "every")

    legal_payoffs = np.where(held >= turn.minimum, payoffs, -np.inf)
    bank_values = legal_payoffs[:, None].repeat(rules.dice, axis=1)
    # The boundary condition: from `depth` on, the turn banks if it can, and otherwise farkles.
    state_values = np.where(np.isfinite(bank_values), bank_values, farkle_value)
    if rules.must_roll_hot_dice:
        bank_values[:, -1] = -np.inf
    rows = list(run_backward_induction(classes, bank_values[:depth], farkle_value, state_values))
    return sign * np.array(rows[::-1][:row_count]) + 0.0  # adding 0.0 converts -0.0 to 0.0


class GreedyPolicy:
    """The optimal actions of `turn`, from `min_t` steps held up to the truncation at `max_t`.

    Ties go to the keep with the most points, and then to banking.
    """

    def __init__(self, turn: Turn, classes: Classes, min_t: int = 0) -> None:
        rules, sign = turn.rules, -1 if turn.lower_is_better else 1
        self.min_t, self.max_t, self._dice_count = min_t, min_t + reach(rules), rules.dice
        held = rules.step * np.arange(min_t, self.max_t + classes.gain.max())
        dice_counts = range(1, rules.dice + 1)

        # These arrays are indexed by [t - min_t, n - 1].
        can_bank = [
            [moves.can_bank(rules, turn.on_board, turn.need, n, points) for n in dice_counts]
            for points in held.tolist()
        ]
        bank_values = sign * turn.payoffs(held)[:, None]
        roll_values = sign * _solve_roll_values(turn, min_t, len(held))
        is_bank_optimal = roll_values - bank_values <= TIE_TOLERANCE * abs(bank_values)
        self._should_bank = can_bank & is_bank_optimal
        self._flat_values = np.where(self._should_bank, bank_values, roll_values).ravel()

        offsets = classes.offsets()
        self._offsets = {n: offsets[:, classes.row == n - 1] for n in dice_counts}
        self.class_probabilities = {n: classes.chance[classes.row == n - 1] for n in dice_counts}

    def should_bank(self, t: int, dice: int) -> bool:
        """Return whether the policy banks in the state (`t`, `dice`)."""
        return bool(self._should_bank[t - self.min_t, dice - 1])

    def list_next_states(self, t: int, dice: int) -> tuple[Ints, Ints]:
        """Return the steps held and the dice left after each action, both at [action, class]."""
        rewards, next_rows = np.divmod(self._offsets[dice], self._dice_count)
        return t + rewards, next_rows + 1

    def choose_next_states(self, t: int, dice: int) -> Iterator[TurnState]:
        """Return the next state after the greedy action, for each throw class of `dice` dice."""
        offsets = self._offsets[dice]
        q_values = self._flat_values[(t - self.min_t) * self._dice_count :].take(offsets)
        max_values = q_values.max(axis=0)
        is_optimal = q_values >= max_values - TIE_TOLERANCE * abs(max_values)
        actions = is_optimal.argmax(axis=0)  # the first optimal action has the largest reward
        rewards, next_rows = np.divmod(offsets[actions, np.arange(len(actions))], self._dice_count)
        return zip((t + rewards).tolist(), (next_rows + 1).tolist())


def compute_roll_outcomes(turn: Turn, dice: int, held: int) -> dict[int, float]:
    """Return the probability of banking each number of steps, by rolling and then optimal play.

    The roll is of `dice` dice, with `held` points held. Key 0 is a farkle.
    """
    step, classes = turn.rules.step, grid.classes(turn.rules, "every")
    policy = GreedyPolicy(turn, classes, held // step)

    def expand_state(t: int, n: int, probability: float) -> list[tuple[TurnState, float]]:
        if turn.need is not None and t * step > turn.need:
            return [(FARKLE_STATE, probability)]
        if t >= policy.max_t or (t > policy.min_t and policy.should_bank(t, n)):
            return [((t, 0), probability)]
        class_probabilities = (probability * policy.class_probabilities[n]).tolist()
        transitions = zip(policy.choose_next_states(t, n), class_probabilities)
        return [(FARKLE_STATE, probability * classes.farkle[n - 1]), *transitions]

    return run_forward_pass((policy.min_t, dice), 1.0, expand_state)
