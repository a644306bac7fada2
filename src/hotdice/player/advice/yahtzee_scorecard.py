"""A Yahtzee scorecard parsed from keywords, some of which may be omitted."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from hotdice._common import parsing
from hotdice._common.errors import InputError, format_value
from hotdice._common.validation import is_iterable, validate_integer
from hotdice.player.advice.unknowns import Domains
from hotdice.player.results.result import PositionFields
from hotdice.yahtzee import moves
from hotdice.yahtzee.moves import Position, upper_totals
from hotdice.yahtzee.rules import UPPER, Rules

MAX_SCORE = 1_000_000_000  # also the maximum target

# The keyword that supplies each field, for the player to move and for the opponent.
_MOVER_KEYWORDS = {"open": "open", "upper": "upper", "yahtzee": "yahtzee", "score": "score"}
_OPPONENT_KEYWORDS = {
    "open": "opponent_open",
    "upper": "opponent_upper",
    "yahtzee": "opponent_yahtzee",
    "score": "opponent",
}
# The joker rules that are the same whether a filled Yahtzee box holds 0 or has scored.
_POINT_INDEPENDENT_JOKER_RULES = ("none", "free", "forced")


class ScorecardKeywords(TypedDict, total=False):
    """The keyword arguments that describe a scorecard."""

    open: str | Iterable[str]
    filled: str | Iterable[str]
    upper: int
    yahtzee: int


class PartialScorecard:
    """One player's validated `position` and `score`, in which an omitted number is 0.

    `unknown` has the domain of each omitted keyword that can change the state value. With
    `is_bounded_by_score`, a score in `keywords` must cover the upper total, its bonus and the
    Yahtzee box, which narrows those domains.
    """

    def __init__(
        self,
        rules: Rules,
        keywords: Mapping[str, object],
        is_opponent: bool = False,
        is_bounded_by_score: bool = False,
    ) -> None:
        self.rules, self.is_opponent = rules, is_opponent
        self._keyword_by_field = _OPPONENT_KEYWORDS if is_opponent else _MOVER_KEYWORDS
        self._known_points = {
            field: validate_integer(keyword, keywords[keyword], 0, MAX_SCORE)
            for field, keyword in self._keyword_by_field.items()
            if field != "open" and keyword in keywords
        }
        self.score = self._known_points.get("score", 0)
        open_boxes = self._parse_open_boxes(keywords)
        self.filled_boxes = frozenset(rules.boxes) - open_boxes
        self.position = Position(
            open_boxes, self._known_points.get("upper", 0), self._known_points.get("yahtzee", 0)
        )
        self._validate_position()
        has_bound = is_bounded_by_score and "score" in self._known_points
        self._score_bound = self.score if has_bound else MAX_SCORE
        self._validate_score()
        self.unknown: Domains = {}
        if self._is_upper_total_unknown():
            self.unknown[self._keyword_by_field["upper"]] = self._list_upper_totals()
        if self._is_yahtzee_box_unknown():
            self.unknown[self._keyword_by_field["yahtzee"]] = self._list_yahtzee_points()

    def build_position_fields(self) -> PositionFields:
        """Return the fields that the user supplied, by keyword. `filled` becomes `open`."""
        fields: PositionFields = {}
        if self.filled_boxes:
            open_boxes = [box for box in self.rules.boxes if box in self.position.open]
            fields[self._keyword_by_field["open"]] = open_boxes
        for field, points in self._known_points.items():
            fields[self._keyword_by_field[field]] = points
        return fields

    def compute_max_score(self) -> int:
        """Return an upper bound on the points in the filled boxes, including bonuses."""
        upper_total = max(self._list_upper_totals())
        yahtzee_points = max(self._list_yahtzee_points())
        lower_boxes = self.filled_boxes - {*UPPER, "yahtzee"}
        lower_points = sum(moves.most_points(self.rules, box) for box in lower_boxes)
        extra_bonus_count = len(self.filled_boxes) - 1 if yahtzee_points else 0
        extra_bonuses = extra_bonus_count * self.rules.extra_bonus
        return self._compute_min_score(upper_total, yahtzee_points) + lower_points + extra_bonuses

    def _compute_min_score(self, upper_total: int, yahtzee_points: int) -> int:
        bonus = self.rules.upper_bonus if upper_total >= self.rules.upper_threshold else 0
        return upper_total + bonus + yahtzee_points

    def _is_within_score_bound(self, upper_total: int, yahtzee_points: int) -> bool:
        return self._compute_min_score(upper_total, yahtzee_points) <= self._score_bound

    def _parse_open_boxes(self, keywords: Mapping[str, object]) -> frozenset[str]:
        keyword, all_boxes = self._keyword_by_field["open"], frozenset(self.rules.boxes)
        if self.is_opponent or "filled" not in keywords:
            return _parse_boxes(self.rules, keyword, keywords.get(keyword, all_boxes))
        if keyword in keywords:
            raise InputError("give the open boxes or the filled ones, not both")
        filled_boxes = _parse_boxes(self.rules, "filled", keywords["filled"])
        moves.check(self.rules, Position(filled_boxes))  # rejects a box that the rules lack
        return all_boxes - filled_boxes

    def _validate_position(self) -> None:
        try:
            moves.check(self.rules, self.position)
        except InputError as error:
            if self.is_opponent:
                raise InputError(f"on the opponent's scorecard, {error}") from None
            raise

    def _validate_score(self) -> None:
        upper_total, yahtzee_points = self.position.upper, self.position.yahtzee
        if self._is_within_score_bound(upper_total, yahtzee_points):
            return
        minimum = self._compute_min_score(upper_total, yahtzee_points)
        determiner = "the opponent's" if self.is_opponent else "a"
        subject = f"{determiner} score of {self.score}"
        if self.score < upper_total + yahtzee_points:
            raise InputError(f"{subject} is too low: the score so far is at least {minimum}")
        raise InputError(
            f"{subject} leaves out the upper bonus of {self.rules.upper_bonus}, which an upper "
            f"total of {upper_total} has earned; it is at least {minimum}"
        )

    def _list_upper_totals(self) -> list[int]:
        """Return the upper totals that are consistent with the keywords, in ascending order."""
        if "upper" in self._known_points:
            return [self.position.upper]
        return [
            total
            for total in sorted(upper_totals(self.filled_boxes.intersection(UPPER)))
            if self._is_within_score_bound(total, self.position.yahtzee)
        ]

    def _list_yahtzee_points(self) -> list[int]:
        """Return the points of the Yahtzee box that are consistent with the keywords."""
        if "yahtzee" in self._known_points or "yahtzee" not in self.filled_boxes:
            return [self.position.yahtzee]
        return [
            points
            for points in sorted({0, self.rules.yahtzee})
            if self._is_within_score_bound(self.position.upper, points)
        ]

    def _is_upper_total_unknown(self) -> bool:
        """Return whether several totals are possible, and the bonus is undecided for some."""
        totals = self._list_upper_totals()
        max_increase = max(upper_totals(self.position.open.intersection(UPPER)))
        shortfalls = [self.rules.upper_threshold - total for total in totals]
        is_bonus_undecided = any(0 < shortfall <= max_increase for shortfall in shortfalls)
        return len(totals) > 1 and self.rules.upper_bonus > 0 and is_bonus_undecided

    def _is_yahtzee_box_unknown(self) -> bool:
        """Return whether the box can hold either of two values, and a later turn depends on it."""
        rules = self.rules
        has_effect = rules.extra_bonus > 0 or rules.joker not in _POINT_INDEPENDENT_JOKER_RULES
        return len(self._list_yahtzee_points()) > 1 and has_effect and bool(self.position.open)


def _parse_boxes(rules: Rules, keyword: str, raw_boxes: object) -> frozenset[str]:
    """Parse the value of `keyword`: box names, as an iterable or separated by commas; or "none"."""
    if isinstance(raw_boxes, bytes) or not is_iterable(raw_boxes):
        raise InputError(
            f"{keyword} must be boxes, as in 'fours,full-house', not {format_value(raw_boxes)}"
        )
    if isinstance(raw_boxes, str):
        if raw_boxes.strip().lower() == "none":
            return frozenset()
        raw_boxes = [name for name in raw_boxes.replace(";", ",").split(",") if name.strip()]
    boxes: set[str] = set()
    for raw_box in raw_boxes:
        box = parsing.parse_box(raw_box, rules.boxes)
        if box in boxes:
            raise InputError(f"the {keyword.replace('_', ' ')} boxes list {box} twice")
        boxes.add(box)
    return frozenset(boxes)
