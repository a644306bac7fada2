"""The noise of `./run check perturbed`, and what it detects."""

import json
import os
import subprocess
import sys

import pytest

from pipeline.checks import perturbation

PROBE = """
import json, numpy as np
from hotdice._cache import memoization
def solve():
    return np.array([0.1] * 50 + [0, 1, 63, np.inf])
with memoization.bypass_cache():
    table = memoization.cache_on_disk(solve)()
sums = [sum([0.1, index / 7]) for index in range(50)]
print(json.dumps([table.tolist(), sums, sum([1, 2]), hash("dice")]))
"""


def test_perturbation_adds_bounded_deterministic_noise():
    environment = os.environ | {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
    perturbed = environment | perturbation.build_environment(environment["PYTHONPATH"])
    plain, first, second = (
        json.loads(subprocess.check_output([sys.executable, "-c", PROBE], env=variables))
        for variables in (environment, perturbed, perturbed)
    )
    assert first == second
    table, sums, integer_sum, string_hash = first
    assert len(set(table[:50])) > 1 and table[50:] == plain[0][50:]
    assert table == pytest.approx(plain[0], rel=1e-15, abs=0)
    assert sums != plain[1] and sums == pytest.approx(plain[1], rel=1e-15, abs=0)
    assert integer_sum == 3 and string_hash != plain[3]


@pytest.mark.slow
def test_check_perturbed_detects_tie_broken_by_rounding(project):
    """With only Yahtzee open, the six pairs are tied, but each sums its terms in another order."""
    solve_cell = (
        "from hotdice.yahtzee import moves, rules, turn\n"
        'position = moves.Position(frozenset(["yahtzee"]))\n'
        'last_turn = turn.Turn(rules.PRESETS["plain"], position, lambda entry: entry.points)\n'
        "values = {face: last_turn.keep((face, face), 2) for face in range(1, 7)}"
    )
    rounded_sort = "print(sorted(values, key=lambda face: round(values[face], 9)))"
    project.write_trial_notebook(solve_cell, rounded_sort)
    project.run_command("50")
    assert "files match" in project.run_command("check", "perturbed", "50")
    project.write_trial_notebook(solve_cell, "print(sorted(values, key=values.get))")
    project.run_command("50")
    assert "50-trial.ipynb differs" in project.run_failing("check", "perturbed", "50")
