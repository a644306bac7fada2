"""The options that the commands share. Each `add_...` function returns a decorator."""

from collections.abc import Callable
from typing import Any

import click

from hotdice._common.errors import InputError, format_value
lazy from hotdice._common.files import validate_not_input
lazy from hotdice._common.parsing import parse_points

type OptionDecorator = Callable[[Any], Any]  # adds any number of options to a command


def combine_options(*decorators: OptionDecorator) -> OptionDecorator:
    """Return one decorator that applies all `decorators`. The help lists them in this order."""

    def apply_decorators(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply_decorators


def add_scalar_option(*declarations: str, **attributes: Any) -> OptionDecorator:
    """Add an option that holds one value, or None if it is omitted. A conflicting repeat is an
    error, whereas a plain `click.option` would keep only the last value."""
    return click.option(*declarations, multiple=True, callback=_get_unique_value, **attributes)


def add_integer_option(name: str, help: str) -> OptionDecorator:
    """Add an integer option that accepts thousands separators, as in 10,500."""
    return add_scalar_option(name, type=_parse_integer, metavar="N", help=help)


def add_opponent_options(opponent_help: str, opponents_help: str | None = None) -> OptionDecorator:
    """Add the repeatable options `--opponent` and `--opponents`. Without `opponents_help` the
    latter is hidden, and exists so that the game can reject it with its own message."""
    return combine_options(
        click.option(
            "--opponent", multiple=True, type=_parse_integer, metavar="N", help=opponent_help
        ),
        click.option(
            "--opponents",
            multiple=True,
            metavar="N,N",
            help=opponents_help,
            hidden=opponents_help is None,
        ),
    )


def add_flag(name: str, help: str) -> OptionDecorator:
    return click.option(name, is_flag=True, help=help)


def add_nullable_flag(names: str, help: str) -> OptionDecorator:
    """Add a flag whose value is None, instead of False, if it is omitted."""
    return add_scalar_option(names, is_flag=True, default=(), help=help)


def add_goal_option(help: str) -> OptionDecorator:
    return add_scalar_option("--goal", metavar="GOAL", help=help)


def add_common_options(
    rules_help: str = "Else the boxed game's. See: hotdice rules.",
) -> OptionDecorator:
    """Add `--rules` and `--json`, which every command has, as `rules` and `as_json`."""
    return combine_options(
        add_scalar_option("--rules", metavar="PRESET-OR-FILE", help=rules_help),
        click.option("--json", "as_json", is_flag=True, help="Print JSON only."),
    )


def add_save_options(help: str, required: bool = False) -> OptionDecorator:
    """Add `--save` and `--force`, as `output_path` and `force`."""
    return combine_options(
        add_scalar_option("--save", "output_path", metavar="FILE", required=required, help=help),
        add_flag("--force", "Let --save replace a file."),
    )


def validate_save_options(output_path: str | None, force: bool, *input_paths: str | None) -> None:
    """Raise if `output_path` is one of `input_paths`, or if `force` is set without it."""
    if output_path is not None:
        validate_not_input(output_path, [path for path in input_paths if path is not None])
    elif force:
        raise InputError("--force lets --save replace a file, so it needs --save")


def convert_to_keywords(option_values: dict[str, Any]) -> dict[str, Any]:
    """Drop the omitted options, and join the values of each repeatable option with commas.
    A repeated `--opponent` becomes the keyword `opponents`."""
    keywords = {
        keyword: ",".join(value) if isinstance(value, tuple) else value
        for keyword, value in option_values.items()
        if keyword != "opponent" and value is not None and value != ()
    }
    match option_values.get("opponent", ()):
        case [_, *_] if "opponents" in keywords:
            raise InputError("--opponent cannot go with opponents listed in --opponents")
        case [score]:
            keywords["opponent"] = score
        case [_, *_] as scores:
            keywords["opponents"] = list(scores)
    return keywords


def _get_unique_value(_: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
    """Return the value of a scalar `option`. Raise `InputError` if its `values` differ."""
    distinct_values = list(dict.fromkeys(values))
    if len(distinct_values) <= 1:
        return distinct_values[0] if distinct_values else None
    if option.secondary_opts:
        raise InputError(f"give {option.opts[0]} or {option.secondary_opts[0]}, not both")
    first, second = map(format_value, distinct_values[:2])
    raise InputError(f"{option.opts[0]} takes one value, not both {first} and {second}")


def _parse_integer(raw_value: object) -> int:
    try:
        return parse_points(str(raw_value))
    except InputError as error:
        raise click.BadParameter(str(error)) from None
