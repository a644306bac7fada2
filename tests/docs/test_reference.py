"""The API reference matches the docstrings, its examples run, and it has the glossary's names."""

import doctest
import re

import pytest

from compendium.project import ROOT
from pipeline.build import reference

MODULE_NAMES = [module.__name__ for module in reference.import_public_modules()]
GLOSSARY = ROOT / "docs" / "glossary.md"


@pytest.fixture(scope="module")
def pages():
    return reference.render_pages()


@pytest.mark.parametrize("path", reference.PAGES, ids=lambda path: path.name)
def test_committed_page_matches_docstrings(pages, path):
    assert path.read_text("utf-8") == pages[path], "./run regenerates it"


def test_pages_separate_main_api_from_advanced_modules(pages):
    main_modules, advanced_modules = (
        re.findall(r"(?m)^## `(.*)`$", pages[path]) for path in reference.PAGES
    )
    assert main_modules == ["hotdice"]
    assert set(MODULE_NAMES) - set(advanced_modules) == {"hotdice"}


def test_pages_open_with_links_to_each_other_and_glossary(pages):
    for path, other_path in zip(reference.PAGES, reversed(reference.PAGES)):
        first_paragraph = pages[path].split("\n\n")[1]
        assert re.findall(r"\]\((.*?)\)", first_paragraph) == [other_path.name, GLOSSARY.name]


@pytest.mark.slow
@pytest.mark.parametrize("module_name", MODULE_NAMES)
def test_examples_match_actual_output(pages, module_name, hotdice):
    text = "".join(pages.values())
    section = text.partition(f"\n## `{module_name}`\n")[2].partition("\n## ")[0]
    assert "```pycon" in section
    for entry in section.split("\n### "):  # the examples under one heading share a namespace
        exec(f"from {module_name} import *", namespace := {})
        examples = "\n".join(re.findall(r"```pycon\n(.*?)```", entry, re.DOTALL))
        test = doctest.DocTestParser().get_doctest(examples, namespace, module_name, None, 0)
        assert doctest.DocTestRunner().run(test).failed == 0


def extract_code_identifiers(markdown):
    """Return the identifiers in the code blocks and code spans of `markdown`."""
    code = " ".join(re.findall(r"(?s)```.*?```|`.*?`", markdown))
    return set(re.findall(r"[A-Za-z_]\w*", code))


def test_glossary_names_occur_in_reference_or_manual(pages):
    tables = re.findall(
        r"(?m)^\|.*\| Documented names \|\n((?:\|.*\n)+)", GLOSSARY.read_text("utf-8")
    )
    last_cells = [row.split("|")[-2] for table in tables for row in table.splitlines()]
    glossary_names = extract_code_identifiers("\n".join(last_cells))
    assert len(glossary_names) > 50
    manual = {path: path.read_text("utf-8") for path in GLOSSARY.parent.glob("*.md")} | pages
    del manual[GLOSSARY]
    assert glossary_names.difference(*map(extract_code_identifiers, manual.values())) == set()
