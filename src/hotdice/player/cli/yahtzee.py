"""`hotdice yahtzee`: its options."""

import click

from hotdice.player.cli import commands
from hotdice.player.cli.options import (
    OptionDecorator,
    add_flag,
    add_goal_option,
    add_integer_option,
    add_opponent_options,
    combine_options,
)
lazy from hotdice.player.yahtzee import Yahtzee


def _add_box_list_option(name: str, help: str) -> OptionDecorator:
    """Add a repeatable option whose value is a comma-separated list of boxes."""
    return click.option(name, multiple=True, metavar="BOXES", help=help)


_QUERY_OPTIONS = combine_options(
    add_goal_option("average, turn, target or win; else the options below choose it."),
    _add_box_list_option("--open", "As fours,full-house; else all are open."),
    _add_box_list_option("--filled", "The other way to say --open."),
    add_integer_option("--upper", "The upper total, without its bonus."),
    add_integer_option("--yahtzee", "The points in the Yahtzee box."),
    add_integer_option("--score", "The score so far, with bonuses earned."),
    add_integer_option("--target", "Play for the best chance of this score."),
    add_opponent_options("Play to beat an opponent with this score."),
    _add_box_list_option("--opponent-open", "Their open boxes, or none."),
    add_integer_option("--opponent-upper", "Their upper total."),
    add_integer_option("--opponent-yahtzee", "The points in their Yahtzee box."),
)
REVIEW_OPTIONS = combine_options(
    add_goal_option("If not the one that the log names."),
    add_flag("--boxes-only", "Judge only the choice of box in Yahtzee."),
)


def _load_game(rules: str | None) -> Yahtzee:
    """Construct the game. Unlike a module-level reference to the class, this keeps it lazy."""
    return Yahtzee(rules)


command_group = commands.build_command_group(
    commands.GameConfig(
        name="yahtzee",
        load_game=_load_game,
        odds_help="The chance of each box, of the bonus and of Yahtzees.",
        card_example="eight-rules",
        solve_options=combine_options(
            _QUERY_OPTIONS, add_flag("--exact", "Give the fraction too.")
        ),
        advise_options=combine_options(
            add_integer_option("--rerolls", "Rerolls left: 2 (the default), 1 or 0."),
            _QUERY_OPTIONS,
        ),
        evaluate_options=combine_options(),
        review_options=REVIEW_OPTIONS,
    )
)
