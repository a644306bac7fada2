"""Score pads, with a column or a row for each player."""

import pytest

from hotdice import Farkle, InputError, Yahtzee


def get_totals(game, log):
    return {player.name: player.total for player in game.review(text=log).players}


@pytest.mark.parametrize(
    "log",
    [
        "Round,Ann,Bob\n1,550,0\n2,300,1050",
        'Friday,,\nRound,Ann,Bob\n1,550,-\n2,300,"1,050"\nTotal,850,1050',
        "Bob,Round,Ann\n0,1,550\n1050,2,300  # lucky",
        "#,Ann,Bob\n1,550,0\n# a comment, too\n2,300,1050",
        "Ann;Bob\n550;X\n300;1.050\nSumme;850;1050",
        "Turn\tAnn\tBob\n1\t550\tfarkle\n2\t300\t1050\n3\t\t",
        "Farkle\n\nAnn    Bob\n550      —\n-        -\n300  1,050",
        "| Round | Ann | Bob |\n|-|-|-|\n| 1 | 550 | F |\n| 2 | 300 | 1050 |\n| **Total** | 850 |",
        "Round,Ann,Ann total,Bob,Bob total\n1,550,550,0,0\n2,300,850,1050,1050",
        "Player,Round 1,Round 2,Total\nAnn,550,300,850\nBob,Farkle,1050,1050",
        "Ann: 550, 300 = 850\nBob: 0, 1,050",
        "R1 - Ann 550, Bob x\nR2 - Ann 300, Bob 1050",
        "turn,player,points\n1,Ann,550\n1,Bob,0\n2,Ann,300\n2,Bob,1050",
        "Running totals\nAnn,Bob\n550,0\n850,1050\n850,1050",
        "Ann,Bob\n550,0\n850,1050\n850,1050\nTotal,850,1050",
    ],
)
def test_farkle_pad_gives_each_total(log):
    assert get_totals(Farkle("classic"), log) == {"Ann": 850, "Bob": 1050}


@pytest.mark.parametrize(
    "log",
    [
        "Box,Ann,Bob\nOnes,3,2\nTwos,6,4\nThrees,9,12",
        ";Ann;Bob\nEttor;3;\nTvåor;6;6\nTreor;9;12\nBonus (63+);-;-\nTotalt;18;18",
        "              Ann  Bob\nChance          18    9\n3 of a kind      -    9",
        "Name,Ones,Twos,Threes,Total\nAnn,3,6,9,18\nBob,2,4,12,18",
    ],
)
def test_yahtzee_pad_gives_each_total_and_judges_no_move(log):
    assert get_totals(Yahtzee(), log) == {"Ann": 18, "Bob": 18}
    assert "order of play" in " ".join(Yahtzee().review(text=log).notes)


@pytest.mark.parametrize(
    ("log", "expected_error"),
    [
        ("Round,Ann,Bob\n1,550,0\n2,300,1,050", "line 3: this row has 3 values"),
        ("Round,Ann,Bob\n1,550,0\n2,300,?", r"line 3: .*'\?'"),
        ("Round,Ann,Bob\n1,550,\n2,300,1050\n3,0,0", "line 3: Bob's turn 1 is missing"),
        ("Round,Ann,Bob\n1,550,0\nTotal,500,0", "line 3: .*Ann's total as 500"),
        ("Round,Ann,Bob\n1,550,0\n2,#REF!,0", "line 3: .*'#'"),
        ("Round,Ann,Bob\n-,-,-\n1,550,0", "line 2: expected a round"),
        ("Round,Ann,ann\n1,550,0", "line 1: .*a name of its own"),
        ("Ann  Bob\n550  500\n     300", "line 3: this row has 1 value"),
        ("Ann,Bob\n550,500\n850,1050\n1200,1400", "line 4: .*each turn's points, or running"),
    ],
)
def test_pad_rejects_invalid_row(log, expected_error):
    with pytest.raises(InputError, match=expected_error):
        Farkle("classic").review(text=log)
