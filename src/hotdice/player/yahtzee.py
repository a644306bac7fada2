"""`Yahtzee`: the player's API for one rule set."""

from typing import Unpack

import numpy as np

from hotdice import rulebook
from hotdice._common import parsing
from hotdice._common.files import FilePath
from hotdice._common.parsing import DiceLike
from hotdice._common.tables import Covariance, Distribution, Table
from hotdice.player.advice.advice import Advice
from hotdice.player.advice.yahtzee import PositionKeywords, YahtzeeQuery
from hotdice.player.advice.yahtzee_scorecard import ScorecardKeywords
from hotdice.player.game import DiceGame
from hotdice.player.results.result import Solution
from hotdice.yahtzee import goals
from hotdice.yahtzee.rules import Rules
from hotdice.yahtzee.strategies import TIE_RULES
lazy from hotdice.player.cards.card import CardSource
lazy from hotdice.player.cards.yahtzee import CardWithLength, compute_advice_cost, load_card
lazy from hotdice.player.evaluation.evaluation import Evaluation, Simulation
lazy from hotdice.player.evaluation.yahtzee import Strategy, evaluate_strategy, simulate_strategy
lazy from hotdice.player.evaluation.yahtzee_estimate import ValueEstimator
lazy from hotdice.player.logs.source import read_source
lazy from hotdice.player.results.yahtzee_odds import YahtzeeOdds, compute_odds
lazy from hotdice.player.review.dispatch import review_log
lazy from hotdice.player.review.result import Review
lazy from hotdice.yahtzee import outcomes


