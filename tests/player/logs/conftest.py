from functools import cache

import pytest

from hotdice.yahtzee import solve

_solve_turn_cached = cache(solve.turn)


@pytest.fixture(autouse=True)
def _cached_turn_solver(monkeypatch):
    """A memoized `solve.turn`, because these tests review the same few positions many times."""
    monkeypatch.setattr(solve, "turn", _solve_turn_cached)
