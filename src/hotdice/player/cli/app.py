"""The root command group, and the commands that belong to neither game."""

import click

from hotdice._common.errors import InputError
from hotdice.player.cli import commands, farkle, options, streams, yahtzee
lazy from hotdice.player import web
lazy from hotdice.player.cli import presets


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hotdice", message="hotdice %(version)s")
def root_group() -> None:
    """Exact odds and best play for Farkle and Yahtzee."""


root_group.add_command(farkle.command_group)
root_group.add_command(yahtzee.command_group)
root_group.add_command(
    commands.build_review_command(
        None,
        options.combine_options(
            yahtzee.REVIEW_OPTIONS, farkle.POSITION_OPTIONS, farkle.APPROXIMATE_OPTION
        ),
    )
)


@root_group.command("rules")
@click.argument("preset", required=False, metavar="[PRESET-OR-FILE]")
@options.add_common_options("The same as the argument.")
def show_rules(preset: str | None, rules: str | None, as_json: bool) -> None:
    """List the presets, or print one as a file to edit."""
    sources = [source for source in dict.fromkeys([preset, rules]) if source is not None]
    if len(sources) > 1:
        raise InputError(f"name one set of rules, not both {preset} and {rules}")
    if sources:
        presets.print_rules(sources[0], as_json)
    else:
        presets.print_presets(as_json)


@root_group.command("page")
@options.add_save_options("The .html file to write.", required=True)
@options.add_common_options("They tell the game. See: hotdice rules.")
def save_page(output_path: str, force: bool, rules: str | None, as_json: bool) -> None:
    """Write a web page that keeps the score and advises at the table."""
    options.validate_save_options(output_path, force, rules)
    saved_page = web.save_page(rules, output_path, force)
    if as_json:
        streams.print_json(saved_page._asdict())
    else:
        streams.print_text(saved_page.blocks())
