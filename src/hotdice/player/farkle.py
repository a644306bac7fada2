"""`Farkle`: the player's API for one rule set."""

from typing import Unpack

from hotdice import rulebook
from hotdice._common.errors import InputError
from hotdice._common.files import FilePath
from hotdice._common.parsing import DiceLike
from hotdice._common.tables import Distribution, Table
from hotdice.farkle import goals
from hotdice.farkle.rules import Rules
from hotdice.player.advice.advice import Advice
from hotdice.player.advice.farkle import FarkleQuery, PositionKeywords
from hotdice.player.game import DiceGame
from hotdice.player.results.result import Solution
lazy from hotdice.player.advice.chart import Chart, build_chart
lazy from hotdice.player.advice.farkle_opponents import MultiplayerQuery
lazy from hotdice.player.cards.card import Card, CardSource
lazy from hotdice.player.cards.farkle import load_card
lazy from hotdice.player.evaluation.evaluation import Evaluation, Simulation
lazy from hotdice.player.evaluation.farkle import Strategy, evaluate_strategy, simulate_strategy
lazy from hotdice.player.logs.source import read_source
lazy from hotdice.player.results.farkle_odds import Odds, compute_odds
lazy from hotdice.player.review.dispatch import review_log
lazy from hotdice.player.review.result import Review


