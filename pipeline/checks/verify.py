"""`./run verify`: the five replicated results, from the small library alone.

Nothing is compiled and no cached table is read. Each published value has a declared verdict in
notebooks/published, and the run fails if the computed value gives another verdict.

`python -m pipeline.checks.verify` runs this module without the launcher and the command dispatch.
The README lists every file that it then loads.
"""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from compendium import claims
from compendium.project import BuildError
from hotdice.farkle import odds
from hotdice.farkle import rules as farkle
from hotdice.yahtzee import rules as yahtzee
from hotdice.yahtzee.moves import TIE_RULES
from hotdice.yahtzee.small import chain, proof, scores, values
from hotdice.yahtzee.small.hands import Array
from hotdice.yahtzee.small.positions import Game


class Moments(NamedTuple):
    """The moments of the scorecard's rows under one policy, in Verhoeff's layout."""

    table: Array  # [row, column]: mean, variance, standard deviation, percentage of zeros
    matrix: Array  # [row, row]: covariances on and above the diagonal, and correlations below it


def _print_row(name: str, published: str, computed: str, verdict: str) -> None:
    print(f"  {name:<37}{published:>12}{computed:>13}  {verdict}", flush=True)


def _print_heading(title: str) -> None:
    print(f"\n{title}")
    _print_row("", "Published", "Computed", "Verdict")


def check_claim(
    key: str, computed: Any, assuming: Any = None, slip: Any = None, printed_suffix: str = ""
) -> None:
    """Validate the verdict of every cell of the published claim `key` against `computed`.

    Print the cells that differ, and those whose name ends in `printed_suffix`. `assuming` and
    `slip` are as for `Notebook.check`.
    """
    cells = claims.entry(key).claims
    columns = [
        [None] * len(cells) if table is None else np.array(table, object).ravel()
        for table in (computed, assuming, slip)
    ]
    for claim, value, assumed_value, slip_value in zip(cells, *columns, strict=True):
        claim.validate_verdict(value, assumed_value, slip_value)
        if claim.differs or claim.cell.endswith(printed_suffix):
            verdict = claims.VERDICT_LABELS[claim.verdict]
            if claim.verdict == "assumption":
                verdict = f"agrees under {claim.assumption}"
            _print_row(claim.cell or claim.what, claim.printed, claim.format_value(value), verdict)
    if printed_suffix:
        agreeing_count = sum(not claim.differs for claim in cells)
        print(f"  All {len(cells)} cells were compared, and {agreeing_count} agree as printed.")


def check_farkle_results() -> None:
    """Check results 1 and 2."""
    _print_heading("1. The probability of a farkle under Facebook's rules (Khoury; exact)")
    rules = farkle.PRESETS["facebook"]
    table = [[odds.farkles(rules, count), odds.farkle(rules, count)] for count in range(6, 0, -1)]
    check_claim("khoury.losing", table, printed_suffix="chance")

    _print_heading("2. Three or more alike (Khoury; exact)")
    table = []
    for dice_count in (3, 4, 5):
        throw_count = 6**dice_count
        alike_count = odds.count(dice_count, lambda throw: max(map(throw.count, throw)) >= 3)
        odds_against = Fraction(throw_count - alike_count, alike_count)
        table.append([throw_count, odds_against, Fraction(alike_count, throw_count)])
    check_claim("khoury.alike-odds", table, printed_suffix="chance")


def compute_moments(markov_chain: chain.Chain) -> Moments:
    """Evaluate the policy of `markov_chain`. The matrix ends with the row of the total."""
    game = markov_chain.game
    means = scores.means(markov_chain)
    covariance = scores.covariance(markov_chain, means)
    variances = covariance.diagonal()
    deviations = np.sqrt(variances)
    zero_percentages = 100 * scores.zeros(markov_chain)[game.start]
    table = np.column_stack([means[game.start], variances, deviations, zero_percentages])
    matrix = np.triu(covariance) + np.tril(covariance / np.outer(deviations, deviations), -1)
    row_count = scores.rows(game).index("total") + 1
    return Moments(table, matrix[:row_count, :row_count])


