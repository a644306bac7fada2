"""Run every example in the manual. With UPDATE_DOCS=1, rewrite its expected output."""

import doctest
import io
import os
import pkgutil
import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path

import pytest

import hotdice as package
from hotdice import rulebook
from pipeline.build import reference

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = re.compile(r"```(console|pycon)\n(.*?)```", re.DOTALL)
PAGES = [  # the reference's examples are run by test_reference.py
    page
    for page in ["../README.md", *sorted(path.name for path in DOCS.glob("*.md"))]
    if DOCS / page not in reference.PAGES and EXAMPLE.search((DOCS / page).read_text("utf-8"))
]


def run_shell_example(hotdice, command, expected_output):
    """Return the output of `command`, truncated if `expected_output` ends with an ellipsis."""
    program, *arguments = shlex.split(command)
    if program == "echo":
        Path(arguments[-1]).write_text(arguments[0] + "\n")
        return ""
    assert program == "hotdice"
    status, stdout, stderr = hotdice.run(shlex.join(arguments))
    assert status == (2 if expected_output.startswith("hotdice: ") else 0), f"{command}: {stderr}"
    output = stdout + stderr
    if expected_output.endswith("\n...\n"):
        return "".join(output.splitlines(True)[: expected_output.count("\n") - 1]) + "...\n"
    return output


def run_python_example(namespace, source):
    """Return the transcript of `source` in an interactive session."""
    with redirect_stdout(io.StringIO()) as output:
        exec(compile(source, "<docs>", "single"), namespace)
    input_lines = ">>> " + source.rstrip("\n").replace("\n", "\n... ")
    return f"{input_lines}\n{output.getvalue()}"


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_examples_match_actual_output(hotdice, page):
    namespace = {}

    def rerun_block(block):
        if block[1] == "pycon":
            examples = doctest.DocTestParser().get_examples(block[2])
            parts = [run_python_example(namespace, example.source) for example in examples]
        else:
            examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block[2], re.MULTILINE)
            parts = [
                f"$ {line}\n{run_shell_example(hotdice, line, expected_output)}"
                for line, expected_output in examples
            ]
        return f"```{block[1]}\n{''.join(parts)}```"

    expected_text = (DOCS / page).read_text("utf-8")
    actual_text, block_count = EXAMPLE.subn(rerun_block, expected_text)
    if os.environ.get("UPDATE_DOCS"):
        expected_text = actual_text
        (DOCS / page).write_text(actual_text, "utf-8")
    assert block_count
    assert expected_text == actual_text


def test_file_listings_match_example_files():
    text = "".join((DOCS / page).read_text("utf-8") for page in PAGES)
    listings = re.findall(r"Save this as `([\w.-]+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL)
    assert len(listings) >= 5
    for name, content in listings:
        assert content == (DOCS / "examples" / name).read_text("utf-8")


@pytest.mark.parametrize(("status", "expected_output"), [(1, "Fine\n"), (0, "hotdice: no\n")])
def test_shell_example_fails_on_wrong_exit_status(hotdice, monkeypatch, status, expected_output):
    monkeypatch.setattr(hotdice, "run", lambda _: (status, expected_output, ""))
    with pytest.raises(AssertionError):
        run_shell_example(hotdice, "hotdice rules", expected_output)


@pytest.mark.parametrize("preset", rulebook.DEFAULTS.values())
def test_rules_page_documents_every_key(preset):
    page = (DOCS / "rules.md").read_text("utf-8")
    for key, value, _ in rulebook.settings(rulebook.load(preset)):
        default_text = (
            "all thirteen" if key == "boxes" else f"`{rulebook._format_toml_value(value)}`"
        )
        assert f"| `{key}` | {default_text} |" in page


def test_package_exposes_only_exports_and_submodules():
    public_names = {name for name in dir(package) if not name.startswith("_")}
    submodule_names = {module.name for module in pkgutil.iter_modules(package.__path__)}
    assert public_names - submodule_names == set(package.__all__)
    with pytest.raises(AttributeError):
        _ = package.Turn
