"""A Yahtzee query: goal selection, validation, and the text of a move."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from hotdice._common import parsing
from hotdice._common.errors import InputError, make_unknown_name_error
from hotdice._common.validation import validate_boolean, validate_integer
from hotdice.dice import Dice
from hotdice.player.advice.advice import Advice
from hotdice.player.advice.cases import Valuation
from hotdice.player.advice.query import Query
from hotdice.player.advice.ranking import Move
from hotdice.player.advice.unknowns import format_request
from hotdice.player.advice.yahtzee_scorecard import MAX_SCORE, PartialScorecard, ScorecardKeywords
from hotdice.player.results.result import Solution
from hotdice.yahtzee import goals, moves
from hotdice.yahtzee.moves import Entry, Keep
from hotdice.yahtzee.rules import Rules, box_name
lazy from hotdice.player.advice.yahtzee_upper_totals import solve_vectorized_turn


class PositionKeywords(ScorecardKeywords, total=False):
    """The keyword arguments of a scorecard, with the score and a target or an opponent."""

    score: int
    target: int
    opponent: int
    opponent_open: str | Iterable[str]
    opponent_upper: int
    opponent_yahtzee: int


def select_goal(name: str | None, keywords: Mapping[str, object]) -> goals.Goal:
    """Return the goal called `name`; by default, the simplest goal that reads all `keywords`."""
    if name is not None:
        if not isinstance(name, str) or name.lower() not in goals.GOALS:
            raise make_unknown_name_error("goal", name, goals.GOALS)
        return goals.GOALS[name.lower()]
    if any(keyword.startswith("opponent") for keyword in keywords):
        return goals.GOALS["win"]
    return goals.GOALS["target" if "target" in keywords else "average"]


class YahtzeeQuery(Query[goals.Goal]):
    """A query about one scorecard, `position`. `aim` has the goal's other parameters: the points
    needed and the opponent's position."""

    def __init__(
        self, rules: Rules, rules_name: str, goal_name: str | None, keywords: Mapping[str, object]
    ) -> None:
        if keywords.get("opponents") is not None:
            raise InputError(
                "Yahtzee supports one opponent, given by --opponent and --opponent-open; against "
                "several, give the leader's scorecard, or a score to reach as --target"
            )
        keywords = parsing.validate_keywords(keywords, PositionKeywords.__annotations__)
        super().__init__("yahtzee", rules_name, select_goal(goal_name, keywords), keywords)
        self._validate_keywords_for_goal(goals.GOALS, always_allowed=("filled", "score"))
        if self.goal.has_target and "target" not in keywords:
            raise InputError(format_request(["target"]))
        scorecard = PartialScorecard(rules, keywords, is_bounded_by_score=self.goal.needs_score)
        self.rules, self.position = rules, scorecard.position
        self._add_scorecard(scorecard)
        self.aim = goals.Aim()
        if self.goal.needs_score:
            self._add_score(scorecard, "score")
        elif "score" in keywords:
            self.add_notes("The score plays no part without a target or an opponent.")
        if self.goal.has_target:
            target = validate_integer("target", keywords["target"], 0, MAX_SCORE)
            self.aim = goals.Aim(target - scorecard.score)
            self.metadata["position"]["target"] = target
        if self.goal.has_opponent:
            self._add_opponent(scorecard)

    @cached_property
    def kind(self) -> str:
        """The accuracy of the answer. Reading it adds a note if it is "approximate"."""
        kind = self.goal.kind(self.rules, self.position, self.aim)
        if kind == "approximate":
            self.add_notes(
                "This answer is approximate: the position is too large to solve outright, so it "
                "compares each player's best chances of every score."
            )
        return kind

    def compute_state_value(self) -> float:
        return self.goal.value(self.rules, self.position, self.aim)

    def build_solution(self, exact: bool) -> Solution:
        exact = validate_boolean("exact", exact)
        if exact and not self.goal.fraction:
            raise InputError("an exact value is for points, not for a target or for winning")
        self.require_complete()
        if exact and self.goal.fraction:
            fraction = self.goal.fraction(self.rules, self.position)
            return Solution(**self.metadata, value=float(fraction), fraction=fraction, kind="exact")
        value, kind = self.compute_state_value(), self.kind
        return Solution(**self.metadata, value=value, kind=kind)

    def build_advice(self, raw_dice: parsing.DiceLike, rerolls: int) -> Advice:
        dice = parsing.parse_dice(raw_dice, 5, 5)
        rerolls = validate_integer("rerolls", rerolls, 0, 2)
        if self.goal.needs_score:
            self.require_complete()  # each assignment of the unknowns would need its own solve
        if self.unknown:
            valuations = self._compute_all_valuations(dice, rerolls)
        else:
            valuations = [self._compute_valuation(dice, rerolls)]
        return self._summarize_valuations(dice, {"rerolls": rerolls}, valuations, _build_move)

    def _compute_valuation(self, dice: Dice, rerolls: int) -> Valuation:
        """Return the action values, for a query with no unknown keyword."""
        turn = self.goal.solver(self.rules, self.position, self.aim)
        legal_moves = moves.legal_moves(self.rules, self.position, dice, rerolls)
        q_values = {move: turn.worth(move, rerolls) for move in legal_moves}
        return Valuation({}, q_values, max(q_values.values()))

    def _compute_all_valuations(self, dice: Dice, rerolls: int) -> list[Valuation]:
        """Return the action values for each possible (`upper`, `yahtzee`), sorted by that pair."""
        upper_totals = self.unknown.get("upper", [self.position.upper])
        includes_later_turns = self.goal is goals.GOALS["average"]
        valuations = []
        for yahtzee_points in self.unknown.get("yahtzee", [self.position.yahtzee]):
            position = replace(self.position, yahtzee=yahtzee_points)
            turn = solve_vectorized_turn(self.rules, position, upper_totals, includes_later_turns)
            legal_moves = moves.legal_moves(self.rules, position, dice, rerolls)
            q_table = [turn.worth(move, rerolls).tolist() for move in legal_moves]  # [move][total]
            for upper_total, column in zip(upper_totals, zip(*q_table)):
                fields = {"upper": upper_total, "yahtzee": yahtzee_points}
                assignment = {keyword: fields[keyword] for keyword in self.unknown}
                q_values = dict(zip(legal_moves, column))
                valuations.append(Valuation(assignment, q_values, max(column)))
        return sorted(valuations, key=lambda valuation: list(valuation.assignment.values()))

    def _add_scorecard(self, scorecard: PartialScorecard) -> None:
        self.unknown |= scorecard.unknown
        self.metadata["position"] |= scorecard.build_position_fields()

    def _add_score(self, scorecard: PartialScorecard, keyword: str) -> None:
        """Record the score of `scorecard` under `keyword`, and note it if it is unreachable."""
        if keyword not in self.keywords and scorecard.filled_boxes:
            self.unknown[keyword] = ()  # requested from the user, never enumerated
        self.metadata["position"][keyword] = scorecard.score
        max_score = scorecard.compute_max_score()
        if scorecard.score > max_score:
            owner = "the opponent's" if scorecard.is_opponent else "your"
            self.add_notes(
                f"No game gives {owner} position a score of {scorecard.score:,}: the filled boxes "
                f"hold at most {max_score:,}."
            )

    def _add_opponent(self, scorecard: PartialScorecard) -> None:
        """Parse the opponent's keywords, and set `aim`. `scorecard` is that of the mover."""
        opponent_points = [
            validate_integer(keyword, self.keywords.get(keyword, 0), 0, MAX_SCORE)
            for keyword in ("opponent", "opponent_upper", "opponent_yahtzee")
        ]
        has_game_started = scorecard.filled_boxes or any(opponent_points)
        if has_game_started and "opponent_open" not in self.keywords:
            missing_score = [] if "opponent" in self.keywords else ["opponent"]
            raise InputError(format_request([*self.unknown, *missing_score, "opponent_open"]))
        opponent = PartialScorecard(
            self.rules, self.keywords, is_opponent=True, is_bounded_by_score=True
        )
        self.aim = goals.Aim(opponent.score - scorecard.score, opponent.position)
        self._add_scorecard(opponent)
        self._add_score(opponent, "opponent")
        extra_turn_count = len(scorecard.position.open) - len(opponent.position.open)
        if opponent.position.open and extra_turn_count not in (0, 1):
            self.add_notes(
                "In a game played turn about, the opponent has as many open boxes as you or one "
                "fewer. Here you take turns until one of you has finished, and the other plays on."
            )


def format_move(move: Entry | Keep) -> str:
    """Return the text of `move`.

    >>> format_move(Keep("66")), format_move(Entry("chance", 22))
    ('keep 66', 'score 22 in Chance')
    """
    if isinstance(move, Keep):
        return f"keep {move.keep}" if move.keep else "reroll all five"
    text = f"score {move.points} in {box_name(move.box)}"
    if move.joker:
        text += " as a joker"
    if move.extra_bonus:
        text += f", plus {move.extra_bonus:,}"
    return text


def _build_move(move: Entry | Keep, value: float | None) -> Move:
    return Move(format_move(move), value, keep=move.keep, box=move.box, points=move.points)
