"""The result of `Yahtzee.odds`: probabilities for each box alone, and over an optimal game."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

from hotdice._common.noise import format_float
from hotdice._common.rendering import Blocks, TextTable
from hotdice.player.results.result import Result, format_fraction_and_percentage
from hotdice.yahtzee import outcomes
from hotdice.yahtzee.odds import one_roll, one_turn
from hotdice.yahtzee.rules import Rules, box_name
from hotdice.yahtzee.strategies import TIE_RULES

_TAIL_PROBABILITY = 1e-4  # from the first Yahtzee count that is less probable, all share one row


@dataclass(frozen=True)
class BoxOdds:
    """One `box`. `one_roll` and `one_turn` are the exact probabilities that it scores, on one roll
    and in a turn played for it alone. `zero` is the probability that it ends an optimal game with
    0 points."""

    box: str
    one_roll: Fraction
    one_turn: Fraction
    zero: float


@dataclass(frozen=True, repr=False)
class YahtzeeOdds(Result):
    """`rows` has the probabilities of each box. Under the optimal policy, `upper_bonus` is the
    probability of that bonus, and `yahtzees[n]` the probability that n turns of a game end with
    five of a kind.

    >>> from hotdice import Yahtzee
    >>> odds = Yahtzee("free-joker").odds()
    >>> odds.rows[-2].box, odds.rows[-2].one_turn, round(odds.upper_bonus, 3)
    ('yahtzee', Fraction(347897, 7558272), 0.681)
    """

    rows: tuple[BoxOdds, ...]
    upper_bonus: float
    yahtzees: tuple[float, ...]

    def _build_body(self) -> Blocks:
        scoring_rows = [
            (
                box_name(row.box),
                *format_fraction_and_percentage(row.one_roll),
                *format_fraction_and_percentage(row.one_turn),
            )
            for row in self.rows
        ]
        zero_rows = [(box_name(row.box), format_float(row.zero, ".2%")) for row in self.rows]
        return [
            "The exact chance that a box scores, on one roll and in a turn played for that box "
            "alone. An upper box scores with one die of its face. No joker counts.",
            TextTable(("Box", "One roll", "", "One turn", ""), "<>>>>", scoring_rows),
            "In a whole game played for the best average, the upper bonus is won with a chance of "
            f"{format_float(self.upper_bonus, '.2%')}. That and the chances below are "
            "floating-point. Of tied moves, the player keeps the most dice.",
            TextTable(("Box", "Ends as a zero"), "<>", zero_rows),
            self._build_yahtzee_count_table(),
        ]

    def _build_yahtzee_count_table(self) -> TextTable:
        head = list(takewhile(lambda probability: probability >= _TAIL_PROBABILITY, self.yahtzees))
        tail = self.yahtzees[len(head) :]
        rows = [
            (str(count), format_float(probability, ".2%")) for count, probability in enumerate(head)
        ]
        if tail:
            rows.append((f"{len(head)} or more", format_float(sum(tail), ".4%")))
        return TextTable(("Yahtzees rolled", "Chance"), ">>", rows)


def compute_odds(rules: Rules, rules_name: str) -> YahtzeeOdds:
    tie_rule = TIE_RULES[0]
    moments = outcomes.outcomes(rules, tie_rule)
    zero_probabilities = dict(zip(moments.rows, moments.zero.clip(0, 1).tolist()))
    mean_bonus = float(moments.mean[moments.rows.index("upper-bonus")])
    return YahtzeeOdds(
        game="yahtzee",
        rules=rules_name,
        goal="odds",
        meaning="each box alone, and a game of best play",
        position={},
        rows=tuple(
            BoxOdds(box, one_roll(rules, box), one_turn(rules, box), zero_probabilities[box])
            for box in rules.boxes
        ),
        upper_bonus=mean_bonus / rules.upper_bonus if rules.upper_bonus else 0.0,
        yahtzees=tuple(outcomes.yahtzees(rules, tie_rule).tolist()),
    )
