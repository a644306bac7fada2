"""Control characters are escaped, and oversized or mistyped input gives a one-line error."""

import os
import re
import warnings
from pathlib import Path

import pytest

from hotdice import Farkle, InputError, Yahtzee

CONTROL_CHARACTERS = "\x1b\x9b\u202e"
requires_linux = pytest.mark.skipif(
    not Path("/dev/full").exists(), reason="needs Linux's file names"
)


@requires_linux
def test_output_escapes_control_characters(hotdice):
    name = f"a{CONTROL_CHARACTERS}\n<b>"
    Path(f"{name}.toml").write_text('base = "facebook"\nstraight = 1000')
    Path(name).write_text(
        f'T{CONTROL_CHARACTERS}<b>\n"P\\u001b\\n{CONTROL_CHARACTERS}<b>": 444423 bank\nB: 223446'
    )
    game = Farkle(f"{name}.toml")
    review = game.review(name)
    assert "<b>" not in review._repr_html_()
    for output in (
        hotdice.run_text(f"farkle review '{name}' --rules '{name}.toml'"),
        hotdice.run_text(f"farkle review '{name}' --rules '{name}.toml' --json"),
        hotdice.run_failing(f"yahtzee review '{name}'"),
        hotdice.run_failing(f"farkle solve --rules '{name}.missing'"),
        hotdice.run_failing(f"farkle solve '--{name}'"),
        review._repr_html_(),
        repr(game),
    ):
        assert not {*CONTROL_CHARACTERS} & {*output} and "202e" in output


def test_path_expands_tilde_only_for_existing_user(hotdice, monkeypatch):
    Path("home").mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path("home").resolve()))
    path_by_argument = {"~/game.txt": "home/game.txt"}
    if os.name != "nt":
        path_by_argument["~game.txt"] = "~game.txt"
    for argument, path in path_by_argument.items():
        Path(path).write_text("444423 bank")
        Path(f"{path}.toml").write_text('base = "facebook"\nfour_or_more = "flat"')
        assert (
            hotdice.run_json(f"farkle review {argument} --rules {argument}.toml")["score"] == 1000
        )


@requires_linux
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "expected_name"), [("caf\udce9", "café"), ("家のルール", "家のルール")]
)
def test_chart_saves_under_non_ascii_name(hotdice, name, expected_name):
    Path(f"{name}.toml").write_text('base = "facebook"\nstraight = 1000')
    with warnings.catch_warnings(action="error"):
        assert expected_name in hotdice.run_text(
            f"farkle chart --rules {name}.toml --save {name}.pdf"
        )
    assert Path(f"{name}.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    "command", ["farkle review farkle.txt", "farkle odds", "yahtzee advise 11346"]
)
@pytest.mark.parametrize("columns", ["0", "1", "20"])
def test_narrow_terminal_does_not_split_tokens(hotdice, monkeypatch, command, columns):
    def list_output_tokens():
        return sorted(re.findall(r"[^\s─]+", hotdice.run_text(command)))

    expected_tokens = list_output_tokens()
    monkeypatch.setenv("COLUMNS", columns)
    assert list_output_tokens() == expected_tokens


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("a" + ".a" * 20_000 + " = 1", "nested too deep"),
        ('"#"' + ' . "a"' * 2_000 + " = 1", "nested too deep"),
        ('x = {a = """\n#""", b' + ".b" * 2_000 + " = 1}", "nested too deep"),
        ("straight = " + "[\n" * 5_000, "nested too deep"),
        ("straight = 0x" + "f" * 5_000, "line is too long"),
        ("straight = 0x" + "f" * 1_900, "must be a whole number"),
        ("base = 0x" + "f" * 1_900, "unknown preset"),
        ('base = "' + '\\"' * 400_000, "line is too long"),
        ('joker = """' + ("x" * 900 + "\n") * 1_000 + '"""', "joker must be"),
        (
            "".join(f"k{index}=1\n" for index in range(100_000)),
            "line 101: the file has too many keys",
        ),
        ("singles = [" + "1,\n" * 300_000 + "]", "file is too long"),
    ],
    ids=range(11),
)
def test_rules_file_size_limits_are_enforced(hotdice, text, expected_error):
    Path("house.toml").write_text(text)
    message = hotdice.run_failing("rules house.toml")
    assert expected_error in message and len(message) < 200


def test_rules_file_accepts_markdown_fence(hotdice):
    Path("house.toml").write_text('```toml\nbase = "facebook"\nstraight = 1000\n```\n')
    assert Farkle("house.toml").rules.straight == 1000


