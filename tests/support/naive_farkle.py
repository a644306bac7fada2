"""An independent reference implementation of the Farkle solvers.

It uses every legal keep of every throw, memoized recursion, plain value iteration, and simulation
with sampled dice. Its solvers share only the scoring with the library, and `score_keep` checks
that. A player state is the tuple (score, farkles in a row, on the board). Scores are in points.
"""

from functools import cache
from itertools import combinations, product
from math import sqrt
from random import Random
from statistics import fmean, stdev

from hotdice.dice import throws
from hotdice.farkle.rules import legal_keeps

MINUS_INFINITY = -(10**9)  # as an integer score


@cache
def score_keep(rules, keep):
    """Return the maximum score over all partitions of `keep`; negative if no partition scores."""
    scores = [_score_combination(rules, keep) or MINUS_INFINITY]
    for size in range(1, len(keep)):
        for indices in combinations(range(len(keep)), size):
            subset = tuple(keep[index] for index in indices)
            complement = tuple(die for index, die in enumerate(keep) if index not in indices)
            scores.append(score_keep(rules, subset) + score_keep(rules, complement))
    return max(scores)


def _score_combination(rules, keep):
    """Return the score of `keep` as a single combination; 0 or None if it is not one."""
    face_counts, face_index = sorted(map(keep.count, {*keep})), keep[0] - 1
    if len(face_counts) > 1:
        by_faces = {
            "123456": rules.straight,
            "12345": rules.low_straight,
            "23456": rules.high_straight,
        }
        by_counts = {
            (2, 3): rules.full_house,
            (2, 4): rules.four_and_pair,
            (3, 3): rules.two_triples,
            (2, 2, 2): rules.three_pairs,
        }
        return by_faces.get("".join(map(str, keep))) or by_counts.get(tuple(face_counts))
    triple, extra_count = rules.triples[face_index], len(keep) - 3
    if extra_count <= 0:
        return {1: rules.singles[face_index], 2: 0, 3: triple}[len(keep)]
    if overrides := (rules.four_alike, rules.five_alike, rules.six_alike)[extra_count - 1]:
        return overrides[face_index]
    if rules.four_or_more == "flat":
        return rules.flat_values[extra_count - 1]
    multipliers = {"multiples": extra_count + 1, "doubling": 2**extra_count, "none": 0}
    return triple * multipliers[rules.four_or_more]


@cache
def group_throws(rules, dice):
    """Return the probability of each set of legal actions. An action is (dice left, points)."""
    probabilities = {}
    for throw, ordering_count in throws(dice).items():
        keeps = legal_keeps(rules, throw).items()
        actions = frozenset((dice - len(keep) or rules.dice, points) for keep, points in keeps)
        probabilities[actions] = probabilities.get(actions, 0) + ordering_count / 6**dice
    return probabilities


@cache
def list_actions(rules, dice):
    """Return the actions that are legal for some throw of `dice` dice."""
    return frozenset().union(*group_throws(rules, dice))


def get_minimum_bank(rules, on_board):
    return max(1, rules.bank_minimum, 0 if on_board else rules.opening_minimum)


def solve_turn(rules, get_payoff, farkle_value, on_board, max_held, is_exact=False):
    """Return a function of (dice, held): the action value of rolling.

    From `max_held` points on, the turn banks as soon as it can. If `is_exact`, more than `max_held`
    points is a farkle, and exactly `max_held` is exempt from the minimum.
    """
    minimum = get_minimum_bank(rules, on_board)

    @cache
    def compute_state_value(dice, held):
        if is_exact and held > max_held:
            return farkle_value
        is_below_minimum = held < minimum and not (is_exact and held == max_held)
        if is_below_minimum or (dice == rules.dice and rules.must_roll_hot_dice):
            return compute_roll_value(dice, held) if held < max_held + 16_000 else get_payoff(held)
        if held >= max_held:
            return get_payoff(held)
        return max(get_payoff(held), compute_roll_value(dice, held))

    @cache
    def compute_roll_value(dice, held):
        q_values = {
            (dice_left, points): compute_state_value(dice_left, held + points)
            for dice_left, points in list_actions(rules, dice)
        }
        return sum(
            probability * (max(map(q_values.get, actions)) if actions else farkle_value)
            for actions, probability in group_throws(rules, dice).items()
        )

    for held in range(max_held - max_held % rules.step, 0, -20 * rules.step):
        compute_state_value(rules.dice, held)  # in descending order, to limit the recursion depth
    return compute_roll_value


def apply_farkle(rules, state, floor=MINUS_INFINITY):
    """Return the player state after a farkle."""
    score, farkles, on_board = state
    if not rules.penalty:
        return state
    if farkles == 2:
        return max(score - rules.penalty, floor), 0, on_board
    return score, farkles + 1, on_board


