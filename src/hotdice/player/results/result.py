"""`Result`, the base class of what the player's API returns, and `Solution`, a state value."""

from dataclasses import dataclass, field, fields, is_dataclass
from fractions import Fraction
from typing import Any, TypedDict

from hotdice._common import rendering
from hotdice._common.goal import Goal
from hotdice._common.noise import format_float, remove_noise
from hotdice._common.rendering import Blocks, TextTable
lazy from hotdice.farkle import goals as farkle_goals
lazy from hotdice.yahtzee import goals as yahtzee_goals

type PositionFields = dict[str, int | bool | list[str] | list[int]]  # a position, by keyword


class ResultMetadata(TypedDict):
    """The fields of `Result` that describe the query."""

    game: str
    rules: str
    goal: str
    meaning: str
    position: PositionFields
    notes: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Result:
    """The fields of every result: the `game`, the `rules`, the `goal`, the `meaning` of its values
    and the queried `position`. `kind` is the accuracy of its numbers: "exact", "floating-point",
    "bounded", "simulated" or "approximate". `notes` reports input that has no effect, or that
    cannot occur in a game."""

    game: str
    rules: str
    goal: str
    meaning: str
    position: PositionFields
    kind: str = field(default="floating-point", kw_only=True)
    notes: tuple[str, ...] = field(default=(), kw_only=True)

    def as_dict(self) -> dict[str, Any]:
        """Return the data that `--json` prints."""
        return _serialize_value(self)

    def __repr__(self) -> str:
        return rendering.render_text(self._build_blocks())

    def _repr_html_(self) -> str:
        return rendering.render_html(self._build_blocks())

    @property
    def _goal(self) -> Goal:
        if self.game == "farkle":
            return farkle_goals.GOALS[self.goal]
        return yahtzee_goals.GOALS[self.goal]

    def _build_blocks(self, body: Blocks | None = None) -> Blocks:
        """Return the heading, the notes and `body`, which defaults to `_build_body()`."""
        notes = "\n".join(f"Note: {note}" for note in self.notes)
        return [self._format_heading(), notes, *(self._build_body() if body is None else body)]

    def _build_body(self) -> Blocks:
        """Return the paragraphs and tables that are specific to the subclass."""
        raise NotImplementedError

    def _build_win_probability_table(
        self, probabilities: tuple[float, ...], column_title: str
    ) -> TextTable:
        """Return a table of `probabilities[player]`, where player 0 is the one to move."""
        names = ["You", *(f"Opponent {player}" for player in range(1, len(probabilities)))]
        rows = list(zip(names, map(self._format_value, probabilities)))
        return TextTable(("Player", column_title), "<>", rows)

    def _format_heading(self) -> str:
        position = "; ".join(format_position_fields(self.position)).capitalize()
        lines = [f"{self.game.title()}, rules: {self.rules}", f"Goal: {self.goal} ({self.meaning})"]
        return "\n".join([*lines, position]).strip()

    def _format_value(self, value: float, decimals: int | None = None) -> str:
        """Format `value` in the goal's unit. A nonzero value that would round to zero at
        `decimals` gets one significant digit instead."""
        unit = self._goal.unit
        scaled_value, suffix = (value * 100, "%") if unit == "chance" else (value, "")
        decimals = decimals or (3 if unit == "turns" else 2)
        rounds_to_zero = abs(remove_noise(scaled_value, decimals)) < 10**-decimals / 2
        spec = ".1g" if rounds_to_zero and value else f",.{decimals}f"
        return format_float(scaled_value, spec) + suffix


@dataclass(frozen=True, repr=False)
class Solution(Result):
    """The optimal state `value` for a goal; with `exact=True`, also as a `fraction`. With Farkle's
    `opponents`, `chances` lists every player's win probability, starting with the player to move.
    If Farkle's rules have an opening minimum and no score was passed, `value` is for a new game,
    and `on_board_value` for a player who has banked.

    >>> from hotdice import Yahtzee
    >>> solution = Yahtzee("plain", boxes=["chance"]).solve(exact=True)
    >>> solution.fraction, solution.kind
    (Fraction(70, 3), 'exact')
    """

    value: float
    fraction: Fraction | None = None
    chances: tuple[float, ...] | None = None
    on_board_value: float | None = None

    def _build_body(self) -> Blocks:
        decimals = self._goal.digits
        rows = [(self.meaning.capitalize(), self._format_value(self.value, decimals))]
        if self.on_board_value is not None:
            on_board_text = self._format_value(self.on_board_value, decimals)
            rows.append(("The same, once on the board", on_board_text))
        title = "With this advice" if self.kind == "approximate" else "With best play"
        blocks: Blocks = [TextTable((title, "Value"), "<>", rows)]
        if self.chances:
            blocks.append(self._build_win_probability_table(self.chances, "Chance"))
        if self.fraction is not None:
            blocks.append(f"Exactly:\n{self.fraction}")
        return blocks


def format_fraction_and_percentage(probability: Fraction) -> tuple[str, str]:
    return str(probability), f"{float(probability):.2%}"


def format_position_fields(position: PositionFields) -> list[str]:
    """Return a phrase for each field of `position`.

    >>> format_position_fields({"score": 1500, "on_board": True})
    ['score: 1,500', 'on board: yes']
    """
    phrases = []
    for keyword, value in position.items():
        if isinstance(value, bool):
            text = "yes" if value else "no"
        elif isinstance(value, list):
            text = " ".join(map(str, value)) or "none"
        else:
            text = f"{value:,}"
        phrases.append(f"{keyword.replace('_', ' ')}: {text}")
    return phrases


def _serialize_value(value: Any) -> Any:
    """Convert `value` to JSON types, recursively. Omit private fields, and those that are None."""
    if is_dataclass(value):
        names = [field.name for field in fields(value) if not field.name.startswith("_")]
        return _serialize_value({name: getattr(value, name) for name in names})
    if isinstance(value, dict):
        return {key: _serialize_value(item) for key, item in value.items() if item is not None}
    if isinstance(value, tuple | list):
        return [_serialize_value(item) for item in value]
    if isinstance(value, Fraction):
        return f"{value.numerator}/{value.denominator}"
    return value
