"""Logs in CSV format: player names and invalid rows."""

import pytest
from support.reviews import make_farkle

from hotdice import InputError, Yahtzee


def test_player_name_is_normalized():
    rows = [f"{name},223446,farkle" for name in ("Zoë", "Zoe\u0308", "ZOË.", "Ｚｏë", "Zoë # 2")]
    players = make_farkle().review(text="\n".join(["player,roll,move", *rows])).players
    assert [(player.name, player.turns) for player in players] == [("Zoë", 4), ("Zoë # 2", 1)]


@pytest.mark.parametrize("name", ["#1 fan", "#fan", "@ann", "No. #2"])
@pytest.mark.parametrize(
    "row_template", ["{},11346,chance", '"{}",11346,chance', "11346,chance,{}"]
)
def test_player_cell_accepts_hash_and_at_sign(name, row_template):
    header_row = "roll,box,player" if row_template.startswith("1") else "player,roll,box"
    rows = [row_template.format(player) for player in (name, "Bob")]
    log = "\n".join([header_row, "# a comment, too", "#lucky, that", *rows])
    players = Yahtzee().review(text=log).players
    assert [(player.name, player.score) for player in players] == [(name, 15), ("Bob", 15)]


@pytest.mark.parametrize(
    ("log", "expected_error"),
    [
        (
            "turn,roll,box\n2,11346,aces\n1,11346,twos\n,11346,fours",
            "3: turn 1 stands below turn 2",
        ),
        ("turn,roll,box\n#REF!,11346,aces", "line 2: .*a row, or a comment"),
        ("name,roll,box\nAnn,11346,aces\n#Ann,11346,twos", "line 3: .*a row, or a comment"),
        ("turn,roll,box,points\n1,11346,aces,2\n2,,,25", "line 3: .*no dice and no move"),
        ('name,roll,box\n"Ann\nLee",11346,aces', "line 2: a quoted cell does not end"),
        ("roll,box,points\n33344,,25", "line 2: .*say which box 33344 went in"),
        (
            "roll1,keep1,roll2,keep2,roll3,box\n11346,34,33446,3344,33344,\n11346,,,,,aces",
            "line 2: .*say which box 33344 went in",
        ),
    ],
)
def test_parser_rejects_invalid_row(log, expected_error):
    with pytest.raises(InputError, match=expected_error):
        Yahtzee().review(text=log)
