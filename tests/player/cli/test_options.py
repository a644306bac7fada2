"""Repeated and overlapping options: each value counts, or the command fails."""

import click
import pytest

from hotdice.player.cli.app import root_group
from hotdice.player.cli.options import convert_to_keywords

ACCUMULATING_OPTIONS = {"--opponent", "--opponents", "--open", "--filled", "--opponent-open"}
ADVISE_COMMAND = "farkle advise 114 --held 150 --rules minimal --target 1000 --score 800"


def list_options(group, path=()):
    """Yield (subcommand names, command, option) for every option under `group`."""
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from list_options(command, (*path, name))
        for option in command.params:
            if isinstance(option, click.Option):
                yield pytest.param(
                    (*path, name), command, option, id=" ".join([*path, name, option.opts[0]])
                )


def parse_options(command, arguments):
    """Return the values that `command` would be called with, except those that it requires."""
    for parameter in command.params:
        if parameter.required and isinstance(parameter, click.Argument):
            arguments = ["1", *arguments]
        elif parameter.required and parameter.opts[0] not in arguments:
            arguments = [*arguments, parameter.opts[0], "1"]
    # click caches the help option of a command, so this context must have the real settings.
    return command.make_context(command.name, list(arguments), **root_group.context_settings).params


@pytest.mark.parametrize(("path", "command", "option"), list(list_options(root_group)))
def test_repeated_option_drops_no_value(hotdice, path, command, option):
    name = option.opts[0]
    if option.is_flag:
        first, second = [name], option.secondary_opts or [name]
    else:
        first, second = [name, "100"], [name, "200"]

    if name in ACCUMULATING_OPTIONS:
        keywords = convert_to_keywords(parse_options(command, first + second))
        if name == "--opponent":
            assert keywords["opponents"] == [100, 200] and "opponent" not in keywords
        else:
            assert keywords[option.name] == "100,200"
        return
    assert parse_options(command, first + first) == parse_options(command, first)
    if first != second:
        message = hotdice.run_failing(" ".join([*path, *first, *second]))
        assert "not both" in message and all(word in message for word in first + second)


@pytest.mark.parametrize(
    ("options", "scores"),
    [
        ("--opponent 900 --opponent 200", "900,200"),
        ("--opponent 900 --opponent 900", "900,900"),
        ("--opponents 900,0 --opponents 200", "900,0,200"),
    ],
)
def test_repeated_opponent_counts_every_score(hotdice, options, scores):
    expected = hotdice.run_json(f"{ADVISE_COMMAND} --opponents {scores}")
    assert hotdice.run_json(f"{ADVISE_COMMAND} {options}") == expected
    assert len(expected["chances"]) == scores.count(",") + 2


@pytest.mark.parametrize(
    ("command", "expected_error"),
    [
        (f"{ADVISE_COMMAND} --opponent 0 --opponents 0,0", "--opponent cannot go with"),
        (f"{ADVISE_COMMAND} --opponent 0 --opponent 0 --opponents 0", "--opponent cannot go with"),
        (f"{ADVISE_COMMAND} --opponent 0 --opponent 0 --opponent-farkles 1", "a game of two"),
        (f"{ADVISE_COMMAND} --off-board --on-board", "--on-board or --off-board, not both"),
        ("farkle evaluate head --score 0 --opponent 0 --opponent 500", "here give one"),
        ("review farkle-two-players.txt --opponent 0 --opponent 500", "takes one --opponent"),
        ("yahtzee solve --open chance --filled aces", "not both"),
        ("yahtzee advise 11346 --opponents 100,200", "supports one opponent"),
        ("yahtzee solve --opponent 100 --opponent 100", "supports one opponent"),
        ("rules classic --rules zilch", "not both"),
    ],
)
def test_overlapping_options_are_rejected(hotdice, command, expected_error):
    assert expected_error in hotdice.run_failing(command)
