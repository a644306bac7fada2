"""Monte Carlo estimates, with standard errors, from the results of simulated games."""

from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hotdice._common.goal import Goal
from hotdice._common.noise import is_cost_tied
from hotdice._common.tables import Distribution

type Sample = NDArray[Any]  # [game]


class Estimate(NamedTuple):
    value: float
    standard_error: float


def estimate_mean(results: Sample, goal: Goal) -> Estimate:
    """Return the sample mean of two or more `results`."""
    standard_error = _compute_standard_error(results)
    if goal.unit == "chance" and not standard_error:
        # Equal outcomes do not prove a probability of 0 or 1. Use the standard error of a sample
        # in which one outcome differs.
        standard_error = 1 / len(results)
    return Estimate(float(results.mean()), standard_error)


def estimate_value(results: Sample, losses: Sample, optimal_value: float, goal: Goal) -> Estimate:
    """Estimate a strategy's value from `results[game]` and the total move `losses[game]`.

    Both the mean result and `optimal_value` minus the mean loss are unbiased; the second by the
    performance difference lemma. The second has the lower variance for a good strategy, and the
    first for a poor one. Return the one with the smaller standard error, clipped to the feasible
    range.
    """
    direct_estimate = estimate_mean(results, goal)
    sign = -1 if goal.lower_is_better else 1
    value = optimal_value - sign * float(losses.mean())
    standard_error = _compute_standard_error(losses)
    if not standard_error:
        # Equal losses do not prove zero variance. Use the standard error of a sample in which one
        # loss differs by the standard deviation of the results.
        standard_error = direct_estimate.standard_error / sqrt(len(results))
    if 0 < direct_estimate.standard_error < standard_error:
        value, standard_error = direct_estimate
    if goal.lower_is_better:
        return Estimate(max(value, optimal_value), standard_error)
    minimum = min(0.0, float(results.min()))  # only a penalty makes a result negative
    return Estimate(min(max(value, minimum), optimal_value), standard_error)


def build_empirical_distribution(results: Sample, title: str) -> Distribution:
    """Return the relative frequency of each distinct value in `results`."""
    distinct_results, counts = np.unique(results, return_counts=True)
    return Distribution(distinct_results, counts / len(results), title, "simulated")


def _compute_standard_error(sample: Sample) -> float:
    """Return the standard error of the mean; exactly 0 if all values of `sample` are tied."""
    if is_cost_tied(sample.min(), sample.max()):
        return 0.0
    return float(sample.std(ddof=1)) / sqrt(len(sample))
