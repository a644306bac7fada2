"""A Farkle query for one or two players: goal selection, validation, and the text of a move."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, Self, TypedDict

from hotdice._common import parsing
from hotdice._common.errors import InputError
from hotdice._common.validation import validate_boolean, validate_integer
from hotdice.dice import Dice
from hotdice.farkle import _limits, goals, moves
from hotdice.farkle.moves import FARKLE, Position, has_last_turn
from hotdice.farkle.rules import MAX_POINTS, Rules, legal_keeps
from hotdice.farkle.turn import NEGLIGIBLE, Turn
from hotdice.player.advice.advice import Advice
from hotdice.player.advice.cases import Valuation
from hotdice.player.advice.query import Query
from hotdice.player.advice.ranking import Move
from hotdice.player.advice.unknowns import format_request
from hotdice.player.results.result import PositionFields, Solution

NEGLIGIBLE_PROBABILITY_NOTE = (
    f"The chance is below {NEGLIGIBLE:.0e}, the solver's cut-off, so it cannot tell good moves "
    "from bad ones."
)
UNUSED_APPROXIMATE_NOTE = "Asking for an approximation changes nothing: this is solved either way."
TWO_PLAYER_KEYWORDS = ("opponent", "opponent_farkles", "opponent_on_board", "last_turn")


class PositionKeywords(TypedDict, total=False):
    """The keyword arguments that describe a position."""

    score: int
    farkles: int
    on_board: bool
    turns: int
    target: int
    opponent: int
    opponent_farkles: int
    opponent_on_board: bool
    last_turn: bool
    opponents: Sequence[int] | str


def select_goal(name: str | None, keywords: Mapping[str, object]) -> goals.Goal:
    """Return the goal called `name`; by default, the simplest goal that reads all `keywords`."""
    if name is not None:
        return goals.find(name)
    present = {keyword for keyword, value in keywords.items() if value is not None}
    has_target = bool(present & {"score", "target"})
    if present & {*TWO_PLAYER_KEYWORDS, "opponents"}:
        return goals.GOALS["win"]
    if "turns" in present:
        return goals.GOALS["target" if has_target else "total"]
    if has_target:
        return goals.GOALS["race"]
    return goals.GOALS["average" if "farkles" in present else "turn"]


class FarkleQuery(Query[goals.Goal]):
    """A query with at most one opponent. `original_rules` are the user's, and `rules` are the same
    with the target of this race. `approximate` has an effect only in `MultiplayerQuery`."""

    def __init__(
        self,
        rules: Rules,
        rules_name: str,
        goal_name: str | None,
        keywords: Mapping[str, object],
        approximate: bool = False,
    ) -> None:
        self._approximate = validate_boolean("approximate", approximate)
        keywords = _validate_keyword_types(keywords)
        super().__init__("farkle", rules_name, select_goal(goal_name, keywords), keywords)
        self.has_opening_minimum = rules.minimum(on_board=False) > rules.minimum(on_board=True)
        position = self._parse_position()
        if missing_keywords := self._list_missing_keywords():
            raise InputError(format_request(missing_keywords))
        self.original_rules = rules
        self.rules, self.position = goals.setting(rules, self.goal, position)
        if self._is_board_unknown("score", "on_board"):
            self.unknown["on_board"] = (False, True)
        if self.goal.has_opponent and self._is_board_unknown("opponent", "opponent_on_board"):
            self.unknown["opponent_on_board"] = (False, True)
        self.metadata["position"] = self._build_position_fields()
        self._add_ignored_input_notes()
        self._add_unreachable_score_notes()

    @property
    def opponent_scores(self) -> list[int]:
        """The opponents' scores that the user passed."""
        return [self.keywords["opponent"]] if "opponent" in self.keywords else []

    def replace_keywords(self, **changes: object) -> Self:
        """Return a new query for the same goal, with `changes` added to the keywords."""
        keywords = {**self.keywords, **changes}
        return type(self)(
            self.original_rules, self.metadata["rules"], self.goal.name, keywords, self._approximate
        )

    def require_complete(self) -> Self:
        """Return a query with no unknown keyword. With no `score`, `on_board` has a default: false,
        as in a new game, but true for the long-run average."""
        if "on_board" in self.unknown and "score" not in self.keywords:
            return self.replace_keywords(on_board=self.goal.is_long_run).require_complete()
        return super().require_complete()

    def is_negligible(self, value: float) -> bool:
        """Return whether `value` is a probability below the solver's truncation error."""
        return self.goal.unit == "chance" and value < NEGLIGIBLE

    def compute_state_value(self) -> float:
        value = goals.value(self.rules, self.goal.name, self.position)
        if self.is_negligible(value) and not self.goal.is_race:
            self.add_notes(NEGLIGIBLE_PROBABILITY_NOTE)
        return value

    def compute_win_probabilities(self, move: moves.Move | None = None) -> tuple[float, ...] | None:
        """Return each player's win probability after `move`, or by default before the turn. Return
        None for a query without `opponents`."""
        return None

    def solve_turn(self) -> Turn:
        """Return the solved turn. Raise `InputError` if the game is over, and so has no moves."""
        turn = self.goal.solver(self.rules, self.position)
        highest_score = self.position.score
        if not has_last_turn(self.rules):
            highest_score = max(highest_score, self.position.opponent)
        if self.goal.is_race and highest_score >= self.rules.target:
            raise self._make_game_over_error(highest_score)
        return turn

    def build_solution(self) -> Solution:
        query = self.require_complete()
        value, on_board_value = query.compute_state_value(), None
        if "on_board" in self.unknown and not query.position.on_board:
            on_board_value = self.replace_keywords(on_board=True).compute_state_value()
        return Solution(
            **query.metadata,
            kind=query.kind,
            value=value,
            chances=query.compute_win_probabilities(),
            on_board_value=on_board_value,
        )

    def build_advice(self, raw_dice: parsing.DiceLike, held: int) -> Advice:
        dice = parsing.parse_dice(raw_dice, 1, self.rules.dice)
        held = validate_integer("held", held, 0, MAX_POINTS)
        self._validate_turn_state(dice, held)
        valuations = [
            self._compute_valuation(dict(zip(self.unknown, values)), dice, held)
            for values in product(*self.unknown.values())
        ]
        is_farkle = not valuations[0].q_values
        best_values = [valuation.best_value for valuation in valuations]
        if not is_farkle and all(map(self.is_negligible, best_values)):
            self.add_notes(NEGLIGIBLE_PROBABILITY_NOTE)
        self.metadata["meaning"] = self.goal.move_meaning or self.metadata["meaning"]
        win_probabilities = None
        if not self.unknown:
            best_move = FARKLE if is_farkle else valuations[0].list_best_actions(self.goal)[0]
            win_probabilities = self.compute_win_probabilities(best_move)
        return self._summarize_valuations(
            dice, {"held": held}, valuations, _build_move, win_probabilities
        )

    def _compute_valuation(self, assignment: dict[str, int], dice: Dice, held: int) -> Valuation:
        """Return the action values when the unknown keywords have the values in `assignment`."""
        query = self.replace_keywords(**assignment) if assignment else self
        turn = query.solve_turn()
        legal_moves = moves.legal_moves(turn.rules, query.position, dice, held)
        q_values = {move: turn.worth(move) for move in legal_moves}
        select_best = min if self.goal.lower_is_better else max
        return Valuation(assignment, q_values, select_best(q_values.values(), default=turn.farkle))

    def _make_game_over_error(self, score: int) -> InputError:
        target = self.rules.target
        return InputError(f"the game is over: {score:,} has reached the target of {target:,}")

    def _parse_position(self) -> Position:
        if "opponents" in self.keywords:
            raise InputError(
                "only solve, advise, chart and distribution take several opponents; "
                "here give one, with --opponent"
            )
        self._validate_keywords_for_goal(
            goals.GOALS, always_allowed=("score", "farkles", "on_board")
        )
        return Position(**self.keywords)

    def _list_missing_keywords(self) -> list[str]:
        """Return the required keywords that were omitted. A race requires the scores only if some
        keyword shows that it has started."""
        goal, keywords = self.goal, self.keywords
        required = []
        if goal.has_turn_limit:
            required += ["turns", "target"] if goal.has_target else ["turns"]
        if goal.is_race:
            progress = [keywords.get("score"), keywords.get("last_turn"), *self.opponent_scores]
            if self.has_opening_minimum:
                progress += [keywords.get("on_board"), keywords.get("opponent_on_board")]
            if any(progress):
                required.append("score")
                if goal.has_opponent and "opponents" not in keywords:
                    required.append("opponent")
        return [keyword for keyword in required if keyword not in keywords]

    def _is_board_unknown(self, score_keyword: str, board_keyword: str) -> bool:
        """Return whether `board_keyword` matters, was omitted, and is not implied by the score."""
        if not self.has_opening_minimum or board_keyword in self.keywords:
            return False
        if score_keyword not in self.keywords:
            return not self.goal.is_race
        # Only a penalty can take a player who has banked back to 0 or below.
        return self.keywords[score_keyword] <= 0 and self.rules.penalty > 0

    def _build_position_fields(self) -> PositionFields:
        """Return the fields that a result reports: those that the goal reads, with defaults."""
        reported = set(self.keywords)
        if self.goal.has_target:
            reported |= {"score", "target"}
        if self.goal.has_opponent and "opponents" not in self.keywords:
            reported.add("opponent")
        reported &= set(self.goal.reads)
        if self.has_opening_minimum and "on_board" not in self.unknown:
            reported.add("on_board")
        fields: PositionFields = {
            keyword: field_type(getattr(self.position, keyword))
            for keyword, field_type in PositionKeywords.__annotations__.items()
            if keyword in reported
        }
        if has_last_turn(self.rules) and self.position.opponent >= self.rules.target:
            fields["last_turn"] = self.position.score < self.rules.target
        return fields

    def _add_ignored_input_notes(self) -> None:
        """Add a note for each keyword or rule that has no effect on the answer."""
        keywords, goal, add_note = self.keywords, self.goal, self.add_notes
        if keywords.get("farkles") or keywords.get("opponent_farkles"):
            if not self.rules.penalty:
                add_note("Farkles in a row change nothing: these rules have no penalty.")
            elif goal.is_one_turn:
                add_note("The goal turn leaves out the penalty for farkles; average counts it.")
        has_board_keyword = "on_board" in keywords or "opponent_on_board" in keywords
        if has_board_keyword and not self.has_opening_minimum:
            add_note("Being on the board changes nothing: these rules have no opening minimum.")
        if keywords.get("score") and not goal.has_target:
            add_note(f"The goal {goal.name} has no score to reach; target, race and win have.")
        if self._approximate and "opponents" not in keywords:
            add_note(UNUSED_APPROXIMATE_NOTE)
        if self.rules.exact_finish and not goal.is_race:
            add_note(f"The goal {goal.name} has no finish, so exact_finish plays no part.")

    def _add_unreachable_score_notes(self) -> None:
        minimum = self.rules.minimum(on_board=False)
        for score in [self.position.score, *self.opponent_scores]:
            if 0 < score < min(minimum, self.rules.target) and not self.rules.penalty:
                self.add_notes(
                    f"No game gives a score of {score:,}: a first bank is at least {minimum:,}."
                )

    def _validate_turn_state(self, dice: Dice, held: int) -> None:
        """Raise `InputError` if `held` is invalid or missing. Note an unreachable turn state."""
        step, dice_count = self.rules.step, len(dice)
        if held % step:
            raise InputError(f"nobody can hold {held:,}: every score is a multiple of {step:,}")
        if not legal_keeps(self.rules, dice):
            return  # the advice for a farkle does not depend on `held`
        dice_text = _format_dice_count(dice_count)
        if dice_count < self.rules.dice and not held:
            raise InputError(
                f"a turn starts with {self.rules.dice} dice, so with {dice_text} "
                f"{format_request(['held'])}"
            )
        if not _limits.is_reachable(self.rules, dice_count, held):
            self.add_notes(f"No turn comes to a throw of {dice_text} with {held:,} points held.")


def format_move(move: moves.Move) -> str:
    """Return the text of `move`.

    >>> format_move(moves.Move(keep="15", then="roll", points=150, left=4))
    'keep 15, roll 4 dice'
    """
    decision = {
        "bank": f"bank {move.points:,}",
        "roll": f"roll {_format_dice_count(move.left)}",
        "bust": "bust",
    }[move.then]
    return f"keep {move.keep}, {decision}"


def _format_dice_count(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def _build_move(move: moves.Move, value: float | None) -> Move:
    return Move(format_move(move), value, keep=move.keep, then=move.then, points=move.points)


def _validate_keyword_types(keywords: Mapping[str, object]) -> dict[str, Any]:
    """Return the `keywords` that are not None, with their types checked. `goals.setting` checks
    their values against the rules."""
    types = PositionKeywords.__annotations__
    validated = parsing.validate_keywords(keywords, types)
    for keyword, value in validated.items():
        if types[keyword] is bool:
            validated[keyword] = validate_boolean(keyword, value)
        elif types[keyword] is int:
            validated[keyword] = validate_integer(keyword, value, -MAX_POINTS, MAX_POINTS)
    return validated