def check_yahtzee_results(game: Game) -> int:
    """Check results 3 to 5, and return the minimum score of the optimal policy."""
    state_values = values.solve(game)
    default_ties, other_ties = TIE_RULES
    # Some of Verhoeff's cells need the other tie rule. Its chain is freed before the next is built.
    other_moments = compute_moments(chain.best_play(game, state_values, other_ties))
    markov_chain = chain.best_play(game, state_values, default_ties)
    moments = compute_moments(markov_chain)
    total, yahtzee_box, four_of_a_kind, full_house = map(
        scores.rows(game).index, ["total", "yahtzee", "four-of-a-kind", "full-house"]
    )

    _print_heading("3. Yahtzee's expectations under free-joker (Verhoeff; floating point)")
    check_claim("verhoeff.mean", state_values[game.start])
    mean, _, deviation, _ = moments.table[total]
    distribution = scores.compute_distribution(markov_chain, max_score=ceil(mean + deviation))
    check_claim("verhoeff.median", scores.find_median(distribution))
    # The declared cause of the table's erratum: rounding to three decimals, and then to two.
    rounded_twice = (np.rint(1000 * moments.table) + 5) // 10 / 100
    check_claim("verhoeff.table", moments.table, other_moments.table, rounded_twice, "mean")

    _print_heading("4. The covariance matrix; column G is the total (Verhoeff; floating point)")
    # The declared cause of the matrix's errata: two neighbouring cells are swapped.
    swapped, columns = moments.matrix.copy(), [four_of_a_kind, full_house]
    swapped[yahtzee_box, columns] = swapped[yahtzee_box, columns[::-1]]
    check_claim("verhoeff.matrix", moments.matrix, other_moments.matrix, swapped, ", G")
    check_claim("verhoeff.sum-of-variances", moments.matrix[:total, :total].trace())

    _print_heading("5. The lowest score, and the guaranteed score (Verhoeff)")
    min_score, _ = scores.lowest(markov_chain)
    check_claim("verhoeff.minimum", min_score)
    check_claim("verhoeff.guaranteed", int(values.solve_maximin(game)[game.start]))
    return min_score


def _format_decimal(number: Fraction, rounding: str) -> str:
    """Format `number` to 16 significant digits, with a `rounding` mode of `decimal`."""
    return str(Context(prec=16, rounding=rounding).divide(number.numerator, number.denominator))


def check_proofs(game: Game, min_score: int) -> None:
    """Prove the published expected score, and that no optimal policy ends below `min_score`."""
    print("\nProved in integer arithmetic")
    lower_bounds = proof.lower_values(game)
    low, high = proof.value_range(game, lower_bounds)
    (claim,) = claims.entry("verhoeff.mean").claims
    for bound in (low, high):
        claim.validate_verdict(bound, None, None)
    low_text, high_text = _format_decimal(low, ROUND_FLOOR), _format_decimal(high, ROUND_CEILING)
    print(f"  The optimal expected score lies between {low_text} and {high_text}.")
    if proof.may_end_below(game, lower_bounds, min_score):
        raise BuildError(f"some optimal policy may end below {min_score}")
    print(f"  No optimal policy ends below {min_score}, however it breaks ties.")


def run() -> None:
    """Check all five results. Raise `BuildError` at the first wrong verdict."""
    check_farkle_results()
    print("\nSolving Yahtzee in NumPy. This takes a minute or two.", flush=True)
    game = Game(yahtzee.PRESETS["free-joker"])
    min_score = check_yahtzee_results(game)
    check_proofs(game, min_score)
    print("\nAll five results are verified. The ledger, notebook 99, explains each erratum.")


if __name__ == "__main__":
    run()
