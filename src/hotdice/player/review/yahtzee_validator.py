"""The replay validator for Yahtzee."""

from typing import NamedTuple

from hotdice._common import parsing
from hotdice._common.errors import InputError, quote_input
from hotdice.dice import Dice, contains, spell, throws
from hotdice.player.advice.yahtzee import format_move
from hotdice.player.logs.errors import make_ambiguity_error
from hotdice.player.logs.records import PlayerName, ThrowRecord
from hotdice.player.logs.tokenizer import Dialect
from hotdice.player.review.replay import ReplayStep, ReplayValidator, validate_points
from hotdice.yahtzee import moves
from hotdice.yahtzee.moves import Entry, Keep, Position
from hotdice.yahtzee.rules import Rules, box_name

_DICE_COUNT = 5
_REROLLS_PER_TURN = 2
_AMBIGUOUS_STRAIGHT = "l. straight"  # "little" on some scorecards, and "large" on others


def build_dialect(rules: Rules) -> Dialect:
    max_points = max(rules.yahtzee, rules.large_straight, rules.full_house + 30)
    return Dialect(
        dice_count=_DICE_COUNT,
        terminators=parsing.BOX_BY_ALIAS | {"lstraight": _AMBIGUOUS_STRAIGHT},
        valid_terminators=rules.boxes,
        get_next_dice_counts=lambda thrown, kept: [_DICE_COUNT, _DICE_COUNT - kept, thrown - kept],
        point_range=range(max_points + rules.extra_bonus + rules.upper_bonus + 1),
        game_name_points=rules.yahtzee,
    )


class Action(NamedTuple):
    """A move, and the number of rerolls left when it is made. Its action value depends on both."""

    move: Entry | Keep
    rerolls: int


