"""Round trips: text that is generated from known moves must parse back to those moves."""

import csv
import io
import json
import random
from functools import partial
from typing import NamedTuple

import pytest
from support.reviews import make_farkle, summarize_review

from hotdice import Farkle, InputError, Yahtzee
from hotdice.dice import spell
from hotdice.farkle import moves as farkle_moves
from hotdice.player.advice import farkle as farkle_advice
from hotdice.player.advice import yahtzee as yahtzee_advice
from hotdice.yahtzee import moves as yahtzee_moves
from hotdice.yahtzee.rules import box_name


class GeneratedTurn(NamedTuple):
    """One turn in three formats."""

    last_move: object
    canonical_throws: list  # the text of each throw
    varied_throws: list  # (dice, the text of the move) for each throw
    cells: list  # the roll and keep cells of a spreadsheet row
    terminator: str


class LogGenerator:
    """Plays random legal moves, and formats them with random variants of the syntax."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.choose = self.rng.choice

    def roll_dice(self, dice_count):
        return tuple(sorted(self.rng.choices(range(1, 7), k=dice_count)))

    def format_dice(self, dice):
        faces = self.rng.sample([*map(str, dice)], len(dice))
        pips = "".join("⚀⚁⚂⚃⚄⚅"[int(face) - 1] for face in faces)
        variants = [separator.join(faces) for separator in ("", "", " ", "-", ",")]
        return self.choose([*variants, pips, f"[{', '.join(faces)}]"])

    def format_keep(self, dice, keep):
        rerolled_dice = [*dice]
        for face in keep:
            rerolled_dice.remove(int(face))
        if not keep:
            return self.choose(["keep none", "reroll all", "reroll all five", "keep []"])
        if rerolled_dice and self.choose([False, False, True]):
            return f"reroll {self.format_dice(rerolled_dice)}"
        verb = self.choose(["keep", "hold", "take", "Kept", "keep:"])
        return f"{verb} {self.format_dice(keep)}"

    def format_throws(self, throws):
        text = ""
        for index, (dice, move_text) in enumerate(throws):
            text += self.choose([", ", "; ", " -> ", " | ", "\n"]) if index else ""
            text += self.choose(["", "", "rolled "]) + self.format_dice(dice)
            text += self.choose([" ", " ", ": ", ", ", " → "]) + move_text
        return text

    def format_prefix(self, player, turn_number):
        number_text = self.choose(["", "", "{}. ", "Turn {}: ", "{}) "]).format(turn_number)
        if player is None:
            return number_text
        is_unquoted = player.isalpha() and self.choose([False, True])
        return f"{player if is_unquoted else json.dumps(player, ensure_ascii=False)}: {number_text}"

    def generate_farkle_turn(self, rules, position):
        dice_left, held_points = rules.dice, 0
        canonical, varied, cells = [], [], []
        while True:
            dice = self.roll_dice(dice_left)
            legal_moves = farkle_moves.legal_moves(rules, position, dice, held_points)
            if not legal_moves:
                canonical.append(spell(dice))
                varied.append((dice, self.choose(["farkle", "zonk", "zilch", "Bust!"])))
                cells.append(spell(dice))
                return GeneratedTurn(farkle_moves.FARKLE, canonical, varied, cells, "farkle")
            move = self.choose(legal_moves)
            canonical.append(f"{spell(dice)} keep {move.keep} {move.then}")
            cells += [spell(dice), move.keep]
            suffixes = {
                "roll": ["", " roll", f", roll {move.left} dice", f" ({move.points})"],
                "bank": [" bank", " pass", " score", f" ({move.points:,}) bank"],
                "bust": ["", " bust"],
            }[move.then]
            text = self.format_keep(dice, move.keep) + self.choose(suffixes)
            if move.left == rules.dice and move.then == "roll":
                text += ", hot dice"
            varied.append((dice, self.choose([text, text, farkle_advice.format_move(move)])))
            if move.then != "roll":
                return GeneratedTurn(move, canonical, varied, cells, move.then)
            dice_left, held_points = move.left, move.points

    def generate_yahtzee_turn(self, rules, position):
        kept_dice = ()
        canonical, varied, cells = [], [], []
        for rerolls in (2, 1, 0):
            new_dice = self.roll_dice(5 - len(kept_dice))
            roll = tuple(sorted(kept_dice + new_dice))
            move = self.choose(yahtzee_moves.legal_moves(rules, position, roll, rerolls))
            canonical.append(f"{spell(roll)} {move.box or 'keep ' + (move.keep or 'none')}")
            cells += [spell(roll)] if move.box else [spell(roll), move.keep or "none"]
            if move.box:
                name = box_name(move.box)
                variants = [name, f"{name} for {move.points}", f"{move.box} ({move.points})"]
                if not move.points:
                    variants.append(f"scratch {name}")
            else:
                variants = [self.format_keep(roll, move.keep)]
            variants.append(yahtzee_advice.format_move(move))
            varied.append((self.choose([roll, new_dice]), self.choose(variants)))
            if move.box:
                return GeneratedTurn(move, canonical, varied, cells, move.box)
            kept_dice = tuple(map(int, move.keep))
        raise AssertionError("a move with rerolls=0 must fill a box")

    def generate_logs(self, game, initial_position, turn_count):
        """Return one game in the canonical format, in a randomly varied format, and as CSV."""
        players = self.choose([[None], ["Ann", "Y"], ['a "#1": b', "3", "Zoë"]])
        is_farkle = isinstance(game, Farkle)
        generate_turn = self.generate_farkle_turn if is_farkle else self.generate_yahtzee_turn
        play_move = farkle_moves.play if is_farkle else yahtzee_moves.play
        positions = dict.fromkeys(players, initial_position)
        canonical_lines, varied_lines, rows = [], [], []
        for turn_number in range(1, turn_count + 1):
            for player, position in positions.items():
                if is_farkle and any(other.score == other.target for other in positions.values()):
                    break
                turn = generate_turn(game.rules, position)
                _, positions[player] = play_move(game.rules, position, turn.last_move)
                canonical_prefix = f"{json.dumps(player)}: " if player else ""
                canonical_lines.append(canonical_prefix + ", ".join(turn.canonical_throws))
                varied_prefix = self.format_prefix(player, turn_number)
                varied_lines.append(varied_prefix + self.format_throws(turn.varied_throws))
                rows.append([player, turn_number, turn.terminator, *turn.cells])
        throw_columns = [f"{role}{number}" for number in range(1, 30) for role in ("roll", "keep")]
        buffer = io.StringIO()
        writer = csv.writer(buffer, delimiter=self.choose(",;\t"))
        writer.writerows([["player", "turn", "result", *throw_columns], *rows])
        return "\n".join(canonical_lines), "\n".join(varied_lines), buffer.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "initial_position"),
    [
        (make_farkle(), farkle_moves.Position()),
        (Farkle("classic", dice=5), farkle_moves.Position()),
        (Farkle("minimal", exact_finish=True, target=500), farkle_moves.Position(target=500)),
        (Yahtzee(), None),
    ],
    ids=["facebook", "five dice", "exact finish", "yahtzee"],
)
def test_random_game_round_trips_in_every_format(game, initial_position):
    game_count, ambiguous_count = 16, 0
    initial_position = initial_position or yahtzee_moves.start(game.rules)
    review_log = game.review
    if isinstance(game, Farkle):
        review_log = partial(review_log, goal="race" if game.rules.exact_finish else "turn")
    for seed in range(game_count):
        logs = LogGenerator(seed).generate_logs(game, initial_position, 3)
        header = "" if isinstance(game, Farkle) else "@goal average\n"  # rolls are first rolls
        canonical_log, *other_logs = (header + log for log in logs)
        expected = review_log(text=canonical_log)
        for log in other_logs:
            try:
                actual = review_log(text=log)
            except InputError as error:
                assert "two readings" in str(error), log
                actual = None
            if not actual or "two readings" in " ".join(actual.notes):
                ambiguous_count += 1
                continue
            for actual_player, expected_player in zip(
                actual.players or [actual], expected.players or [expected], strict=True
            ):
                assert actual_player.name == expected_player.name, log
                assert summarize_review(actual_player) == summarize_review(expected_player), log
            assert actual.title == ""
    assert ambiguous_count < game_count / 4


def test_advice_move_text_round_trips():
    for move in make_farkle().advise("111556").moves:
        assert make_farkle().review(text=f"111556 {move.words}").decisions[0].played == move.words
    previous_turns = "66666 yahtzee\n66612 sixes\n"
    joker_advice = Yahtzee().advise("66666", filled="yahtzee,sixes", upper=18, yahtzee=50)
    assert "as a joker, plus 100" in joker_advice.words
    for move_text in [*(move.words for move in joker_advice.moves), "keep all five"]:
        review = Yahtzee().review(text=f"{previous_turns}66666 {move_text}")
        assert review.decisions[-1].played == move_text
