"""Each syntax variant in docs/logs.md must give the same review as the canonical form."""

import json
import re
from pathlib import Path

import pytest
from support.reviews import make_farkle, summarize_review

from hotdice import InputError, Yahtzee

YAHTZEE_TURN = "62641 keep 66, 66631 keep 666, 66625 sixes"
FARKLE_TURN = "426136 keep 1, 55523 keep 555 bank"
HEADER_ROW = "turn,roll1,keep1,roll2,keep2,roll3,box,points"


@pytest.mark.parametrize(
    "log",
    [
        "62641 keep 66 -> 66631 keep 666 -> 66625 sixes",
        "6-2-6-4-1 keep 6-6, 6-6-6-3-1 keep 6-6-6, 6-6-6-2-5 sixes",
        "[6, 2, 6, 4, 1] keep [6, 6], [6, 6, 6, 3, 1] keep [6, 6, 6], [6, 6, 6, 2, 5] sixes",
        "(6, 2, 6, 4, 1) keep (6, 6) (6, 6, 6, 3, 1) keep (6, 6, 6) (6, 6, 6, 2, 5) sixes",
        "6, 2, 6, 4, 1 keep 6, 6; 6, 6, 6, 3, 1 keep 6, 6, 6; 6, 6, 6, 2, 5 sixes",
        "⚅⚁⚅⚃⚀ keep ⚅⚅, ⚅⚅⚅⚂⚀ keep ⚅⚅⚅, ⚅⚅⚅⚁⚄ sixes",
        "62641 keep 66, 631 keep 666, 25 sixes",
        "62641 keep 66, 631 keep 6, 25 sixes",
        "62641 reroll 241, 66631 reroll 31, 66625 sixes",
        "62641 keep 66 reroll 241, 631 reroll 31, 25 sixes",
        "rolled 62641 keep 66, rolled 66631 keep 666, rolled 66625 sixes for 18",
        "62641 keep 66, 66631 keep 666, 66625 score 18 in Sixes",
        "62641 keep 66 66631 keep 666 66625 sixes 18 points",
        "62641 keep 66\n66631 keep 666\n66625 sixes",
        "62641: keep 66\n631: keep 666\n25: sixes",
        "Turn 1\nRoll 1: 62641\nKeep: 66\nRoll 2: 66631\nKeep: 666\nRoll 3: 66625\nSixes: 18",
        f"{HEADER_ROW}\n1,62641,66,66631,666,66625,sixes,18",
        f"{HEADER_ROW}\n1,62641,66,66631,666,66625,sixes,18".replace(",", ";"),
        f"{HEADER_ROW}\n1,62641,66,66631,666,66625,sixes,18".replace(",", "\t"),
        f"sep=,\nOur game,,\n{HEADER_ROW}\n,,,\n"
        '1,"6,2,6,4,1","6, 6",66631.0,666,"66,625",Sixes,18.0',
        f"{HEADER_ROW}\n1,6.2641E+04,66,66631,666,66625,sixes,1.8E+01 # lucky",
        "Box,Roll 1,Keep 1,Roll 2,Keep 2,Roll 3\nsixes,62641,66,631,666,25",
        "#,roll,keep,box\n1,62641,66,\n1,66631,666,\n1,66625,,sixes\n2,,,",
        "| roll1 | keep1 | roll2 | keep2 | roll3 | box |\n|-|-|\n|62641|66|66631|666|66625|6s|",
    ],
)
def test_yahtzee_syntax_variant_matches_canonical_form(log):
    assert summarize_review(Yahtzee().review(text=log)) == summarize_review(
        Yahtzee().review(text=YAHTZEE_TURN)
    )


