"""The parser's output: a `Log`, which is a sequence of throw records and total records."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from hotdice._common.errors import InputError
from hotdice.dice import Dice, contains, spell
from hotdice.player.logs.header import Header

type PlayerName = str | None  # None is the only player of a log that has no names


@dataclass
class ThrowRecord:
    """One throw and the move that followed it, not yet validated against the rules."""

    line_number: int
    dice: Dice = ()  # empty if the log gives only the end of the turn
    keep: Dice | None = None
    reroll: Dice | None = None  # "keep all" is `reroll` = (), and "reroll all" is `keep` = ()
    rolls_again: bool = False  # whether the word "roll" follows
    next_dice_count: int | None = None  # 5 in "roll 5 dice"
    terminator: str = ""  # what ends the turn: a box, "bank" or "farkle"
    may_bank: bool = False  # "score (600)" is either a bank or the turn's points so far
    final_points: int | None = None  # stated after the terminator
    interim_points: int | None = None  # stated before the terminator, or without one
    extra_bonus: int | None = None  # 100 in "plus 100"
    follows_throw: bool = False  # on the same line, or in the same cell of a score pad
    is_bare_number: bool = False  # the turn is only its points, as in "Ann: 550"
    stage: Literal["first", "final"] | None = None  # of the dice in their turn, if stated
    player: PlayerName = None
    turn_number: int | None = None  # as stated in the log

    @property
    def has_keep(self) -> bool:
        return self.keep is not None or self.reroll is not None

    @property
    def is_awaiting_dice(self) -> bool:
        return self.has_keep and not self.terminator

    def resolve_keep(self, dice: Dice) -> Dice | None:
        """Return the subset of `dice` that is kept, whether the record names the dice to keep or
        the dice to reroll. Return None if it names neither."""
        for verb, operand in (("keep", self.keep), ("reroll", self.reroll)):
            if operand and not contains(dice, operand):
                raise InputError(
                    f"cannot {verb} {spell(operand)}: the dice rolled are {spell(dice)}"
                )
        if self.reroll is None:
            return self.keep
        implied_keep = tuple(sorted((Counter(dice) - Counter(self.reroll)).elements()))
        if self.keep not in (None, implied_keep):
            raise InputError(
                f"rerolling {spell(self.reroll)} keeps {spell(implied_keep) or 'none'}"
            )
        return implied_keep

    def set_points(self, points: int) -> None:
        """Store `points` as final if the terminator has been parsed, and otherwise as interim."""
        if (self.final_points if self.terminator else self.interim_points) not in (None, points):
            raise InputError(f"this move has its points already, so what is {points:,}?")
        if self.terminator:
            self.final_points = points
        else:
            self.interim_points = points


@dataclass
class TotalRecord:
    """A total that the log states, such as "Total 254".

    `kind` is "total", "final score", "subtotal", "upper total", "lower total", "bonus",
    "upper bonus", "extra bonus", or "running total" for a cell in a spreadsheet's total column.
    """

    line_number: int
    kind: str
    value: int
    player: PlayerName
    turn_number: int | None = None
    is_in_column: bool = False  # in a spreadsheet, it may be the sum of all players' points


@dataclass
class Log:
    """A parsed log. `records` is in playing order, and `notes` holds warnings for the player."""

    name: str
    header: Header
    title: str = ""
    records: list[ThrowRecord | TotalRecord] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_unknown_order: bool = False  # true for a score pad with a row for each box

    @property
    def throws(self) -> list[ThrowRecord]:
        return [record for record in self.records if isinstance(record, ThrowRecord)]

    @property
    def players(self) -> list[PlayerName]:
        """The players, in playing order."""
        names = [*self.header.players, *(throw.player for throw in self.throws)]
        return list(dict.fromkeys(names))