def solve_target(rules, turns, target, start_state):
    """Return the maximum probability of at least `target` points after `turns` turns."""
    safe_score = target + rules.penalty * turns

    @cache
    def compute_value(turns_left, state):
        score, _, on_board = state
        if turns_left == 0:
            return float(score >= target)
        return solve_turn(
            rules,
            lambda held: compute_value(turns_left - 1, (min(score + held, safe_score), 0, True)),
            compute_value(turns_left - 1, apply_farkle(rules, state)),
            on_board,
            max(safe_score - score, 0),
        )(rules.dice, 0)

    return compute_value(turns, start_state)


def list_player_states(rules):
    """Return the valid player states below the target."""
    scores = range(rules.floor if rules.penalty else 0, rules.target, rules.step)
    streaks = range(3 if rules.penalty else 1)
    board_flags = (True, False) if rules.opening_minimum else (True,)
    return [
        (score, farkles, on_board)
        for score, farkles, on_board in product(scores, streaks, board_flags)
        if on_board or score <= 0
    ]


def run_value_iteration(states, compute_backup, initial_value, tolerance):
    """Return the fixed point of `compute_backup(values, state)`, by Gauss-Seidel sweeps."""
    values = dict.fromkeys(states, initial_value)
    while True:
        previous_values = dict(values)
        for state in reversed(states):
            values[state] = compute_backup(values, state)
        if max(abs(values[state] - previous_values[state]) for state in states) < tolerance:
            return values


def solve_race(rules, tolerance=1e-11):
    """Return the minimum expected turns to the target, by player state."""

    def compute_backup(values, state):
        score, _, on_board = state
        return 1 - solve_turn(
            rules,
            lambda held: -values.get((score + held, 0, True), 0),
            -values[apply_farkle(rules, state, rules.floor)],
            on_board,
            rules.target - score,
            rules.exact_finish,
        )(rules.dice, 0)

    return run_value_iteration(list_player_states(rules), compute_backup, 1.0, tolerance)


def solve_two_players(rules, tolerance=1e-11, safe_lead=20_000):
    """Return the mover's win probability, by (mover's state, opponent's state)."""
    states = list(product(list_player_states(rules), repeat=2))
    return run_value_iteration(states, make_two_player_backup(rules, safe_lead), 0.5, tolerance)


def make_two_player_backup(rules, safe_lead=20_000):
    """Return the two-player Bellman backup. A last turn is assumed never to pass `safe_lead`."""
    has_last_turn = rules.last_turn and not rules.exact_finish  # nobody can pass an exact finish
    max_lead = safe_lead * has_last_turn
    # Needing more points is equivalent to holding fewer, so one long turn covers every lead.
    compute_roll_value = solve_turn(
        rules, lambda held: float(held > max_lead), 0.0, True, max_lead + 1
    )

    def compute_pass_probability(lead, on_board):
        max_illegal_bank = (get_minimum_bank(rules, on_board) - 1) // rules.step * rules.step
        return compute_roll_value(rules.dice, max_lead - max(lead, max_illegal_bank))

    def compute_backup(values, state):
        mover, opponent = state
        (score, _, on_board), (opponent_score, _, opponent_on_board) = state

        def get_payoff(held):
            if score + held < rules.target:
                return 1 - values[opponent, (score + held, 0, True)]
            lead = score + held - opponent_score
            if has_last_turn and lead < safe_lead:
                return 1 - compute_pass_probability(lead, opponent_on_board)
            return 1.0

        farkle_value = 1 - values[opponent, apply_farkle(rules, mover, rules.floor)]
        max_held = rules.target - score + max_lead
        turn = solve_turn(rules, get_payoff, farkle_value, on_board, max_held, rules.exact_finish)
        return turn(rules.dice, 0)

    return compute_backup


def sample_turn(turn, random: Random, need=None):
    """Play the solved `turn` with sampled dice, and return the points banked, or 0 for a farkle.

    If `need` is given, bank as soon as a keep reaches that many points.
    """
    rules, dice, held = turn.rules, turn.rules.dice, 0
    select_best = min if turn.lower_is_better else max
    while True:
        throw = tuple(sorted(random.choices(range(1, 7), k=dice)))
        next_states = [
            (dice - size or rules.dice, held + points) for size, points in _list_keeps(rules, throw)
        ]
        if not next_states:
            return 0
        for next_dice, next_held in next_states:
            if need is not None and next_held >= need and turn.can_bank(next_dice, next_held):
                return next_held
        dice, held = select_best(next_states, key=lambda state: _get_state_value(turn, *state))
        if _should_bank(turn, dice, held):
            return held


@cache
def _list_keeps(rules, throw):
    """Return the distinct (dice kept, points) of `throw`, in descending order of points."""
    keeps = legal_keeps(rules, throw).items()
    return sorted({(len(keep), points) for keep, points in keeps}, key=lambda keep: -keep[1])


_get_state_value = cache(lambda turn, dice, held: turn.best(dice, held))
_should_bank = cache(lambda turn, dice, held: turn.banks(dice, held))


def is_within_sampling_error(samples, expected):
    """Return whether `expected` is within four standard errors of the mean of `samples`."""
    return abs(fmean(samples) - expected) <= 4 * stdev(samples) / sqrt(len(samples))
