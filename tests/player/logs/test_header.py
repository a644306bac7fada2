"""The directives @rules, @goal and @player."""

from pathlib import Path

import pytest
from support.reviews import make_farkle

from hotdice import Farkle, InputError, Yahtzee, rulebook
from hotdice.player.logs.header import format_header


def test_header_sets_rules_goal_and_scores_unless_overridden(hotdice):
    for command in ("review", "farkle review"):
        review = hotdice.run_json(f"{command} farkle-joined.txt")
        assert (review["rules"], review["goal"]) == ("classic with target = 5000", "race")
        assert [(player["score"], player["total"]) for player in review["players"]] == [
            (550, 4750),
            (600, 600),
        ]
        assert review["opening"] == Farkle("classic", target=5000).solve("race", score=4200).value
    output = hotdice.run_text("review farkle-joined.txt --rules minimal --goal turn")
    assert "played under other rules" in output and "the total is 4,750" in output
    assert "a log of Farkle" in hotdice.run_failing("yahtzee review farkle-joined.txt")
    assert "does not name its rules" in hotdice.run_failing("review yahtzee.txt")
    assert hotdice.run_json("review yahtzee.txt --rules forced-joker") == hotdice.run_json(
        "yahtzee review yahtzee.txt"
    )


@pytest.mark.parametrize(
    ("make_game", "header", "expected_error"),
    [
        (make_farkle, '@rules {"straight": 5}', "needs a preset"),
        (make_farkle, '@rules {"base": "farkle-house.toml"}', "needs a preset"),
        (make_farkle, '@rules {"base": "zilch", "strait": 5}', "did you mean straight"),
        (make_farkle, '@rules {"base": ', "is not JSON"),
        (make_farkle, '@rules {"base": ' + "[" * 5000, "is not JSON"),
        (make_farkle, "@goal race\n@goal win", "line 2: the log gives its goal twice"),
        (make_farkle, "@goal fun", "unknown goal"),
        (make_farkle, '@player "A"\n@player "A"', "a name of their own"),
        (make_farkle, '@player "A" 500', "expected keys and values"),
        (make_farkle, '@player "A" {"score": 25}', "line 1: .*multiple of 50"),
        (make_farkle, '@player "A" {"score": "many"}', "line 1: .*score"),
        (make_farkle, '@player "A" {"upper": 5}', "unknown keyword"),
        (make_farkle, '@player "A"\n@player "B"\n444423 bank', "whose turn"),
        (make_farkle, '@player "Ann"\nAnne: 444423 bank', "line 2: unknown player 'Anne'.*Ann"),
        (make_farkle, "@home", "line 1: expected @rules, @goal or @player"),
        (make_farkle, "@rules of the house", "line 1: unknown preset"),
        (make_farkle, "@rules", "line 1: .*needs a preset"),
        (make_farkle, "@rule zilch", "line 1: expected @rules"),
        (make_farkle, "@", "line 1: expected @rules"),
        (make_farkle, "Friday @rules zilch", "line 1: "),
        (make_farkle, "@rules zilch\n@rules classic", "line 2: the log gives its rules twice"),
        (make_farkle, '@goal total {"score": 5}', "line 1: unknown keyword"),
        (make_farkle, '"A": 444423 bank\n@goal race', "line 2: .*above the first turn"),
        (Yahtzee, "roll,box\n@home", "line 2: expected @rules"),
        (Yahtzee, '@player "A" {"filled": ["aces"]}', 'line 1: .*add "upper"'),
        (Yahtzee, '@player "A" {"filled": ["yahtzee"]}', 'line 1: .*add "yahtzee"'),
        (Yahtzee, "@goal win", "for the goal average"),
        (Yahtzee, '@player "A" {"filled": "aces"}', "a list of boxes"),
        (Yahtzee, '@player "A" {"filled": ["aces"], "upper": 9}', "upper total of 9"),
        (Yahtzee, '@player "A" {"filled": ["chance"]}\nA: 11346 chance', "used twice"),
    ],
)
def test_header_rejects_invalid_directive(make_game, header, expected_error):
    with pytest.raises(InputError, match=expected_error):
        make_game().review(text=header + '\n"A": 11146 keep 111')


@pytest.mark.parametrize(
    "header",
    [
        "@rules yatzy",
        "  @Rules: Yatzy  # at the cabin",
        '@rules "yatzy"',
        '@rules {"base": "yatzy"}',
        "Friday\n@rules yatzy",
        "@rules yatzy\nFriday\n@rules yatzy",
        "\u200b＠rules yatzy",
        "@rules yatzy,,,",
        '"@rules {""base"": ""yatzy""}";;',
        "roll,box\n@rules yatzy,",
    ],
)
def test_rules_directive_accepts_syntax_variants(hotdice, header):
    Path("log.txt").write_text(f"{header}\n33345 three of a kind", "utf-8")
    review = Yahtzee().review("log.txt")
    assert (review.rules, review.score) == ("yatzy", 9)
    assert "@" not in review.title
    assert hotdice.run_json("review log.txt") == review.as_dict()


def test_farkle_log_requires_explicit_rules(hotdice):
    Path("log.txt").write_text("111444 bank")
    message = hotdice.run_failing("farkle review log.txt")
    assert all(
        fragment in message for fragment in ("--rules", "@rules", "facebook used to be assumed")
    )
    for default_game in (Farkle(), Farkle(straight=1000)):
        with pytest.raises(InputError, match="does not name its rules"):
            default_game.review("log.txt")
    assert hotdice.run_json("farkle review log.txt --rules boxed")["score"] == 2500
    assert Farkle().review(text="@rules facebook\n111444 bank").score == 1400
    assert Farkle().review(text="@rules boxed\n111444 bank").score == 2500
    assert Farkle(two_triples=2000).review(text="@rules zilch\n111444 bank").score == 2000


def test_player_directive_accepts_unquoted_name_and_implies_single_player():
    review = make_farkle().review(text='@player Ann Lee {"farkles": 2}\n223446')
    assert (review.name, review.goal, review.total) == ("Ann Lee", "average", -500)


def test_player_directive_requires_only_relevant_keys():
    upper_boxes = '["aces", "twos", "threes", "fours", "fives", "sixes"]'
    review = Yahtzee().review(text=f'@player Ann {{"filled": {upper_boxes}}}')
    assert review.opening == Yahtzee().solve(filled="1s,2s,3s,4s,5s,6s", upper=0).value


def test_format_header_round_trips():
    rules = rulebook.load("facebook", straight=1000).rules
    header = format_header(rules, "target", {"A\nB": {"score": 500}}, turns=2, target=1500)
    review = Farkle().review(text=f"{header}123456 bank")
    assert (review.rules, review.name) == ("facebook with straight = 1000", "A\nB")
    assert (review.position, review.total) == ({"turns": 2, "target": 1500}, 1500)