@pytest.mark.parametrize(
    "log",
    [
        "426136 keep 1, roll 5 dice, 55523 keep 555, bank 600",
        "426136 keep 1, roll 5, 55523 keep 555, bank 600",
        "426136 keep 1 (100), 55523 keep 555 (600) bank",
        "426136 keep 1 (100), 55523 keep 555 (500) bank (600)",
        "426136 take 1, 55523 take 555 pass",
        "426136 hold 1, 55523 hold 555 score",
        "426136 keep 1, roll 55523 keep 555 score 600",
        "426136 reroll 42636 -> 55523 reroll 23 bank",
        "426136 keep 1\n55523 keep 555\nbank 600",
        "turn,roll1,keep1,roll2,keep2,result,points\n1,426136,1,55523,555,bank,600",
    ],
)
def test_farkle_syntax_variant_matches_canonical_form(log):
    review = make_farkle().review(text=log)
    assert summarize_review(review) == summarize_review(make_farkle().review(text=FARKLE_TURN))
    assert review.notes == ()


@pytest.mark.parametrize(
    ("make_game", "log", "canonical_log"),
    [
        (make_farkle, "152344 keep 15, 2346 zonk", "152344 keep 15, 2346 farkle"),
        (make_farkle, "152344 keep 15, 2346 -> nothing", "152344 keep 15, 2346 farkle"),
        (make_farkle, "152344 keep 15\nfarkle", "152344 keep 15, 2346 farkle"),
        (make_farkle, "152344 keep 15\n2346.", "152344 keep 15, 2346 farkle"),
        (make_farkle, "444423 bank\nfarkle", "444423 bank\n223446"),
        (make_farkle, "123456 keep all, hot dice! 223446", "123456 keep 123456, 223446"),
        (make_farkle, "333156 keep 33315, roll 4", "333156 keep 33315, 4 farkle"),
        (make_farkle, "444423 keep 4444 score (800)\n223446", "444423 bank\n223446"),
        (Yahtzee, "11346 scratch yahtzee", "11346 yahtzee 0"),
        (Yahtzee, "11346 choice", "11346 chance"),
        (Yahtzee, "66666 Kniffel", "66666 yahtzee"),
        (Yahtzee, "12346 Kleine Straße", "12346 small straight"),
        (Yahtzee, "12345 GROSSE STRASSE 40", "12345 large straight"),
        (Yahtzee, "5 5 5 1 2 3er-Pasch", "55512 three of a kind"),
        (Yahtzee, "55512 Fünfer\nEinser 3", "55512 fives\naces 3"),
        (Yahtzee, "66666 yams", "66666 yahtzee"),
        (Yahtzee, "23456 B. Straight", "23456 large straight"),
        (Yahtzee, "23456 S. Straight", "23456 small straight"),
        (Yahtzee, "11346 keep (34), 33446", "11346 keep 34, 33446"),
        (Yahtzee, f"{HEADER_ROW}\n1,11346,,22256,,,twos,6", "11346 keep none, 22256 twos"),
    ],
)
def test_keyword_synonym_matches_canonical_form(make_game, log, canonical_log):
    assert summarize_review(make_game().review(text=log)) == summarize_review(
        make_game().review(text=canonical_log)
    )


@pytest.mark.parametrize(
    ("make_game", "log", "interpretations"),
    [
        (Yahtzee, "62641 keep 66, 631 keep 6, 66625 sixes", ["keep only 6", "keep 666 in all"]),
        (
            make_farkle,
            "1,5,2,3,4,4 keep 1,5,2,2,2,6 bank",
            ["1 and then roll 52226", "15 and then"],
        ),
        (Yahtzee, "12345 L. Straight", ["Little Straight", "Large Straight"]),
        (make_farkle, "223446\nfarkle", ["the end of line 2", "another turn"]),
    ],
)
def test_parser_reports_line_and_both_interpretations_of_ambiguity(make_game, log, interpretations):
    with pytest.raises(InputError, match=r"line \d: .* two readings") as error_info:
        make_game().review(text=f"A title\n{log}")
    assert all(interpretation in str(error_info.value) for interpretation in interpretations)


