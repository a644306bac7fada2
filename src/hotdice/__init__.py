"""Exact probabilities and optimal play for Farkle and Yahtzee.

Start from `Farkle()` or `Yahtzee()`. Players need only the names in `__all__`. Researchers also
have `hotdice.dice`, `hotdice.rulebook`, and the `__all__` of each module of `hotdice.farkle` and
`hotdice.yahtzee` that has no underscore. Everything else is private.
"""

lazy from hotdice._common.errors import InputError
lazy from hotdice._common.tables import Covariance, Distribution, Table
lazy from hotdice.player.advice.advice import Advice
lazy from hotdice.player.advice.chart import Chart
lazy from hotdice.player.cards.card import Card
lazy from hotdice.player.evaluation.evaluation import Evaluation, Simulation
lazy from hotdice.player.farkle import Farkle
lazy from hotdice.player.results.farkle_odds import Odds
lazy from hotdice.player.results.result import Solution
lazy from hotdice.player.results.yahtzee_odds import YahtzeeOdds
lazy from hotdice.player.review.result import Review
lazy from hotdice.player.yahtzee import Yahtzee

__all__ = [
    "Advice",
    "Card",
    "Chart",
    "Covariance",
    "Distribution",
    "Evaluation",
    "Farkle",
    "InputError",
    "Odds",
    "Review",
    "Simulation",
    "Solution",
    "Table",
    "Yahtzee",
    "YahtzeeOdds",
]
