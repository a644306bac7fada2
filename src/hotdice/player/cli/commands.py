"""The commands that both games have.

Each command passes its options to one method of the game's class, and prints the result. The
docstring of a command is its help text, so it is written for players.
"""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, NamedTuple

import click

from hotdice._common.errors import InputError
from hotdice.player.cli import options, streams
from hotdice.player.cli.options import OptionDecorator, convert_to_keywords
lazy from hotdice import rulebook
lazy from hotdice._cache.memoization import bypass_cache
lazy from hotdice._common.parsing import find_box
lazy from hotdice.player.cards.card import get_card_format
lazy from hotdice.player.review.dispatch import review_log


class GameConfig(NamedTuple):
    """The game-specific parts of the commands."""

    name: str
    load_game: Callable[[str | None], Any]  # the value of --rules -> a `Farkle` or a `Yahtzee`
    odds_help: str
    card_example: str
    solve_options: OptionDecorator
    advise_options: OptionDecorator
    evaluate_options: OptionDecorator
    review_options: OptionDecorator


def build_command_group(config: GameConfig) -> click.Group:
    """Return the group `hotdice farkle` or `hotdice yahtzee`."""
    group = click.Group(config.name, help=f"Odds, advice and reviews for {config.name.title()}.")
    card_help = f"CARD is a file, or a name such as {config.card_example}."

    @group.command("advise")
    @click.argument("dice", nargs=-1, required=True)
    @config.advise_options
    @click.option("--all", "show_all", is_flag=True, help="List every move, not only the best few.")
    @options.add_common_options()
    def show_advice(
        dice: tuple[str, ...], show_all: bool, rules: str | None, as_json: bool, **query: Any
    ) -> None:
        """Rank every legal move for a roll.

        Write the DICE as 11346, 1 1 3 4 6 or 1,1,3,4,6."""
        _reject_boxes_in_dice(dice, query)
        advice = config.load_game(rules).advise(" ".join(dice), **convert_to_keywords(query))
        blocks = advice._build_blocks(advice._build_body(show_all=show_all))
        streams.print_result(advice, as_json, blocks)

    @group.command("solve")
    @config.solve_options
    @options.add_flag("--no-cache", "Ignore stored tables.")
    @options.add_common_options()
    def show_solution(no_cache: bool, rules: str | None, as_json: bool, **query: Any) -> None:
        """The value of a goal under best play."""
        with bypass_cache() if no_cache else nullcontext():
            solution = config.load_game(rules).solve(**convert_to_keywords(query))
            streams.print_result(solution, as_json)

    @group.command("odds", help=config.odds_help)
    @options.add_common_options()
    def show_odds(rules: str | None, as_json: bool) -> None:
        streams.print_result(config.load_game(rules).odds(), as_json)

    @group.command("evaluate", help=f"A strategy card's value, and where it loses.\n\n{card_help}")
    @click.argument("card")
    @config.evaluate_options
    @options.add_common_options()
    def show_evaluation(card: str, rules: str | None, as_json: bool, **query: Any) -> None:
        evaluation = config.load_game(rules).evaluate(card, **convert_to_keywords(query))
        streams.print_result(evaluation, as_json)

    @group.command("card", help=f"A card of a few rules to play by: ours, or yours.\n\n{card_help}")
    @click.argument("card", required=False)
    @options.add_save_options("Also write a .pdf, .png or .toml.")
    @options.add_common_options()
    def show_card(
        card: str | None, output_path: str | None, force: bool, rules: str | None, as_json: bool
    ) -> None:
        options.validate_save_options(output_path, force, rules, card)
        if output_path is not None:
            get_card_format(output_path)  # validates the suffix before the slow card search
        game = config.load_game(rules)
        strategy_card = game.card(card)
        evaluation = game._evaluate_card(strategy_card)
        if output_path is not None:
            strategy_card.save(output_path, force)
        streams.print_result(evaluation, as_json, evaluation._build_card_blocks(), output_path)

    group.add_command(build_review_command(config.name, config.review_options))
    return group


def build_review_command(game_name: str | None, game_options: OptionDecorator) -> click.Command:
    """Return the command `review`. If `game_name` is None, the rules determine the game."""

    @click.command("review")
    @click.argument("file")
    @game_options
    @options.add_common_options("If not those that the log names.")
    def show_review(file: str, rules: str | None, as_json: bool, **query: Any) -> None:
        """Review a game log, and split skill from luck.

        FILE is a log or a CSV file; - reads standard input."""
        book = None if game_name is None and rules is None else rulebook.load(rules, game_name)
        review = review_log(book, streams.read_log(file), **convert_to_keywords(query))
        streams.print_result(review, as_json)

    return show_review


def _reject_boxes_in_dice(dice: tuple[str, ...], query: dict[str, Any]) -> None:
    """Raise for `--open fours full-house`, where click parses the second box as a DICE argument."""
    box_list_keywords = [key for key in query if key.endswith(("open", "filled")) and query[key]]
    boxes = [argument for argument in dice if find_box(argument)]
    if box_list_keywords and boxes:
        option = box_list_keywords[0].replace("_", "-")
        raise InputError(f"{boxes[0]} is a box, not dice; write --{option} fours,full-house")