class Yahtzee(DiceGame[Rules]):
    """Yahtzee under a preset, a rules file or a `Rules`, with any rule overridden by keyword. The
    default is "forced-joker", the commercial game.

    The position is the state at the start of the turn: `open` (boxes; all by default) or `filled`,
    `upper` (the upper total, without its bonus) and `yahtzee` (the points in that box). If one of
    the last two is omitted and could change the answer, `advise` gives the move for each case, and
    the other methods raise an `InputError` that asks for it.

    The `goal` is the objective: "average" is the expected points of the rest of the game, and
    "turn" those of this turn alone. By default a `target` selects "target": the probability of
    reaching that final score, given the `score` so far, including every bonus already earned. An
    opponent selects "win": the probability of winning, with you to move and a tie counting half.
    Pass the opponent's score (`opponent`), `opponent_open` ("none" if the opponent has finished),
    `opponent_upper` and `opponent_yahtzee`. An endgame is solved in full; for an earlier position,
    the result's `kind` is "approximate".

    Some moves have exactly equal expected scores, but different variances. Where that matters,
    `ties` names the tie-breaking rule: "larger-earlier" keeps more dice, and "smaller-later" fewer.

    >>> Yahtzee("plain", upper_bonus=50).rules.upper_bonus
    50
    """

    def __init__(self, rules: FilePath | Rules | None = None, **changes: object) -> None:
        super().__init__(rulebook.load(rules, "yahtzee", **changes))

    def odds(self) -> YahtzeeOdds:
        """Return each box's exact probability of scoring, on one roll and in one turn, and the
        probabilities over a whole game of optimal play."""
        return compute_odds(self.rules, self.name)

    def solve(
        self, goal: str | None = None, *, exact: bool = False, **position: Unpack[PositionKeywords]
    ) -> Solution:
        """Return the optimal state value of `position` for `goal`, before the turn's first roll.
        With `exact`, the result also has it as a fraction.

        >>> round(Yahtzee().solve().value, 4)
        254.5877
        >>> level = {"score": 200, "opponent": 200, "open": "chance", "opponent_open": "chance"}
        >>> match = Yahtzee("plain").solve(**level)
        >>> match.goal, round(match.value, 4), match.kind
        ('win', 0.482, 'floating-point')
        """
        return YahtzeeQuery(self.rules, self.name, goal, position).build_solution(exact)

    def advise(
        self,
        dice: DiceLike,
        rerolls: int = 2,
        goal: str | None = None,
        **position: Unpack[PositionKeywords],
    ) -> Advice:
        """Rank the legal moves for five `dice` by action value, with 2, 1 or 0 `rerolls` left.

        >>> Yahtzee().advise("11223", open="yahtzee").words
        'A tie: keep 11; or keep 22.'
        """
        return YahtzeeQuery(self.rules, self.name, goal, position).build_advice(dice, rerolls)

    def review(
        self,
        file: FilePath | None = None,
        *,
        text: str | bytes | None = None,
        boxes_only: bool = False,
    ) -> Review:
        """Compare each move of a log with optimal play for the goal "average". The log is a `file`
        or `text`. With `boxes_only`, and in a turn that shows only its final dice, only the choice
        of box is compared.

        >>> Yahtzee().review(text="22246 twos 6", boxes_only=True).mistakes
        ()
        """
        return review_log(self._rule_set, read_source(file, text), boxes_only=boxes_only)

    def distribution(
        self, ties: str = TIE_RULES[0], **position: Unpack[ScorecardKeywords]
    ) -> Distribution:
        """Return the distribution of the final score under the optimal policy for "average". From
        a `position`, this method, `expectations` and `covariance` count only the future points.

        >>> game = Yahtzee("free-joker").distribution()
        >>> round(game.mean, 2), round(game.std, 2), round(game.at_least(300), 4)
        (254.59, 59.61, 0.1433)
        """
        query = self._build_scorecard_query(position)
        probabilities = outcomes.distribution(self.rules, ties, position=query.position)
        title = _format_title("Final scores", ties, query)
        distribution = Distribution(np.arange(len(probabilities)), probabilities, title)
        return self._extend_title(distribution, query.metadata)

    def expectations(
        self, ties: str = TIE_RULES[0], **position: Unpack[ScorecardKeywords]
    ) -> Table:
        """Return each scorecard row's `mean`, `variance`, `std` and probability of a `zero`, under
        the optimal policy. The rows are the boxes, the two bonuses, the total, and the numbers of
        Yahtzees rolled and of jokers applied. This is Verhoeff's first table, under any rules.

        >>> rows = Yahtzee("free-joker").expectations()
        >>> round(rows.mean["chance"], 2), round(rows.zero["yahtzee"], 4)
        (22.01, 0.6626)
        """
        query = self._build_scorecard_query(position)
        moments = outcomes.outcomes(self.rules, ties, query.position)
        variance = moments.variance.clip(min=0)
        columns = {
            "mean": moments.mean,
            "variance": variance,
            "std": np.sqrt(variance),
            "zero": moments.zero.clip(0, 1),
        }
        title = _format_title("The rows of the scorecard", ties, query)
        return self._extend_title(Table(columns, title, moments.rows), query.metadata)

    def covariance(
        self, ties: str = TIE_RULES[0], **position: Unpack[ScorecardKeywords]
    ) -> Covariance:
        """Return the covariance matrix of the scorecard's rows and their total, under the optimal
        policy. This is Verhoeff's second table, under any rules.

        >>> pairs = Yahtzee("free-joker").covariance()
        >>> pairs.labels[-2:], round(pairs["yahtzee"]["extra-bonus"], 1)
        (('extra-bonus', 'total'), 317.4)
        """
        query = self._build_scorecard_query(position)
        moments = outcomes.outcomes(self.rules, ties, query.position)
        labels = moments.rows[: moments.rows.index("total") + 1]
        columns = dict(zip(labels, moments.covariance[: len(labels)].T))
        title = _format_title("Covariances of the scorecard's rows", ties, query)
        return self._extend_title(Covariance(columns, title, labels), query.metadata)

    def table(self) -> Table:
        """Return the optimal value function: a row for every position at which a turn can start,
        the empty scorecard first. The columns are `open` (the boxes, joined by commas), `upper`,
        `yahtzee`, and the state `value` that `solve` returns for them.

        >>> table = Yahtzee().table()
        >>> last = (table.open == "sixes") & (table.upper == 45) & (table.yahtzee == 0)
        >>> table.value[last].round(2)
        array([25.06])
        """
        return self._extend_title(goals.table(self.rules))

    def evaluate(
        self,
        strategy: Strategy | None = None,
        *,
        estimate: ValueEstimator | None = None,
        games: int = 2_000,
        seed: int = 0,
        **position: Unpack[PositionKeywords],
    ) -> Evaluation:
        """Return the expected score of `strategy` (policy evaluation), and its costliest decisions.

        A strategy is a card (a file, a `Card`, a card's name or its text), "best", or a function
        that takes `now` and returns one of `now.moves` or a move of `advise`. The name "greedy" is
        a baseline, which maximizes each turn's points and ignores the upper bonus.

        Or pass an `estimate`: an approximate value function, which maps the columns `open`, `upper`
        and `yahtzee` of `table` to each position's state value. Every turn is then played optimally
        with those terminal values.

        The value is computed without sampling, unless `strategy` is a function that is stochastic
        or has more than a small scorecard to fill. It is then a Monte Carlo estimate from `games`
        games, drawn from `seed`.

        >>> last = Yahtzee(boxes=["chance"])
        >>> round(last.evaluate(lambda now: now.moves[0]).value, 2)  # score the first roll
        17.5
        >>> round(last.evaluate(estimate=lambda positions: 0).value, 2)
        23.33
        """
        query = self._build_complete_query(position)
        return evaluate_strategy(query, strategy, estimate, games, seed)

    def simulate(
        self,
        strategy: Strategy | None = None,
        *,
        estimate: ValueEstimator | None = None,
        games: int = 10_000,
        seed: int = 0,
        **position: Unpack[PositionKeywords],
    ) -> Simulation:
        """Simulate `games` games from `seed`. `strategy` and `estimate` are as in `evaluate`, and
        default to optimal play. With one seed, all strategies get the same dice (common random
        numbers).

        >>> games = Yahtzee(boxes=["chance"]).simulate(games=1000, seed=1)
        >>> abs(games.value - 70 / 3) < 3 * games.error
        True
        """
        query = self._build_complete_query(position)
        return simulate_strategy(query, strategy, estimate, games, seed)

    def card(self, source: CardSource | None = None) -> CardWithLength:
        """Return the strategy card whose file, name or text is `source`; by default, the
        recommended one-page card. Its `length` counts its `rules`, its `numbers`, and all the
        `items` that a player must read.

        >>> Yahtzee().card("published").length
        Length(rules=8, numbers=14, items=55)
        """
        return load_card(source, self.rules, self.name)

    def price(self, advice: CardSource) -> float:
        """Return the expected points per game that following `advice` costs. The advice is a card
        with rules but no numbers. It defines a constrained policy, which follows the advice
        wherever it applies, and is optimal subject to that.

        >>> last = Yahtzee(boxes=["chance"])
        >>> round(last.price('keep = { if = "rerolls = 1", dice = "all five" }'), 2)
        2.08
        """
        return compute_advice_cost(advice, self.rules)

    def _evaluate_card(self, card: CardWithLength) -> Evaluation:
        """Return the evaluation that is printed with `card`: the points of a whole game."""
        return self.evaluate(card)

    def _build_scorecard_query(self, position: ScorecardKeywords) -> YahtzeeQuery:
        """Return a complete query for the goal "average". Reject a score, target or opponent."""
        keywords = parsing.validate_keywords(position, ScorecardKeywords.__annotations__)
        return YahtzeeQuery(self.rules, self.name, "average", keywords).require_complete()

    def _build_complete_query(self, position: PositionKeywords) -> YahtzeeQuery:
        """Return a query with no unknown keyword, for the goal that `position` selects."""
        return YahtzeeQuery(self.rules, self.name, None, position).require_complete()


def _format_title(subject: str, tie_rule: str, query: YahtzeeQuery) -> str:
    if query.metadata["position"]:
        subject += ", counting only the points still to come,"
    return f"{subject} under best Yahtzee play; ties: {tie_rule}"
