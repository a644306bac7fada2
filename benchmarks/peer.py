"""Yahtzee's solver beside yatzy-solver: the time on one thread, and every action value.

The exit status is 1 if an action value differs.
"""

import os
import random
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

os.environ["NUMBA_NUM_THREADS"] = os.environ["RAYON_NUM_THREADS"] = "1"

import yatzy_solver
from timing import print_comparison, print_row, time_interleaved

from hotdice._cache import memoization
from hotdice.dice import FACES, Dice
from hotdice.yahtzee import solve
from hotdice.yahtzee.moves import Position, entries, play, start
from hotdice.yahtzee.rules import PRESETS, Rules

# Every rule set that both programs support, with yatzy-solver's name for it.
VARIANTS = {
    "free-joker": (PRESETS["free-joker"], "american"),
    "forced-joker": (PRESETS["forced-joker"], "american+forced-joker"),
    "plain": (PRESETS["plain"], "american+no-bonus"),
    "bonus, no joker": (Rules(joker="none"), "american+no-joker"),
    "yatzy": (PRESETS["yatzy"], "yatzy-scandinavian"),
}
TIMED_VARIANTS = ("free-joker", "yatzy")
DECISION_COUNT = 1000
TOLERANCE = 1e-9
RUN_COUNT = 5

peer_solvers: dict[str, Any] = {}  # by variant; the comparison reuses the timed runs' solvers


def solve_with_hotdice(variant: str) -> None:
    with memoization.bypass_cache():
        solve.get_value_table(VARIANTS[variant][0])


def solve_with_peer(variant: str) -> None:
    peer_solvers[variant] = yatzy_solver.Solver.build(yatzy_solver.Variant(VARIANTS[variant][1]))


def sample_roll(rng: random.Random) -> Dice:
    """Return a roll that is five alike at least one time in four, to exercise the joker rules."""
    if rng.random() < 0.75:
        return tuple(sorted(rng.choices(FACES, k=5)))
    return (rng.choice(FACES),) * 5


def sample_decisions(rules: Rules) -> Iterator[tuple[Position, Dice, int]]:
    """Yield a state, a roll and a reroll count from each of a series of seeded random games."""
    rng = random.Random(0)
    for _ in range(DECISION_COUNT):
        position = start(rules)
        for _ in range(rng.randrange(len(rules.boxes))):
            legal_entries = entries(rules, position, sample_roll(rng))
            entry = rng.choices(legal_entries, [1 + entry.points for entry in legal_entries])[0]
            _, position = play(rules, position, entry)
        yield position, sample_roll(rng), rng.randrange(3)


def format_dice(dice: Dice) -> str:
    return " ".join(map(str, dice)) or "-"


def compare_action_values(variant: str) -> tuple[float, int]:
    """Return the maximum difference in an action value, and the count of decisions with a joker."""
    if variant not in peer_solvers:
        solve_with_peer(variant)
    rules, peer_solver = VARIANTS[variant][0], peer_solvers.pop(variant)
    assert peer_solver.precision == "f64"

    yahtzee_category = "yatzy" if variant == "yatzy" else "five_of_a_kind"
    categories = {box: box.replace("-", "_") for box in rules.boxes}
    categories |= {"aces": "ones", "yahtzee": yahtzee_category}
    max_difference, joker_count = 0.0, 0
    for position, dice, rerolls in sample_decisions(rules):
        open_categories = {categories[box] for box in position.open}
        filled = [name for name in peer_solver.variant.categories if name not in open_categories]
        fields = [f"dice {format_dice(dice)}", f"rolls {rerolls}", f"upper {position.upper}"]
        fields.append(f"filled {','.join(filled) or '-'}")
        if yahtzee_category in filled and rules.extra_bonus:
            fields.append(f"{yahtzee_category} {position.yahtzee}")
        query = " | ".join(fields)
        expected = dict(peer_solver.option_values(query))

        turn = solve.turn(rules, position)
        entry_values = turn.boxes(dice)
        actual = {f"score {categories[entry.box]}": value for entry, value in entry_values.items()}
        if rerolls:
            for keep, value in turn.keeps(dice, rerolls).items():
                if keep != dice:  # the peer does not list keeping all five dice
                    actual[f"keep {format_dice(keep)}"] = value
        if actual.keys() != expected.keys():
            raise AssertionError(f"the legal actions differ: query={query!r}")
        differences = (abs(actual[action] - expected[action]) for action in actual)
        max_difference = max(max_difference, *differences)
        joker_count += any(entry.joker for entry in entry_values)
    return max_difference, joker_count


def main() -> int:
    solve_with_hotdice("plain")  # compiles the kernels
    print_row("Optimal expected score, one thread", "hotdice", "yatzy-solver", "Speedup")
    for variant in TIMED_VARIANTS:
        solvers = partial(solve_with_hotdice, variant), partial(solve_with_peer, variant)
        print_comparison(variant, *time_interleaved(*solvers, run_count=RUN_COUNT))

    is_within_tolerance = True
    for variant in VARIANTS:
        max_difference, joker_count = compare_action_values(variant)
        label = f"{variant}: {DECISION_COUNT:,} decisions"
        print_row(label, f"differ by {max_difference:.0e}", f"{joker_count} with a joker")
        is_within_tolerance &= max_difference <= TOLERANCE
    return 0 if is_within_tolerance else 1


if __name__ == "__main__":
    sys.exit(main())
