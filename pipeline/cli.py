"""The commands of `./run`. Their tools are lazy imports, so each command loads only its own."""

import os
import sys
from pathlib import Path
from textwrap import indent
from typing import Any, override

import click

from compendium.project import BuildError, list_notebooks
from hotdice._common.errors import InputError, WriteError
lazy from hotdice._common.rendering import escape_control_characters
lazy from pipeline import checkout, site
lazy from pipeline.build import package, runner
lazy from pipeline.card_search import farkle as farkle_search
lazy from pipeline.card_search import yahtzee as yahtzee_search
lazy from pipeline.checks import rebuild, testing, verify
lazy from pipeline.notebooks import long, report

PROGRAM_NAME = "./run"
GAMES = ("farkle", "yahtzee")
BENCHMARKS = ("peer", "yahtzee", "opponents", "farkle", "cli", "page")


class _DefaultCommandGroup(click.Group):
    """A group that runs `default_command` if its arguments are empty or start with a notebook."""

    def __init__(self, *args: Any, default_command: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.default_command = default_command

    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or Path(args[0]).name[:1].isdigit():
            args = [self.default_command, *args]
        return super().parse_args(ctx, args)


_notebooks_argument = click.argument("selectors", metavar="[NOTEBOOK]...", nargs=-1)
_names_argument = click.argument("names", metavar="[NAME]...", nargs=-1)
_force_option = click.option(
    "--force", is_flag=True, help="Let a report replace a file that you have created or changed."
)


@click.group(
    cls=_DefaultCommandGroup,
    default_command="build",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.pass_context
def run_command(context: click.Context) -> None:
    """Build, test and check hotdice. `./run COMMAND --help` describes a command.

    \b
    ./run                     build all that is out of date
    ./run 04 07               build only these notebooks
    ./run 04 --rules yatzy    run one notebook with other parameters, in reports/
    ./run test quick          run the linters and the fast tests
    """
    # `verify` uses no cache and starts no process, and the README lists each file that it loads.
    if context.invoked_subcommand != "verify":
        _configure_process()


def _configure_process() -> None:
    # Subprocesses run in several directories, so the path of their shared cache must be absolute.
    cache_directory = os.environ.get("HOTDICE_CACHE") or checkout.BUILD_DIRECTORY / "cache"
    os.environ["HOTDICE_CACHE"] = os.path.abspath(os.path.expanduser(cache_directory))
    # Without bytecode, each of hundreds of short processes would parse its libraries again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # jsonschema would spend two seconds importing this URL validator, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


@run_command.command("build", options_metavar="[--rules RULES] [-p NAME VALUE]... [--force]")
@_notebooks_argument
@click.option("--rules", metavar="RULES", help="A preset, a rules file or JSON.")
@click.option(
    "-p",
    "--parameter",
    "parameters",
    metavar="NAME VALUE",
    nargs=2,
    multiple=True,
    help="Set one of the notebook's parameters.",
)
@_force_option
def build_project(
    selectors: tuple[str, ...],
    rules: str | None,
    parameters: tuple[tuple[str, str], ...],
    force: bool,
) -> None:
    """Build what is out of date; the default command.

    That is the named notebooks or, with none, all notebooks, figures, the README's findings, the
    API reference and the paper. With --rules or -p, write a report of one notebook to reports/.
    """
    raw_values = {} if rules is None else {"rules": rules}
    raw_values |= {name.replace("-", "_"): raw_text for name, raw_text in parameters}
    if raw_values:
        if len(selectors) != 1:
            raise InputError("name one notebook, then write --rules RULES or -p NAME VALUE")
        (name,) = list_notebooks(*selectors)
        _print_page_path(report.write_notebook_report(name, raw_values, force=force))
    elif force:
        raise InputError("--force is only for a report, or a notebook with other parameters")
    elif selectors:
        runner.build_notebooks(selectors)
    else:
        runner.build_all()


@run_command.command("paper")
def build_paper() -> None:
    """Typeset the paper from the notebooks' recorded results."""
    runner.build_paper()


@run_command.command("verify")
def verify_results() -> None:
    """Derive the five published results from the small library."""
    verify.run()


@run_command.command("report")
@click.argument("rules")
@click.argument("directory", required=False)
@_force_option
def write_report(rules: str, directory: str | None, force: bool) -> None:
    """Write a report on a preset, a rules file or JSON.

    DIRECTORY is reports/ by default.
    """
    output_directory = Path(directory) if directory else report.REPORTS_DIRECTORY
    _print_page_path(report.write_rules_report(rules, output_directory, force=force))


def _print_page_path(path: Path) -> None:
    print(escape_control_characters(f"Wrote {path}"))


@run_command.group("test", cls=_DefaultCommandGroup, default_command="all")
def run_tests() -> None:
    """Run the linters, pytest, and notebooks on the built wheel."""


@run_tests.command("all")
def run_all_tests() -> None:
    """Test all but the longest notebooks; the default command."""
    testing.run_all_tests()


@run_tests.command("quick")
def run_quick_tests() -> None:
    """Skip the slow tests, and all but the first two notebooks."""
    testing.run_quick_tests()


@run_tests.command("notebooks")
@_notebooks_argument
def run_notebook_tests(selectors: tuple[str, ...]) -> None:
    """Test every notebook, or the named ones, on the built wheel."""
    testing.run_notebook_tests(selectors)


@run_tests.command("presets")
def run_preset_tests() -> None:
    """Run the notebooks under every preset."""
    testing.run_preset_tests()


@run_command.group("check", cls=_DefaultCommandGroup, default_command="build")
def check_results() -> None:
    """Recompute the results, and compare with the committed ones."""


@check_results.command("build")
@_notebooks_argument
def check_build(selectors: tuple[str, ...]) -> None:
    """Rebuild from an empty cache; the default command."""
    rebuild.check_rebuild(selectors)


@check_results.command("perturbed")
@_notebooks_argument
def check_perturbed_build(selectors: tuple[str, ...]) -> None:
    """Rebuild with other floating-point rounding."""
    rebuild.check_rebuild(selectors, perturbed=True)


@check_results.command("long")
@_names_argument
def check_long_results(names: tuple[str, ...]) -> None:
    """Repeat the long computations, and write nothing."""
    long.check_results(names)


@run_command.command("long")
@_names_argument
def update_long_results(names: tuple[str, ...]) -> None:
    """Repeat the long computations, and store their results."""
    long.update_results(names)


@run_command.command("site")
def build_site() -> None:
    """Build the web site in .build/site."""
    print(f"Open {site.build_site(checkout.BUILD_DIRECTORY / 'site') / 'index.html'}")


@run_command.command("bench")
@click.argument("names", type=click.Choice(BENCHMARKS), nargs=-1)
def run_benchmarks(names: tuple[str, ...]) -> None:
    """Measure speed and memory."""
    testing.run_benchmarks(names or BENCHMARKS)


@run_command.command("cards")
@click.argument("games", type=click.Choice(GAMES), nargs=-1)
def search_cards(games: tuple[str, ...]) -> None:
    """Repeat the search for the bundled strategy cards."""
    for game in games or GAMES:
        search = farkle_search if game == "farkle" else yahtzee_search
        search.search_cards()


@run_command.command("lock")
@click.argument("mode", type=click.Choice(["upgrade"]), required=False)
def update_lock(mode: str | None) -> None:
    """Pin the dependencies of pyproject.toml in requirements.lock.

    Existing pins stay; with `upgrade`, each package moves to its latest allowed release.
    """
    package.update_lock(upgrade=mode == "upgrade")


def _format_usage_error(error: click.UsageError) -> str:
    """Return the message of `error` and the usage of its command, on one line."""
    usage = error.ctx.get_usage() if error.ctx else ""
    return " ".join(f"{error.format_message()} {usage}".split())


def _print_error(message: str) -> None:
    """Print `message`, which can quote a file name, with no control character but line breaks."""
    lines = map(escape_control_characters, message.expandtabs().split("\n"))
    print("run:", "\n".join(lines), file=sys.stderr)


def _append_step_summary(summary_path: str, arguments: list[str], error: Exception) -> None:
    """Show `error` at the top of a GitHub workflow's page. An indented block stays plain text."""
    command = " ".join([PROGRAM_NAME, *arguments])
    text = indent(f"$ {command}\n{error}".replace("\r", ""), "    ")
    with open(summary_path, "a", encoding="utf-8") as file:
        file.write(f"## A step of the build failed\n\n{text}\n\n")


def main(arguments: list[str]) -> int:
    """Run a command, and return its exit status: 1 for a failure, and 2 for invalid input."""
    # Subprocesses must not inherit this variable, as the tests' builds fail on purpose.
    summary_path = os.environ.pop("GITHUB_STEP_SUMMARY", "")
    try:
        with run_command.make_context(PROGRAM_NAME, list(arguments)) as context:
            run_command.invoke(context)
    except click.exceptions.Exit as request:  # --help
        return request.exit_code
    except click.UsageError as error:
        _print_error(_format_usage_error(error))
        return 2
    except (BuildError, InputError) as error:
        _print_error(str(error))
        if summary_path:
            _append_step_summary(summary_path, arguments, error)
        return 1 if isinstance(error, BuildError | WriteError) else 2
    except OSError as error:
        _print_error(checkout.format_file_error(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