def test_size_limits_exclude_comments(hotdice):
    Path("house.toml").write_text(
        f"base = 'facebook'\nstraight = 1000 # {'[a.b=' * 9_000}\n" + "#\n" * 30_000
    )
    assert Farkle("house.toml").rules.straight == 1000
    assert (
        Farkle("facebook").review(text=f"444423 bank # {'x' * 200_000}\n" + "#\n" * 30_000).score
        == 800
    )


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("11346 keep 1" + ",x" * 490_000, "line is too long"),
        ("11346 keep 1" + "," * 490_000, "line is too long"),
        ("a\n" * 400_000, "limit is 20,000 lines"),
        ("1" * 90_000 + " chance", "too many dice"),
        ("11346 chance " + "9" * 90_000, "too many points"),
        ("11346 keep " + "1 " * 40_000, "too many dice"),
        ("11346 " + "x" * 90_000, "unknown move"),
        ("".join(f"P{index}: 11346 chance\n" for index in range(200)), "too many players"),
        ("roll" + ",keep" * 19_000, "header is too wide"),
    ],
    ids=range(9),
)
def test_log_size_limits_are_enforced(hotdice, text, expected_error):
    Path("log.txt").write_text(text)
    message = hotdice.run_failing("yahtzee review log.txt")
    assert expected_error in message and len(message) < 300


@pytest.mark.parametrize(
    ("game", "rule", "variant_name"),
    [
        ("farkle", "piggyback = true", "piggybacking"),
        ("farkle", "high_stakes = true", "high stakes"),
        ("farkle", "weights = [2, 1, 1, 1, 1, 1]", "weighted dice"),
        ("farkle", "toxic_twos = true", "toxic twos"),
        ("farkle", "add_to_triple = true", "adding to a triple"),
        ("yahtzee", "upper_bonus = 50\ndice = 6", "six-dice Maxi Yatzy"),
        ("yahtzee", 'base = "maxi-yatzy"', "six-dice Maxi Yatzy"),
        ("yahtzee", "rolls = 4", "always has three"),
    ],
)
def test_unsupported_rule_error_names_variant(hotdice, game, rule, variant_name):
    Path("house.toml").write_text(rule)
    commands = [f"{game} solve --rules house.toml"]
    if "base" not in rule:
        commands.append("rules house.toml")
    for command in commands:
        message = hotdice.run_failing(command)
        assert "does not model" in message and variant_name in message and "did you" not in message


@pytest.mark.parametrize(
    ("rules", "expected_game"),
    [
        ("full_house = 30", "yahtzee"),
        ("full_house = 1500\nstraight = 1000", "farkle"),
        ("full_house = 1500\ndice = 5", "farkle"),
        ("full_house = 30\nupper_bonus = 50", "yahtzee"),
    ],
)
def test_rules_file_keys_determine_game(hotdice, rules, expected_game):
    Path("house.toml").write_text(rules)
    actual = hotdice.run_json("rules house.toml")
    assert (actual["game"], actual["kind"]) == (expected_game, "exact")


@pytest.mark.parametrize(
    "call",
    [
        "Farkle('facebook').solve(3)",
        "Farkle(b'zilch')",
        "Farkle('a\\0.toml')",
        "Farkle('\\ud800.toml')",
        "Farkle('facebook', straight=10**5000)",
        "Farkle('classic').solve(on_board='no')",
        "Farkle('facebook').solve('race', target=10**5000)",
        "Farkle('facebook').advise(10**5000)",
        "Farkle('facebook').advise(None)",
        "Farkle('facebook').advise([10**5000])",
        "Farkle('facebook').advise('²')",
        "Farkle('facebook').advise(iter(lambda: 1, 0))",
        "Farkle('facebook').review(3)",
        "Farkle('facebook').review()",
        "Farkle('facebook').review(text='223446', goal='win', opponents=[500, 600])",
        "Farkle('facebook').review(text=3)",
        "Farkle('facebook').review(text='223446', goal=3)",
        "Farkle('facebook').review(text='223446', on_board='no')",
        "Farkle('facebook').review('x' * 9000)",
        "Farkle('facebook').chart().save(3)",
        "Yahtzee().solve(open=5)",
        "Yahtzee().solve(open=[10**5000])",
        "Yahtzee().solve(target=10**5000)",
        "Yahtzee(boxes=[None])",
        "Yahtzee().review(text='11346', boxes_only='no')",
    ],
)
def test_invalid_call_raises_short_printable_error(call):
    with pytest.raises(InputError) as error_info:
        eval(call, {"Farkle": Farkle, "Yahtzee": Yahtzee})
    assert str(error_info.value).isprintable() and len(str(error_info.value)) < 300


def test_review_decodes_bytes():
    assert Farkle("facebook").review(text="444423 bank".encode("utf-16")).score == 800


def test_error_omits_derived_values(hotdice):
    with pytest.raises(InputError) as error_info:
        Farkle("facebook", penalty=10**9).solve("target", turns=5, target=1000)
    assert "1,000,001,000" not in str(error_info.value)
    status, stdout, stderr = hotdice.run("farkle advise 1 --held 1000000000")
    assert (status, stderr) == (0, "") and "bank 1,000,000,100" in stdout
