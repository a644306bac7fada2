"""The result of `Farkle.odds`: the exact probabilities of one throw."""

from dataclasses import dataclass
from fractions import Fraction

from hotdice._common.rendering import Blocks, TextTable
from hotdice.farkle.odds import farkle, hot_dice, mean_score
from hotdice.farkle.rules import Rules
from hotdice.player.results.result import Result, format_fraction_and_percentage


@dataclass(frozen=True)
class OddsRow:
    """One throw of `dice` dice: the probabilities of a `farkle` and of `hot_dice` (every die
    scores), and the `mean_score` of keeping all scoring dice."""

    dice: int
    farkle: Fraction
    hot_dice: Fraction
    mean_score: Fraction


@dataclass(frozen=True, repr=False)
class Odds(Result):
    """The exact probabilities of one Farkle throw. `rows` runs from all the dice down to one."""

    rows: tuple[OddsRow, ...]

    def _build_body(self) -> Blocks:
        rows = [
            (
                str(row.dice),
                *format_fraction_and_percentage(row.farkle),
                *format_fraction_and_percentage(row.hot_dice),
                f"{float(row.mean_score):,.2f}",
            )
            for row in self.rows
        ]
        return [TextTable(("Dice", "Farkle", "", "Hot dice", "", "Mean score"), ">" * 6, rows)]


def compute_odds(rules: Rules, rules_name: str) -> Odds:
    rows = tuple(
        OddsRow(
            dice=dice_count,
            farkle=farkle(rules, dice_count),
            hot_dice=hot_dice(rules, dice_count),
            mean_score=mean_score(rules, dice_count),
        )
        for dice_count in range(rules.dice, 0, -1)
    )
    return Odds(
        game="farkle",
        rules=rules_name,
        goal="throw",
        meaning="exact odds of one throw",
        position={},
        kind="exact",
        rows=rows,
    )
