"""The candidates for a pure equilibrium at one triple of scores, given the values after each bank.

A *rotation* is the triple of scores with one of the three players to move.

The value of a turn's policy is linear in the farkle value. Few policies lie on the upper envelope
of these lines, and all of them can be listed. Bounds on the nine win probabilities (three seats in
three rotations) eliminate some policies, and fewer policies give tighter bounds. After this
iterated elimination, every remaining *profile*, one policy for each rotation, is evaluated.

A *policy list* has shape [4, policy]: the farkle probability, and then the bank term for each seat
of the value table (see `TurnBatch.compute_expectations`). The last seat is the mover's.
"""

from math import prod

import numpy as np

from hotdice._common.errors import InputError
from hotdice.farkle._solvers import three_players
from hotdice.farkle.grid import Floats, Ints
from hotdice.farkle.rules import Rules

_FARKLE_ROW, _MOVER_ROW = 0, 3  # of a policy list: the slope and the intercept of each line
_ROUNDING_MARGIN = 1e-12  # a policy this close to the maximum win probability is not eliminated
_SLOPE_DECIMALS = 12  # policies whose farkle probabilities agree to this many decimals are merged
_ELIMINATION_ITERATIONS = 200  # passes over the three rotations
_MAX_PROFILES = 100_000


def evaluate_candidates(rules: Rules, scores: Ints) -> tuple[Floats, Floats]:
    """Return the movers' farkle probabilities and their regrets, both at [rotation, profile]."""
    values, _ = three_players.load_equilibrium(rules)
    rotations = three_players.stack_rotations(scores)
    envelopes = [_find_upper_envelope(rules, values, rotations[:, index]) for index in range(3)]
    policy_lists = _eliminate_policies(envelopes)
    policy_counts = [policies.shape[1] for policies in policy_lists]
    if prod(policy_counts) > _MAX_PROFILES:
        raise InputError(f"these scores leave over {_MAX_PROFILES:,} combinations of turns to try")

    policy_indices = np.indices(policy_counts).reshape(3, -1)  # [rotation, profile]
    by_rotation = [policies[:, indices] for policies, indices in zip(policy_lists, policy_indices)]
    profiles = np.stack(by_rotation, axis=1)  # [4, rotation, profile]
    farkle_probabilities, bank_terms = profiles[_FARKLE_ROW], profiles[1:]
    win_probabilities = three_players.evaluate_policy_profile(farkle_probabilities, bank_terms)
    regrets = three_players.compute_regrets(rules, values, rotations[..., None], win_probabilities)
    return farkle_probabilities, regrets


def _find_upper_envelope(rules: Rules, values: Floats, scores: Ints) -> Floats:
    """Return the list of the policies that are optimal for some farkle value from 0 to 1.

    They are in ascending order of farkle probability.
    """
    farkle_values, envelope = np.array([0.0, 1.0]), np.empty((4, 0))
    while True:
        batch = three_players.build_batch(rules, values, scores, farkle_values)
        policies = np.hstack([envelope, np.vstack(batch.compute_expectations(values))])
        slopes = policies[_FARKLE_ROW].round(_SLOPE_DECIMALS)
        _, unique_indices = np.unique(slopes, return_index=True)
        if len(unique_indices) in (1, envelope.shape[1]):
            return policies[:, unique_indices]
        # A missing policy is better than two adjacent ones at the intersection of their lines.
        envelope = policies[:, unique_indices]
        intersections = -np.diff(envelope[_MOVER_ROW]) / np.diff(envelope[_FARKLE_ROW])
        farkle_values = intersections.clip(0, 1)


def _eliminate_policies(policy_lists: list[Floats]) -> list[Floats]:
    """Return each rotation's policy list, without the policies that interval bounds exclude."""
    lower, upper = np.zeros((3, 3)), np.ones((3, 3))  # on the win probability at [rotation, seat]
    for rotation in [2, 1, 0] * _ELIMINATION_ITERATIONS:
        # Bounds on each seat's win probability after a farkle, at [seat, 1].
        farkle_lower = np.roll(lower[(rotation + 1) % 3], 1)[:, None]
        farkle_upper = np.roll(upper[(rotation + 1) % 3], 1)[:, None]
        policies = _select_optimal(policy_lists[rotation], farkle_lower[0, 0], farkle_upper[0, 0])
        policy_lists[rotation] = policies

        # Bounds under each remaining policy, at [seat, policy].
        farkle_probabilities, bank_terms = policies[_FARKLE_ROW], np.roll(policies[1:], 1, axis=0)
        policy_lower = bank_terms + farkle_probabilities * farkle_lower
        policy_upper = bank_terms + farkle_probabilities * farkle_upper
        lower[rotation] = policy_lower.min(axis=1)
        lower[rotation, 0] = policy_lower[0].max()  # the mover maximizes
        complement_bounds = 1 - lower[rotation].sum() + lower[rotation]  # the seats sum to 1
        upper[rotation] = np.minimum(policy_upper.max(axis=1), complement_bounds)
    return policy_lists


def _select_optimal(policies: Floats, min_farkle_value: float, max_farkle_value: float) -> Floats:
    """Return the `policies` that are optimal for some farkle value in the given interval."""
    values_at_min = policies[_MOVER_ROW] + policies[_FARKLE_ROW] * min_farkle_value
    values_at_max = policies[_MOVER_ROW] + policies[_FARKLE_ROW] * max_farkle_value
    first = np.flatnonzero(values_at_min >= values_at_min.max() - _ROUNDING_MARGIN)[0]
    last = np.flatnonzero(values_at_max >= values_at_max.max() - _ROUNDING_MARGIN)[-1]
    return policies[:, first : last + 1]
