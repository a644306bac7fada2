"""`hotdice farkle`: its options, and the command `chart`, which only Farkle has."""

from typing import Any

from hotdice.player.cli import commands, options, streams
from hotdice.player.cli.options import add_integer_option, add_nullable_flag, combine_options
lazy from hotdice.player.farkle import Farkle
lazy from hotdice.player.results.printing import get_chart_format

POSITION_OPTIONS = combine_options(
    add_integer_option("--score", "Your score as the turn began."),
    add_integer_option("--farkles", "Your farkles in a row."),
    add_integer_option("--turns", "Turns left, with this one."),
    add_integer_option("--target", "The score to reach."),
    add_nullable_flag("--on-board/--off-board", "Whether you have banked yet; a score also tells."),
    options.add_opponent_options(
        "An opponent's score; repeat it for each.", "Or several, in playing order, as 7000,8500."
    ),
    add_integer_option("--opponent-farkles", "The opponent's farkles in a row."),
    add_nullable_flag("--opponent-on-board/--opponent-off-board", "Whether they have banked yet."),
    add_nullable_flag("--last-turn", "This is your one turn to pass them."),
)
APPROXIMATE_OPTION = options.add_flag(
    "--approximate", "For three players, estimate as the page does, without the long solve."
)
_EVALUATE_OPTIONS = combine_options(
    options.add_goal_option(
        "turn, average, total, target, race or win; else the options below choose it."
    ),
    POSITION_OPTIONS,
)
_QUERY_OPTIONS = combine_options(_EVALUATE_OPTIONS, APPROXIMATE_OPTION)


def _load_game(rules: str | None) -> Farkle:
    """Construct the game. Unlike a module-level reference to the class, this keeps it lazy."""
    return Farkle(rules)


command_group = commands.build_command_group(
    commands.GameConfig(
        name="farkle",
        load_game=_load_game,
        odds_help="The exact odds of one throw.",
        card_example='head, or a line like "bank = 300"',
        solve_options=_QUERY_OPTIONS,
        advise_options=combine_options(
            add_integer_option("--held", "The turn's points before this roll."), _QUERY_OPTIONS
        ),
        evaluate_options=_EVALUATE_OPTIONS,
        review_options=_QUERY_OPTIONS,
    )
)


@command_group.command("chart")
@_QUERY_OPTIONS
@options.add_save_options("Also write a .pdf or .png.")
@options.add_common_options()
def show_chart(
    output_path: str | None, force: bool, rules: str | None, as_json: bool, **query: Any
) -> None:
    """When to bank, by dice left."""
    options.validate_save_options(output_path, force, rules)
    if output_path is not None:
        get_chart_format(output_path)  # validates the suffix before a slow solve
    chart = _load_game(rules).chart(**options.convert_to_keywords(query))
    if output_path is not None:
        chart.save(output_path, force)
    streams.print_result(chart, as_json, output_path=output_path)
