"""A Farkle query with `opponents`: the scores of all the other players."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from itertools import islice

from hotdice._common import parsing
from hotdice._common.errors import InputError, quote_input
from hotdice._common.validation import is_iterable, validate_integer
from hotdice.farkle import goals
from hotdice.farkle.moves import Move, Position
from hotdice.farkle.opponents import Outlook
from hotdice.farkle.rules import MAX_POINTS, Rules
from hotdice.farkle.turn import Turn
from hotdice.player.advice.farkle import TWO_PLAYER_KEYWORDS, UNUSED_APPROXIMATE_NOTE, FarkleQuery
from hotdice.player.advice.unknowns import format_option

_MAX_SCORES_READ = 1_000  # bounds an infinite iterable; `Outlook` checks the player count
MULTIPLAYER_MEANING = "chance of winning, with each player out for their own"
_APPROXIMATION_NOTE = (
    "This is approximate. The turn is played perfectly against an estimate of the later game, "
    "made from the solved game for each pair of players."
)


class MultiplayerQuery(FarkleQuery):
    """A query for the goal "win", against `opponents`."""

    def __init__(
        self,
        rules: Rules,
        rules_name: str,
        goal_name: str | None,
        keywords: Mapping[str, object],
        approximate: bool = False,
    ) -> None:
        scores = _parse_scores(keywords["opponents"])
        super().__init__(
            rules, rules_name, goal_name, {**keywords, "opponents": scores}, approximate
        )
        self.metadata["position"]["opponents"] = scores
        self.metadata["meaning"] = MULTIPLAYER_MEANING
        if self.rules.penalty:
            assumption = "The opponents are taken to have no farkles in a row"
            if self.has_opening_minimum:
                assumption += ", and to be on the board only with a score above 0"
            self.add_notes(f"{assumption}.")

    @property
    def kind(self) -> str:
        return self._outlook.kind

    @property
    def opponent_scores(self) -> list[int]:
        return self.keywords["opponents"]

    def compute_state_value(self) -> float:
        return self._outlook.chances()[0]

    def compute_win_probabilities(self, move: Move | None = None) -> tuple[float, ...]:
        return self._outlook.chances(move)

    def solve_turn(self) -> Turn:
        if self._outlook.is_over:
            raise self._make_game_over_error(max(self.position.score, *self.opponent_scores))
        return self._outlook.turn

    @cached_property
    def _outlook(self) -> Outlook:
        """The solved position, whose first use completes `metadata`. It is lazy so that invalid
        dice are rejected before a long solve."""
        mover, scores = self.position, [self.position.score, *self.opponent_scores]
        outlook = Outlook(self.rules, scores, mover.farkles, mover.on_board, self._approximate)
        if outlook.kind == "approximate":
            self.add_notes(_APPROXIMATION_NOTE)
        elif self._approximate:
            self.add_notes(UNUSED_APPROXIMATE_NOTE)
        if outlook.is_last_round:
            self.metadata["position"]["last_turn"] = True
        return outlook

    def _parse_position(self) -> Position:
        if not self.goal.has_opponent:
            raise InputError(f"--opponents belongs to the goal win, not {self.goal.name}")
        for keyword in TWO_PLAYER_KEYWORDS:
            if keyword in self.keywords:
                option = format_option(keyword)
                raise InputError(f"{option} is for a game of two, so it cannot go with opponents")
        self._validate_keywords_for_goal(goals.GOALS, always_allowed=("on_board", "opponents"))
        fields = {key: value for key, value in self.keywords.items() if key != "opponents"}
        return Position(**fields)


def _parse_scores(raw_scores: object) -> list[int]:
    """Return the opponents' scores, from "7000,8500" or [7000, 8500]."""
    if isinstance(raw_scores, str):
        raw_scores = map(parsing.parse_points, _split_scores(raw_scores))
    if not is_iterable(raw_scores):
        raise InputError("opponents must be a list of scores, such as [7000, 8500]")
    return [
        validate_integer("an opponent's score", score, -MAX_POINTS, MAX_POINTS)
        for score in islice(raw_scores, _MAX_SCORES_READ)
    ]


def _split_scores(raw_text: str) -> list[str]:
    """Split `raw_text` into integer tokens. Reject "7,000" and "10,050", in which the comma is
    probably a thousands separator."""
    text = unicodedata.normalize("NFKC", raw_text).strip().removesuffix(",")
    tokens = re.split(r"\s*[,;]\s*|\s+", text)
    has_zero_padded_group = any(re.fullmatch(r"0\d\d", token) for token in tokens)
    if has_zero_padded_group or re.search(r"(?<!\d)[1-9],\d{3}\b", text):
        raise InputError(
            "write opponents with no thousands separator, as 7000,8500, "
            f"not {quote_input(raw_text)}"
        )
    if not all(re.fullmatch(r"[-+\N{MINUS SIGN}]?\d{1,30}", token) for token in tokens):
        raise InputError(f"{quote_input(raw_text)} is not the opponents' scores, such as 7000,8500")
    return tokens
