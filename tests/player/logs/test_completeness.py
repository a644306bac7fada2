"""No line or token of a log is lost: each one is parsed, or is an error with its line number."""

import random
from dataclasses import replace

import pytest
from support.reviews import make_farkle

from hotdice import Farkle, InputError, Yahtzee, rulebook
from hotdice.player.logs.lines import ClassifiedLines
from hotdice.player.logs.parser import parse_log
from hotdice.player.logs.source import LogSource
from hotdice.player.review import farkle_validator, yahtzee_validator

DIALECTS = {
    "farkle": farkle_validator.build_dialect(rulebook.load("facebook").rules),
    "yahtzee": yahtzee_validator.build_dialect(rulebook.load("forced-joker").rules),
}
TURNS = {
    "farkle": [
        *(
            "152344 keep 1, 22256 keep 2225 bank",
            "444423 bank",
            "223446 farkle",
            "bank 600",
            "1,050",
        ),
        *("500 points", "0", "-", "—", "❌", "x", "farkle 0", "bust", "350 (total 350)"),
    ],
    "yahtzee": [
        *("11346 keep 34, 33446 chance", "final 26666 sixes 24", "full house 25", "Aces x"),
        *("Yahtzee 50", "25 in full house", "scratch yahtzee", "3 of a kind: -", "Twos: 6"),
    ],
}
# The header row, and the template of a line of play.
LAYOUTS = [
    ("", "{turn}"),
    ("", "{name}: {turn}"),
    ("", "{number}. {turn}"),
    ("", "Turn {number}: {name}: {turn}"),
    ("turn;player;roll;result", "{number};{name};;{turn}"),
]
PAD_LAYOUTS = {
    "farkle": ("Round;Ann;Bob", "{number};{points}00;-"),
    "yahtzee": ("Box;Ann;Bob", "{points}s;{points};-"),
}
UNKNOWN_TOKENS = ["zzz", "oops", "?", "%", "§", "💀"]


def parse_records(game, lines):
    """Return the records of `lines` without their line numbers, or None if they are rejected."""
    try:
        log = parse_log(ClassifiedLines(LogSource("\n".join(lines), "log"), game), DIALECTS[game])
    except InputError as error:
        assert str(error).startswith("log, line ")
        return None
    return [replace(record, line_number=0) for record in log.records]


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("game", DIALECTS)
def test_parser_detects_deleted_line_and_unknown_token(game, seed):
    rng = random.Random(seed)
    header_row, template = rng.choice([*LAYOUTS, PAD_LAYOUTS[game]])
    header = [rng.choice(["", "Friday night", "Ann v Bob, 25/12/2026"]), header_row]
    turns = [
        template.format(
            turn=rng.choice(TURNS[game]),
            name=("Ann", "Bob")[number % 2],
            number=number,
            points=rng.randint(3, 6),
        )
        for number in range(1, 5)
    ]
    records = parse_records(game, header + turns)
    assert len(records) >= len(turns)
    for index, turn in enumerate(turns):
        before, after = header + turns[:index], turns[index + 1 :]
        assert parse_records(game, before + after) != records
        words = turn.split(" ")
        words.insert(rng.randint(0, len(words)), rng.choice(UNKNOWN_TOKENS))
        mutated_records = parse_records(game, [*before, " ".join(words), *after])
        # The token may become a part of a name, but it must not turn the line into a title.
        assert mutated_records != records
        assert mutated_records is None or len(mutated_records) >= len(records), words


@pytest.mark.parametrize("mark", ["-", "—", "❌", "X", "0"])
def test_mark_is_farkle(mark):
    rounds = [f"Ann: bank {points}\nBob: {mark}\n" for points in (600, 300, 300)]
    players = make_farkle().review(text="".join(rounds) + "Ann: bank 300\nBob: bank 1800").players
    assert [(player.total, player.place) for player in players] == [(1500, 1), (1300, 2)]


@pytest.mark.parametrize(
    ("log", "expected_turn_count", "expected_total"),
    [
        ("1. bank 600\n2. -", 2, 600),
        ("player,roll,keep,result,points\nBob,-,-,-,-", 1, 0),
        ("bank 600\n-\n-\nfarkle -500", 4, 100),
        ("bank 600\n0\n0\n-500", 4, 100),
        ("bank 600\n0\n0\nbank -500", 4, 100),
        ("bank 600\n0\n0\n0\npenalty 500", 4, 100),
        ("@player Ann\n4. bank 600\n5. bank 300", 2, 900),
        ("Turn 1: 500\nTurn 2: 0\nTurn 3: 1050\nTurn 4: 555234 keep 555, 124 keep 1 bank", 4, 2150),
    ],
)
def test_review_counts_every_turn(log, expected_turn_count, expected_total):
    review = make_farkle().review(text=log)
    assert (review.turns, review.total, review.title) == (expected_turn_count, expected_total, "")


@pytest.mark.parametrize(
    ("game", "log", "expected_error"),
    [
        (make_farkle(), "Turn 1: bank 600\nTurn 2: ???", "line 2: expected dice"),
        (make_farkle(), "Ann: bank 600\nBob: ...\nAnn: bank 300", "line 2: expected dice"),
        (make_farkle(), "Ann: bank 600\nBob:\nAnn: bank 300", "line 2 names a player but has no"),
        (make_farkle(), "1. bank 600\n3. bank 300\n7. bank 300", "line 2: turn 2 is missing"),
        (make_farkle(), "1 500\n2 300", "line 1: "),
        (make_farkle(), "500 300", "line 1: "),
        (make_farkle(), "Ann: nothing\nBob: bank 500", "line 1: "),
        (make_farkle(), "turn,name,points\n1,A,500\n1,B,\n2,A,300", "line 3 names a player"),
        (make_farkle(), "4. bank 600", "line 1: turns 1 to 3 are missing"),
        (make_farkle(), "Round 1\nbank 600\nRound 3\nbank 300", "line 4: turn 2 is missing"),
        (make_farkle(), "bank 600\nbank 300\n900", "line 3: .*a turn, or the total"),
        (make_farkle(), "bank 600\nfarkle -500", "line 2: .*has no penalty"),
        (Farkle("classic"), "bank 600\nbank -500", "line 2: cannot bank -500"),
        (Yahtzee(), "44444 yahtzee\nBonus Yahtzee! in fours\n26666 sixes", "line 2: .*not 'in'"),
        (Yahtzee(), "26666 sixes\nTotal: three hundred", "line 2: .*not 'three'"),
        (Yahtzee(), "Ann: 26666 sixes\nBob: -", "line 2: expected dice"),
    ],
)
def test_review_rejects_unaccounted_input(game, log, expected_error):
    with pytest.raises(InputError, match=expected_error):
        game.review(text=log)
