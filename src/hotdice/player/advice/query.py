"""The base class of both games' queries: a goal, a position and its unknown keywords."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self

from hotdice._common.errors import InputError
from hotdice._common.goal import Goal
from hotdice.dice import Dice, spell
from hotdice.player.advice import unknowns
from hotdice.player.advice.advice import Advice
from hotdice.player.advice.cases import MoveBuilder, Valuation, group_into_cases
from hotdice.player.results.result import PositionFields, ResultMetadata


class Query[GoalT: Goal](ABC):
    """A validated goal and position.

    `keywords` has the position keywords that the user passed. `unknown` has the domain of each
    omitted keyword that can change the answer. `metadata` has the common fields of any result.
    """

    def __init__(
        self, game: str, rules_name: str, goal: GoalT, keywords: Mapping[str, Any]
    ) -> None:
        self.goal = goal
        self.keywords = keywords
        self.unknown: unknowns.Domains = {}
        self.metadata = ResultMetadata(
            game=game, rules=rules_name, goal=goal.name, meaning=goal.meaning, position={}, notes=()
        )

    @property
    def kind(self) -> str:
        """The accuracy of the answer, as in `Result.kind`."""
        return "floating-point"

    @abstractmethod
    def compute_state_value(self) -> float:
        """Return the optimal value of the position, before the turn's first throw."""

    def add_notes(self, *notes: str) -> None:
        """Append `notes` to the metadata, except those that it already has."""
        self.metadata["notes"] += tuple(
            note for note in notes if note not in self.metadata["notes"]
        )

    def require_complete(self) -> Self:
        """Return a query with no unknown keyword, or raise an `InputError` that asks for them."""
        if self.unknown:
            raise InputError(unknowns.format_request(list(self.unknown)))
        return self

    def _validate_keywords_for_goal(
        self, goals: Mapping[str, Goal], always_allowed: tuple[str, ...]
    ) -> None:
        """Raise `InputError` for a keyword that only other `goals` read."""
        for keyword in self.keywords:
            if keyword not in (*self.goal.reads, *always_allowed):
                goal_names = [name for name, goal in goals.items() if keyword in goal.reads]
                raise InputError(
                    f"{unknowns.format_option(keyword)} belongs to the goal "
                    f"{unknowns.join_phrases(goal_names, 'or')}, not {self.goal.name}"
                )

    def _summarize_valuations(
        self,
        dice: Dice,
        turn_state: PositionFields,
        valuations: list[Valuation],
        build_move: MoveBuilder,
        win_probabilities: tuple[float, ...] | None = None,
    ) -> Advice:
        """Return the advice for `dice`, from one valuation for each assignment of the unknown
        keywords. `turn_state` has Farkle's `held` or Yahtzee's `rerolls`."""
        cases = group_into_cases(valuations, self.unknown, self.goal, build_move)
        best_values = [valuation.best_value for valuation in valuations]
        has_one_value = self.goal.tied(min(best_values), max(best_values))
        has_one_case = len(cases) == 1
        moves = cases[0].moves if has_one_case else ()
        has_varying_move = any(move.value_range or move.legal_if for move in moves)
        is_determined = has_one_value and has_one_case and not has_varying_move
        kind = self.kind  # may add a note, so it precedes the copy
        metadata = self.metadata.copy()
        metadata["position"] = turn_state | metadata["position"]
        return Advice(
            **metadata,
            kind=kind,
            dice=spell(dice),
            value=best_values[0] if has_one_value else None,
            moves=moves,
            chances=win_probabilities,
            depends_on=None if is_determined else tuple(self.unknown),
            cases=None if has_one_case else cases,
        )
