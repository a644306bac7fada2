"""The validator for a Yahtzee scorecard, which lists boxes in an order that is not that of play.

Without the order, the joker rule cannot be replayed. Each box is validated alone, and the extra
bonus is read from its own row.
"""

from hotdice._common import parsing
from hotdice._common.errors import InputError
from hotdice.dice import Dice, throws
from hotdice.player.logs.records import Log, PlayerName, ThrowRecord, TotalRecord
from hotdice.player.review.yahtzee_validator import YahtzeeValidator
from hotdice.yahtzee import moves
from hotdice.yahtzee.moves import Position
from hotdice.yahtzee.rules import UPPER, Rules, box_name, points

_MIN_BOX_COUNT_WITH_DICE = 6  # six turns are in card order by chance once in 720 games


def is_scorecard(rules: Rules, log: Log, player: PlayerName) -> bool:
    """Return whether the lines of `player` are a scorecard, and not turns in playing order.

    A scorecard has only boxes, without keeps or turn numbers. It is a column of a score pad, or is
    in card order, or has a row for the extra bonus and no dice.
    """
    entries = [throw for throw in log.throws if throw.player == player]
    if not entries or any(
        entry.terminator not in rules.boxes or entry.has_keep or entry.extra_bonus
        for entry in entries
    ):
        return False
    if log.has_unknown_order:
        return True
    if any(entry.turn_number is not None for entry in entries):
        return False
    # Scorecards differ in whether Chance precedes Yahtzee.
    indices = [rules.boxes.index(entry.terminator) for entry in entries]
    is_in_card_order = indices == sorted(indices) or (
        len(indices) > 2 and indices == [*sorted(indices)[:-2], *sorted(indices)[:-3:-1]]
    )
    if any(entry.dice for entry in entries):
        return is_in_card_order and len(entries) >= _MIN_BOX_COUNT_WITH_DICE and not log.header.goal
    has_bonus_row = any(
        isinstance(record, TotalRecord) and (record.kind, record.player) == ("extra bonus", player)
        for record in log.records
    )
    return has_bonus_row or (is_in_card_order and len(entries) > 2)


class ScorecardValidator(YahtzeeValidator):
    """Fills boxes in any order. Its turns have no steps, because no move can be evaluated."""

    five_alike_capacity = 0  # the number of boxes, besides Yahtzee, whose points allow five alike
    bonus_row: TotalRecord | None = None

    @property
    def score(self) -> int:
        return super().score + self.extra_bonus_total

    def apply_throw(self, throw: ThrowRecord, next_throw: ThrowRecord | None) -> None:
        self._validate_box(throw, next_throw)
        rules, position, box = self.rules, self.position, throw.terminator
        stated_points = {throw.interim_points, throw.final_points} - {None}
        rolls = [parsing.parse_dice(throw.dice, 5, 5)] if throw.dice else [*throws(5)]
        if not stated_points and not throw.dice:
            raise InputError("expected dice, or else a box with its points, as in full house 25")
        matches = [
            (box_points, roll)
            for roll in rolls
            for box_points in _list_box_points(rules, box, roll)
            if stated_points <= {box_points}
        ]
        if not matches:
            subject = "these dice do not" if throw.dice else "no dice"
            stated = " and ".join(f"{value:,}" for value in stated_points)
            raise InputError(f"{subject} score {stated} in {box_name(box)}")
        box_points = matches[0][0]
        if any(other_points != box_points for other_points, _ in matches):
            raise InputError(f"these dice may be a joker; give the points in {box_name(box)}")
        if box != "yahtzee" and any(roll[0] == roll[-1] for _, roll in matches):
            self.five_alike_capacity += 1

        upper = position.upper + (box_points if box in UPPER else 0)
        yahtzee = box_points if box == "yahtzee" else position.yahtzee
        upper_bonus = rules.upper_bonus if position.upper < rules.upper_threshold <= upper else 0
        self.start_turn(throw)
        self.finish_turn(box_points + upper_bonus, Position(position.open - {box}, upper, yahtzee))
        self.line_number_by_box[box] = throw.line_number

    def apply_total(self, total: TotalRecord) -> None:
        if total.kind == "extra bonus" and self.bonus_row is None:
            self.bonus_row, self.extra_bonus_total = total, total.value
        else:
            super().apply_total(total)

    def list_valid_totals(self, kind: str) -> list[int]:
        # A printed scorecard has a row "Total" below each section.
        return super().list_valid_totals(kind) + (
            super().list_valid_totals("subtotal") if kind == "total" else []
        )

    def validate_extra_bonus(self, log_name: str) -> None:
        """Raise unless the filled boxes allow the row for the extra bonus."""
        if self.bonus_row is None:
            return
        max_count = self.five_alike_capacity if self.position.yahtzee else 0
        valid_values = {count * self.rules.extra_bonus for count in range(max_count + 1)}
        if self.extra_bonus_total not in valid_values:
            with parsing.locate_errors(log_name, self.bonus_row.line_number):
                raise InputError(
                    f"the extra bonus cannot be {self.extra_bonus_total:,}: these boxes allow "
                    f"{' or '.join(f'{value:,}' for value in sorted(valid_values))}"
                )


def _list_box_points(rules: Rules, box: str, roll: Dice) -> set[int]:
    """Return the points that `roll` can score in `box`, as a joker or not."""
    box_points = {points(rules, box, roll)}
    if roll[0] == roll[-1] and box != "yahtzee" and "yahtzee" in rules.boxes:
        joker_position = Position(frozenset([box]), yahtzee=rules.yahtzee)
        box_points.add(moves.entries(rules, joker_position, roll)[0].points)
    return box_points
