"""The imports and the code hash of one module."""

import inspect
from pkgutil import resolve_name

import pytest

from hotdice._cache.source_hashes import MESSAGE_PARAMETERS, summarize_source


def hash_code(source):
    return summarize_source(source.encode(), "hotdice.farkle").code_hash


@pytest.mark.parametrize("function_name", MESSAGE_PARAMETERS)
def test_message_parameters_match_function_signatures(function_name):
    index, name = MESSAGE_PARAMETERS[function_name]
    parameter = list(inspect.signature(resolve_name(function_name)).parameters.values())[index]
    assert (parameter.name, parameter.annotation) == (name, str)


@pytest.mark.parametrize(
    "template",
    [
        '"""{text}"""\nx = {number}  # {text}',
        'def f():\n    """{text}"""\n    return {number}',
        'if x > {number}:\n    raise ValueError("{text}")',
        'from hotdice._common import progress\nprogress.report_progress("{text}")({number})',
        'from .._common.progress import report_progress\nreport_progress("{text}")({number})',
        'from hotdice._common.validation import declare_rule\ndeclare_rule({number}, "{text}")',
        'lazy import hotdice._common.validation as v\nv.declare_rule({number}, help="{text}")',
    ],
)
def test_code_hash_depends_on_code_but_not_on_messages(template):
    original = hash_code(template.format(text="old", number=1))
    assert hash_code(template.format(text="new", number=1)) == original
    assert hash_code(template.format(text="old", number=2)) != original


def test_code_hash_includes_arguments_of_unrelated_function_with_same_name():
    template = 'from other import declare_rule\ndeclare_rule(1, "{}")'
    assert hash_code(template.format("old")) != hash_code(template.format("new"))


def test_summary_lists_eager_lazy_relative_and_local_imports():
    source = b"import a.b as c\nlazy import d\nlazy from . import e\ndef f():\n    from g import h"
    assert summarize_source(source, "package").imports == ["a.b", "d", "g.h", "package.e"]
