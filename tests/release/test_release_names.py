"""Every name that a release documented still exists, and accepts the same calls."""

import ast
import csv
import dataclasses
import inspect
import json
import re
import subprocess
import sys
from annotationlib import Format, get_annotations
from importlib import import_module
from inspect import Parameter
from pkgutil import resolve_name

import pytest
from release.records import LEGACY_RELEASES, PROJECT_ROOT, RECORDS, parametrize_section

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def parse_signature(text):
    """Build a signature from text such as "(a, b=1)". The default `...` means any default."""
    namespace = {}
    exec(f"def function{text}: ...", namespace)
    return inspect.signature(namespace["function"])


def find_incompatible_parameters(function, signature_text, compare_defaults=True):
    """List the parameters for which a call that fits `signature_text` fails or changes meaning."""
    expected = parse_signature(signature_text).parameters
    actual = dict(inspect.signature(function, annotation_format=Format.STRING).parameters)
    actual.pop("self", None)
    actual_kinds = [parameter.kind for parameter in actual.values()]

    def is_compatible(index, old):
        if old.kind in VARIADIC:
            return old.kind in actual_kinds
        if not (new := actual.get(old.name)):
            return False
        if new.kind not in (old.kind, Parameter.POSITIONAL_OR_KEYWORD):
            return False
        if old.kind in POSITIONAL and list(actual).index(old.name) != index:
            return False
        if old.default is Parameter.empty:
            return True
        if old.default is ... or not compare_defaults:
            return new.default is not Parameter.empty
        return new.default == old.default

    changed = [old.name for i, old in enumerate(expected.values()) if not is_compatible(i, old)]
    newly_required = [
        name
        for name, new in actual.items()
        if name not in expected and new.default is Parameter.empty and new.kind not in VARIADIC
    ]
    return changed + newly_required


@pytest.mark.parametrize(
    ("signature_text", "function", "expected"),
    [
        ("(a, b=1)", lambda a, b=1, c=2: 0, []),
        ("(a, b=1)", lambda b=1, a=0: 0, ["a", "b"]),
        ("(a, b=1)", lambda a, b: 0, ["b"]),
        ("(a, b=1)", lambda a, b=2: 0, ["b"]),
        ("(a, b=1)", lambda a, c=1: 0, ["b"]),
        ("(a, b=1)", lambda a, *, b=1: 0, ["b"]),
        ("(a, b=1)", lambda a, /, b=1: 0, ["a"]),
        ("(a, b=1)", lambda a, b=1, *, c: 0, ["c"]),
        ("(a=...)", lambda a=len: 0, []),
        ("(a=...)", lambda a: 0, ["a"]),
        ("(*, a, b)", lambda b, a: 0, []),
        ("(a, **position)", lambda a: 0, ["position"]),
    ],
)
def test_signature_check_reports_incompatible_parameters(signature_text, function, expected):
    assert find_incompatible_parameters(function, signature_text) == expected


@pytest.mark.parametrize("release", [name for name in RECORDS if "reference" in RECORDS[name]])
def test_reference_names_accept_recorded_calls(release):
    compare_defaults = release not in LEGACY_RELEASES  # the default rules and goal have changed
    errors = []
    for module, headings in RECORDS[release]["reference"].items():
        import_module(module)
        for heading in headings:
            name, parenthesis, parameters = heading.partition("(")
            owner_name, _, attribute = name.rpartition(".")
            owner = resolve_name(f"{module}:{owner_name}")
            if not hasattr(owner, attribute):
                if attribute not in get_annotations(owner, format=Format.STRING):
                    errors.append(f"{module}.{name}: missing")
            elif parenthesis:
                function = getattr(owner, attribute)
                names = find_incompatible_parameters(function, f"({parameters}", compare_defaults)
                errors += [f"{module}.{heading}: incompatible parameter {name}" for name in names]
    assert errors == []


@parametrize_section("exports")
def test_modules_export_recorded_names(expected):
    for module, names in expected.items():
        assert set(names) <= set(import_module(module).__all__), module


@parametrize_section("dataclass_fields")
def test_dataclasses_keep_field_order(expected):
    for name, field_names in expected.items():
        actual = [field.name for field in dataclasses.fields(resolve_name(name))]
        assert [field for field in actual if field in field_names] == field_names, name


@parametrize_section("tuple_fields")
def test_named_tuples_keep_exact_fields(expected):
    """An added field would break unpacking."""
    assert {name: list(resolve_name(name)._fields) for name in expected} == expected


@parametrize_section("flags")
def test_commands_keep_options(expected, hotdice):
    for command, options in expected.items():
        help_words = hotdice.run_text(f"{command} --help").replace(",", " ").split()
        assert set(options) <= set(help_words), command


@parametrize_section("run_commands")
def test_run_script_keeps_commands(expected):
    command = [sys.executable, "-m", "pipeline", "--help"]
    help_text = subprocess.check_output(command, cwd=PROJECT_ROOT, text=True)
    assert set(expected) <= set(re.findall(r"(?m)^(?:\./run| ) (\w+)", help_text))


@parametrize_section("environment_variables")
def test_environment_variables_appear_as_string_literals(expected):
    paths = [*PROJECT_ROOT.glob("src/**/*.py"), *PROJECT_ROOT.glob("pipeline/**/*.py")]
    paths += PROJECT_ROOT.glob("tests/**/browser.py")
    literals = {
        node.value
        for path in paths
        if "HOTDICE_" in (source := path.read_text("utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant)
    }
    assert set(expected) - literals == set()


@parametrize_section("notebooks")
def test_notebooks_exist(expected):
    assert set(expected) <= {path.stem for path in PROJECT_ROOT.glob("notebooks/*.ipynb")}


@parametrize_section("figures")
@pytest.mark.parametrize("pattern", ["{}.pdf", "{}.png", "{}.svg", "{}.csv", "slides/{}.pdf"])
def test_figures_exist(expected, pattern):
    paths = [PROJECT_ROOT / "figures" / pattern.format(name) for name in expected]
    assert [path for path in paths if not path.exists()] == []


@parametrize_section("figure_columns")
def test_figure_data_keeps_columns(expected):
    for name, columns in expected.items():
        lines = (PROJECT_ROOT / "figures" / f"{name}.csv").read_text("utf-8").splitlines()
        assert set(columns) <= set(next(csv.reader(lines))), name


@parametrize_section("result_keys")
@pytest.mark.parametrize("section", ["values", "claims", "tables"])
def test_notebook_results_keep_keys(expected, section):
    paths = PROJECT_ROOT.glob("paper/generated/*.json")
    actual = {key for path in paths for key in json.loads(path.read_text("utf-8"))[section]}
    assert set(expected[section]) - actual == set()