class YahtzeeValidator(ReplayValidator[Position, Action]):
    """Replays one player's rolls. The turn state is `kept_dice` and `rerolls`.

    With `boxes_only`, a keep is not a decision, and an entry is compared only with other entries.
    So is an entry whose dice are marked as final. Unmarked dice that are alone in their turn are
    final too, unless `assumes_first_rolls`.
    """

    terminator_description = "in a box"

    def __init__(
        self,
        rules: Rules,
        player: PlayerName,
        position: Position,
        initial_score: int,
        boxes_only: bool,
        assumes_first_rolls: bool,
        notes: list[str],
    ) -> None:
        super().__init__(player, position, notes)
        self.rules = rules
        self.boxes_only = boxes_only
        self.assumes_first_rolls = assumes_first_rolls
        self.unmarked_line_numbers: list[int] = []  # of the dice that are assumed to be final
        self.initial_score = initial_score
        self.extra_bonus_total = 0
        self.line_number_by_box: dict[str, int] = {}  # for the boxes filled in the log
        self.kept_dice: Dice = ()
        self.rerolls = _REROLLS_PER_TURN

    def apply_throw(self, throw: ThrowRecord, next_throw: ThrowRecord | None) -> None:
        if not self.is_in_turn:
            if not self.position.open:
                raise InputError("the game is over: no box is open")
            self.start_turn(throw)
            self.kept_dice, self.rerolls = (), _REROLLS_PER_TURN
        if throw.terminator:
            self._validate_box(throw, next_throw)
        if not throw.dice:
            self._apply_entry_without_dice(throw)
            return
        roll = self._resolve_roll(throw)
        keep = self._resolve_keep(throw, roll, next_throw)
        if throw.stage == "final" and not throw.terminator:
            raise InputError(f"the dice {spell(roll)} are marked final, so a box must follow")
        if not throw.terminator:
            self._apply_keep(throw, roll, keep, next_throw)
        elif keep in (None, roll) and not throw.rolls_again:
            self._apply_entry(throw, roll)
        else:
            raise InputError(
                f"expected the next roll after the keep, not {quote_input(throw.terminator)}"
            )

    @property
    def score(self) -> int:
        return self.initial_score + sum(turn.points for turn in self.turns)

    def can_omit_turns(self, is_at_start: bool) -> bool:
        return not self.position.open

    def list_valid_totals(self, kind: str) -> list[int]:
        # A printed scorecard shows the upper total both without and with the upper bonus.
        total, upper = self.score, self.position.upper
        upper_bonus = self.rules.upper_bonus if upper >= self.rules.upper_threshold else 0
        lower = total - upper - upper_bonus
        extra_bonus = self.extra_bonus_total
        last_turn_points = [turn.points for turn in self.turns[-1:]]
        return {
            "final score": [total],
            "total": [total] if lower else [total, upper],
            "running total": [total, total - upper_bonus, *last_turn_points],
            "subtotal": [total, upper, upper + upper_bonus, lower] if lower else [upper, total],
            "upper total": [upper, upper + upper_bonus],
            "lower total": [lower, lower - extra_bonus],
            "upper bonus": [upper_bonus],
            "extra bonus": [extra_bonus],
            "bonus": [upper_bonus, extra_bonus] if extra_bonus else [upper_bonus],
        }[kind]

    def _validate_box(self, throw: ThrowRecord, next_throw: ThrowRecord | None) -> None:
        box = throw.terminator
        if box == _AMBIGUOUS_STRAIGHT:
            raise make_ambiguity_error(
                quote_input(box), "Little Straight", "Large Straight", fix="write it out"
            )
        if next_throw and next_throw.follows_throw:
            raise InputError(f"the turn ended in {box_name(box)}, but dice follow")
        if box not in self.rules.boxes:
            raise InputError(f"these rules have no box {box}")
        if box not in self.position.open:
            line_number = self.line_number_by_box.get(box)
            location = "before the log" if line_number is None else f"on line {line_number}"
            raise InputError(f"{box_name(box)} is used twice: it was filled {location}")

    def _resolve_roll(self, throw: ThrowRecord) -> Dice:
        """Return all five dice. `throw.dice` is either all five, or only the rerolled dice."""
        kept_dice = self.kept_dice
        combined_dice = tuple(sorted(throw.dice + kept_dice))
        if len(combined_dice) == _DICE_COUNT:
            return combined_dice
        if kept_dice and len(throw.dice) < _DICE_COUNT:
            quantifier = "few" if len(combined_dice) < _DICE_COUNT else "many"
            raise InputError(
                f"too {quantifier} dice: after keeping {spell(kept_dice)}, list the "
                f"{_DICE_COUNT - len(kept_dice)} thrown or all five, not {spell(throw.dice)}"
            )
        if not contains(parsing.parse_dice(throw.dice, _DICE_COUNT, _DICE_COUNT), kept_dice):
            raise InputError(f"the roll {spell(throw.dice)} lacks the kept dice {spell(kept_dice)}")
        return throw.dice

    def _resolve_keep(
        self, throw: ThrowRecord, roll: Dice, next_throw: ThrowRecord | None
    ) -> Dice | None:
        """Return the dice kept from `roll`, or None if `throw` has no keep.

        If the log lists only the rerolled dice, a keep may be absolute or incremental. After
        "62641 keep 66", "631 keep 6" keeps either 6 or 666. The next throw decides: "25" is
        consistent only with 666, and "66625" with both, which is an error.
        """
        keep = throw.resolve_keep(roll)
        if not throw.keep or throw.reroll:
            return keep
        if roll == throw.dice or not contains(throw.dice, throw.keep):
            return keep
        incremental_keep = tuple(sorted(self.kept_dice + throw.keep))
        if throw.terminator:
            return incremental_keep
        consistent_keeps = [
            candidate
            for candidate in (throw.keep, incremental_keep)
            if _is_consistent_keep(candidate, throw, next_throw)
        ]
        if len(consistent_keeps) == 2:
            raise make_ambiguity_error(
                f"'keep {spell(throw.keep)}'",
                f"keep only {spell(throw.keep)}",
                f"keep {spell(incremental_keep)} in all",
                fix=f"write the roll as {spell(roll)}, and name every die kept",
            )
        return consistent_keeps[0] if consistent_keeps else keep

    def _list_legal_actions(self, roll: Dice, rerolls: int) -> list[Action]:
        legal_moves = moves.legal_moves(self.rules, self.position, roll, rerolls)
        return [Action(move, rerolls) for move in legal_moves]

    def _apply_keep(
        self, throw: ThrowRecord, roll: Dice, keep: Dice | None, next_throw: ThrowRecord | None
    ) -> None:
        """Apply a roll that fills no box. `keep` is None if the log does not give it."""
        legal_actions = self._list_legal_actions(roll, self.rerolls)
        if keep is None:
            if throw.interim_points is not None or (next_throw and not self.rerolls):
                raise InputError(f"the turn has no box: say which box {spell(roll)} went in")
            if next_throw and _is_next_roll(next_throw):
                self.notes.append("A roll whose keep is not given is not judged.")
                self.kept_dice, self.rerolls = (), self.rerolls - 1
                return
            if next_throw:
                self.extend_turn(throw, next_throw)  # a conflict of turn numbers is reported first
                raise InputError(
                    f"say which dice of {spell(roll)} were kept, or which box they went in"
                )
            self.add_step(ReplayStep(throw.line_number, roll, legal_actions, played_moves=[]))
            return

        if not self.rerolls:
            raise InputError("a turn has at most three rolls: the third goes in a box")
        rerolled_count = _DICE_COUNT - len(keep)
        if throw.next_dice_count not in (None, rerolled_count):
            raise InputError(
                f"the log rolls {throw.next_dice_count} dice, but the keep leaves {rerolled_count}"
            )
        if throw.interim_points is not None:
            self.notes.append(
                f"Line {throw.line_number} gives {throw.interim_points:,} points for a keep, which "
                "scores none."
            )
        self.add_step(
            ReplayStep(
                throw.line_number,
                roll,
                legal_moves=[] if self.boxes_only else legal_actions,
                played_moves=[Action(Keep(spell(keep)), self.rerolls)],
                played_text="" if rerolled_count else "keep all five",
            )
        )
        self.kept_dice, self.rerolls = keep, self.rerolls - 1

    def _apply_entry(self, throw: ThrowRecord, roll: Dice) -> None:
        box = throw.terminator
        entries = {entry.box: entry for entry in moves.entries(self.rules, self.position, roll)}
        if box not in entries:
            legal_boxes = " or ".join(map(box_name, entries))
            raise InputError(
                f"the joker rule sends {spell(roll)} to {legal_boxes}, not {box_name(box)}"
            )
        entry = entries[box]
        move_text = format_move(entry)
        validate_points(throw.final_points, entry.points, move_text)
        validate_points(throw.interim_points, entry.points, move_text)
        validate_points(throw.extra_bonus, entry.extra_bonus, move_text)
        rerolls = 0 if self.boxes_only or throw.stage == "final" else self.rerolls
        is_unmarked = rerolls == _REROLLS_PER_TURN and not throw.stage and not throw.has_keep
        if is_unmarked and not self.assumes_first_rolls:
            self.unmarked_line_numbers.append(throw.line_number)
            rerolls = 0
        legal_actions = self._list_legal_actions(roll, rerolls)
        self.add_step(ReplayStep(throw.line_number, roll, legal_actions, [Action(entry, rerolls)]))
        self._fill_box(entry, throw.line_number)

    def _apply_entry_without_dice(self, throw: ThrowRecord) -> None:
        """Apply a line such as "full house 25", provided that some roll gives that entry."""
        box = throw.terminator
        points = throw.interim_points if throw.final_points is None else throw.final_points
        if not box or points is None:
            raise InputError("expected dice, or else a box with its points, as in full house 25")
        entries = {
            entry.extra_bonus: entry
            for roll in reversed([*throws(_DICE_COUNT)])
            for entry in moves.entries(self.rules, self.position, roll)
            if (entry.box, entry.points) == (box, points)
        }
        if not entries or throw.interim_points not in (None, points):
            raise InputError(f"no dice score {points:,} in {box_name(box)} here; give the dice")
        entry = entries.get(throw.extra_bonus or 0)
        if entry is None:
            bonus = max(entries)
            fix = f"write {box} {points} plus {bonus}" if bonus else "it earns no extra bonus"
            subject = "needs five alike, which earn the extra bonus" if bonus else "is possible"
            raise InputError(f"{points:,} in {box_name(box)} here {subject}; {fix}")
        self.add_step(ReplayStep(throw.line_number, (), [], [Action(entry, 0)]))
        self._fill_box(entry, throw.line_number)

    def _fill_box(self, entry: Entry, line_number: int) -> None:
        self.finish_turn(*moves.play(self.rules, self.position, entry))
        self.extra_bonus_total += entry.extra_bonus
        self.line_number_by_box[entry.box] = line_number


def _is_next_roll(next_throw: ThrowRecord) -> bool:
    """Return whether `next_throw` is a whole roll on the same line, and so of the same turn."""
    return next_throw.follows_throw and len(next_throw.dice) == _DICE_COUNT


def _is_consistent_keep(keep: Dice, throw: ThrowRecord, next_throw: ThrowRecord | None) -> bool:
    """Return whether `keep` agrees with the dice count in `throw` and the dice of `next_throw`."""
    if throw.next_dice_count not in (None, _DICE_COUNT - len(keep)):
        return False
    if not next_throw or len(next_throw.dice) + len(keep) == _DICE_COUNT:
        return True
    return len(next_throw.dice) == _DICE_COUNT and contains(next_throw.dice, keep)
