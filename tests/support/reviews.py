"""Helpers for the tests of logs and reviews."""

from functools import partial

import pytest

from hotdice import Farkle
from hotdice.dice import spell

make_farkle = partial(Farkle, "facebook")  # like `Yahtzee`, it can be called with no arguments


def summarize_review(review):
    """Return the fields of `review` that do not depend on the format of its log."""
    decisions = [
        (decision.turn, decision.dice, decision.played, decision.best, decision.loss, decision.luck)
        for decision in review.decisions
    ]
    return review.turns, review.score, review.penalties, review.luck, review.remainder, decisions


def assert_decomposition_holds(review):
    """Assert that score + remainder = opening + luck - loss, and that no loss is negative."""
    assert review.score + review.remainder == pytest.approx(
        review.opening + review.luck - review.loss, abs=1e-8
    )
    assert all(decision.loss >= 0 for decision in review.decisions)


def roll_dice(rng, dice_count):
    """Return `dice_count` random dice as a string of digits."""
    return spell(rng.choices(range(1, 7), k=dice_count))