class Farkle(DiceGame[Rules]):
    """Farkle under a preset, a rules file or a `Rules`, with any rule overridden by keyword. The
    default is "classic", the commercial game.

    The position is the state at the start of the turn: `score`, `farkles` (consecutive),
    `on_board`, `turns` (remaining, including this one), `target`, `opponent`, `opponent_farkles`,
    `opponent_on_board` and `last_turn`. For more than two players, pass `solve`, `advise`, `chart`
    or `distribution` the scores of up to seven `opponents` in playing order, starting with the next
    to play. These methods and `review` solve three players where the rules allow it, which takes
    minutes the first time; `approximate=True` selects the quick estimate that the page uses.

    The `goal` is the objective. By default the position selects it: an opponent selects "win";
    `turns` selects "total", or with a target "target"; a score or a target selects "race";
    `farkles` selects "average"; and an empty position selects "turn".

    >>> house = Farkle("facebook", straight=1000)
    >>> house.name, house.rules.straight
    ('facebook with straight = 1000', 1000)
    >>> Farkle(house.rules).rules == house.rules
    True
    """

    def __init__(self, rules: FilePath | Rules | None = None, **changes: object) -> None:
        super().__init__(rulebook.load(rules, "farkle", **changes))

    def odds(self) -> Odds:
        """Return one throw's exact probabilities of a farkle and of hot dice, and its mean score.

        >>> Farkle("facebook").odds().rows[0].farkle
        Fraction(5, 216)
        """
        return compute_odds(self.rules, self.name)

    def solve(
        self,
        goal: str | None = None,
        *,
        approximate: bool = False,
        **position: Unpack[PositionKeywords],
    ) -> Solution:
        """Return the optimal state value of `position` for `goal`, before the turn's first throw.

        >>> round(Farkle("facebook").solve("race", score=5000).value, 2)
        9.93
        """
        return self._build_query(goal, position, approximate).build_solution()

    def advise(
        self,
        dice: DiceLike,
        held: int = 0,
        goal: str | None = None,
        *,
        approximate: bool = False,
        **position: Unpack[PositionKeywords],
    ) -> Advice:
        """Rank the legal moves for `dice` by action value, with `held` points set aside earlier in
        the turn. If the best move depends on `on_board`, and `position` does not determine that,
        the result has the advice for each case.

        >>> Farkle("facebook").advise("114", held=150).words
        'Keep 11, bank 350.'
        """
        return self._build_query(goal, position, approximate).build_advice(dice, held)

    def chart(
        self,
        goal: str | None = None,
        *,
        approximate: bool = False,
        **position: Unpack[PositionKeywords],
    ) -> Chart:
        """Return the turn totals at which the optimal policy banks, by the number of dice left.

        >>> [row.words for row in Farkle("facebook").chart().rows[2:4]]
        ['1,050 or more', '450 or more']
        """
        query = self._build_query(goal, position, approximate)
        return build_chart(query, rulebook.in_words(self._rule_set))

    def review(
        self,
        file: FilePath | None = None,
        *,
        text: str | bytes | None = None,
        goal: str | None = None,
        approximate: bool = False,
        **position: Unpack[PositionKeywords],
    ) -> Review:
        """Compare each move of a log with optimal play. The log is a `file` or `text`, and starts
        at `position`. The rules must be named, here or in the log. By default the position or the
        log selects the `goal`.

        >>> [Farkle("facebook").review(text="123456 bank", goal=goal, score=9000).loss > 0
        ...  for goal in ("turn", "race")]
        [True, False]
        """
        source = read_source(file, text)
        return review_log(self._rule_set, source, goal, approximate=approximate, **position)

    def distribution(
        self,
        goal: str | None = None,
        *,
        approximate: bool = False,
        **position: Unpack[PositionKeywords],
    ) -> Distribution:
        """Return the distribution of one turn's score under the optimal policy for `goal`. A farkle
        scores 0.

        >>> turn = Farkle("facebook").distribution()
        >>> round(float(turn.chances[0]), 3), round(turn.std)
        (0.206, 502)
        """
        query = self._build_query(goal, position, approximate).require_complete()
        distribution = query.solve_turn().distribution()
        distribution.kind = query.kind
        distribution.title += f", played for the goal {query.goal.name}"
        return self._extend_title(distribution, query.metadata)

    def table(self, goal: str | None = None, **position: Unpack[PositionKeywords]) -> Table:
        """Return the optimal value function: the `value` of every position at which a turn can
        start, with the position's keywords as columns. `turns` and `target` set the horizon. For
        the goal "turn", the columns are the `dice` in hand, the points `held`, and the `value` of
        the better of banking and rolling. For "average", `lasting` is the bias (relative value):
        the one-time amount that starting from the position adds to the total.

        >>> race = Farkle("facebook").table("race")
        >>> list(race)
        ['score', 'farkles', 'target', 'value']
        >>> race.value[(race.score == 0) & (race.farkles == 0)].round(2)
        array([19.09])
        """
        query = self._build_complete_query(goal, position)
        table = goals.table(self.rules, query.goal.name, query.position)
        if query.goal.is_one_turn:
            return self._extend_title(table, query.metadata)
        for keyword, value in position.items():
            if value is not None and keyword not in ("turns", "target"):
                raise InputError(f"a table lists every position, so it takes no {keyword}")
        return self._extend_title(table)

    def evaluate(
        self,
        strategy: Strategy,
        goal: str | None = None,
        *,
        games: int = 2_000,
        seed: int = 0,
        **position: Unpack[PositionKeywords],
    ) -> Evaluation:
        """Return the value of `strategy` (policy evaluation), and its costliest decisions.

        A strategy is a card (a file, a `Card`, a card's name or its text), "best", or a function
        that takes `now` and returns one of `now.moves` or a move of `advise`. The value is computed
        without sampling, unless a function is stochastic or would need too many calls, as under
        "win". It is then a Monte Carlo estimate from `games` games, drawn from `seed`. With no
        `score` or `on_board`, the position is a new game.

        >>> round(Farkle("facebook").evaluate("bank = 300").value, 2)
        447.51
        >>> round(Farkle("facebook").evaluate(lambda now: now.moves[0]).loss, 2)
        101.22
        """
        return evaluate_strategy(self._build_complete_query(goal, position), strategy, games, seed)

    def simulate(
        self,
        strategy: Strategy | None = None,
        goal: str | None = None,
        *,
        games: int = 10_000,
        seed: int = 0,
        **position: Unpack[PositionKeywords],
    ) -> Simulation:
        """Simulate `games` games from `seed`. `strategy` is as in `evaluate`, and defaults to
        optimal play.

        A game is one turn, the remaining turns, or a race; for "average" it is ten turns. Under
        "win" the opponent plays optimally.

        >>> games = Farkle("facebook").simulate("bank = 300", games=1000, seed=1)
        >>> abs(games.value - 447.51) < 3 * games.error
        True
        """
        return simulate_strategy(self._build_complete_query(goal, position), strategy, games, seed)

    def card(self, source: CardSource | None = None) -> Card:
        """Return the strategy card whose file, name or text is `source`. By default, fit a card to
        these rules.

        >>> Farkle("facebook").card("bank = 300").words.splitlines()[-1]
        '3. Otherwise set your chosen keep aside and roll.'
        """
        return load_card(source, self.rules, self.name)

    def _evaluate_card(self, card: Card) -> Evaluation:
        """Return the evaluation that is printed with `card`: one turn's points, on the board."""
        if self._build_complete_query("turn", {}).has_opening_minimum:
            return self.evaluate(card, on_board=True)
        return self.evaluate(card)

    def _build_query(
        self, goal: str | None, position: PositionKeywords, approximate: bool
    ) -> FarkleQuery:
        """Return a query that may have several opponents, and unknown keywords."""
        query_type = FarkleQuery if position.get("opponents") is None else MultiplayerQuery
        return query_type(self.rules, self.name, goal, position, approximate)

    def _build_complete_query(self, goal: str | None, position: PositionKeywords) -> FarkleQuery:
        """Return a query with at most one opponent, and no unknown keyword."""
        return FarkleQuery(self.rules, self.name, goal, position).require_complete()