def test_review_notes_ignored_input():
    log = (
        f"Friday\n{HEADER_ROW},weather\n1,11346,,22256,,,twos,6,rain\n2,,,,,,fh,25\nTotal,,,,,,,31"
    )
    review = Yahtzee().review(text=log)
    assert (review.score, "Title: Friday" in repr(review)) == (31, True)
    for expected_note in ("'weather' is not read", "keep none", "no dice"):
        assert expected_note in " ".join(review.notes)
    (note,) = make_farkle().review(text="426136 keep 1 (150), 55523 bank").notes
    assert "says 150 points, but keeping 1 scores 100" in note
    (note,) = Yahtzee().review(text="11346 keep 1, 11346 keep 11\n11346 aces").notes
    assert "line 2 goes on with it" in note


@pytest.mark.parametrize(
    ("make_game", "log", "expected_error"),
    [
        (Yahtzee, "11346 scratch chance", "says 0 points"),
        (Yahtzee, "full house 24", "no dice score 24"),
        (Yahtzee, "62641 reroll 55", "cannot reroll 55"),
        (Yahtzee, "62641 keep 66 reroll 24", "rerolling 24 keeps 166"),
        (Yahtzee, "62641 keep 66, 63 sixes", "list the 3 thrown or all five"),
        (Yahtzee, "66666 yahtzee\n66666 sixes 30, plus 50", "says 50 points"),
        (Yahtzee, f"{HEADER_ROW}\n1,11346,,,,,chance,15,9", "under no heading"),
        (Yahtzee, "11346 chance\nBob: 11346 aces", "the turns above name no player"),
        (Yahtzee, "Bob: 11346 chance\n11346 aces", "whose turn"),
        (make_farkle, "Bob: 223446\n444423 bank\nAnn: 223446", "whose turn"),
        (make_farkle, "426136 keep 1, roll 4 dice", "the move is: keep 1, roll 5 dice"),
        (make_farkle, "426136 keep 1, roll 3", "rolls 3 dice, but the move is: keep 1, roll 5"),
        (make_farkle, "426136 keep 1 roll 4, 55523 bank", "the log rolls 4 dice"),
        (make_farkle, "426136 keep 1 roll 9", "a die shows 1 to 6, not 9"),
        (Yahtzee, "62641 keep 66 roll 2, 66631 sixes", "rolls 2 dice, but the keep leaves 3"),
        (Yahtzee, "62641 reroll 1 reroll 24", "between two keeps"),
        (make_farkle, "1-5, 1-1-1, 1, 5-5 = 650", "too many dice: .* write only its result"),
        (make_farkle, "Turn|Rolls|Kept\n1|161345 / 633|115", "line 2: .*under roll1, keep1, roll2"),
        (make_farkle, "6,3,3,4,1,3 -> 1,3,3,3; 4,2 -> nothing", "line 1: .*with the word keep"),
        (make_farkle, "426136 keep 1\n444423 bank", "end the one above"),
        (make_farkle, "444423 bank\nbank", "needs its dice or its points"),
        (make_farkle, "444423 bank\nbank 250", "cannot bank 250"),
        (make_farkle, "bank 375", "a multiple of 50"),
        (make_farkle, "444423 bank\nand then", "expected dice"),
    ],
)
def test_review_rejects_inconsistent_log(make_game, log, expected_error):
    with pytest.raises(InputError, match=expected_error):
        make_game().review(text=log)


@pytest.mark.parametrize(
    "sample", json.loads((Path(__file__).parent / "logs-version-1.json").read_text("utf-8"))
)
def test_review_of_version_1_log_matches_recorded_result(sample):
    game = {"farkle": make_farkle, "yahtzee": Yahtzee}[sample["game"]]()
    # The upgrade step for a log that starts after turn 1 is a @player line.
    is_resumed = re.match(r'"3\.|round 2', sample["log"]) is not None
    log = "@player Ann\n" * is_resumed + sample["log"]
    review = game.review(text=log)
    played = [
        f"{decision.line - is_resumed}: {decision.dice} {decision.played}"
        for decision in review.decisions
    ]
    assert (review.title, review.score, played) == (
        sample["title"],
        sample["score"],
        sample["moves"],
    )
    if sample["game"] == "yahtzee":  # these samples' dice without a keep are first rolls
        review = game.review(text=f"@goal average\n{log}")
    assert review.luck == pytest.approx(sample["luck"], abs=1e-4)
