"""The annotations of published claims, the ledger's counts, and a notebook's output for checks."""

import re

import pytest

from compendium import claims, ledger, notebook, references, results
from compendium.notebook import Notebook
from compendium.project import NOTEBOOKS, BuildError
from pipeline.checks import audit

SAMPLE = """
source = "Khoury"
cite = "khoury2009"
where = "Somewhere"
what = "A number"
verdict = "agrees"

[mistakes]
swap = "Two digits are swapped."

[right]
printed = "1"

[again]
printed = "1"
repeats = "sample.right"

[obvious]
printed = "2"
verdict = "definition"

[wrong]
rows = ["first", "second", "third"]
printed = "125 750 7"
verdict = "erratum"
mistake = "swap"
cells.third = { mistake = "", cause = "Something else." }

[matrix]
rows = ["Aces", "Twos"]
columns = ["1", "2"]
printed = "1.5 0.1 . 4.0"
dot = "0.05"
key = "A dot is a small correlation."
matrix = { above = "covariance", diagonal = "variance", below = "correlation" }
"""


@pytest.fixture
def claims_writer(tmp_path, monkeypatch):
    """A function that replaces the published claims with the given TOML; initially `SAMPLE`."""

    def write_claims(text=SAMPLE):
        (tmp_path / "sample.toml").write_text(text)
        claims._load_file.cache_clear()

    monkeypatch.setattr(claims, "PUBLISHED", tmp_path)
    write_claims()
    yield write_claims
    claims._load_file.cache_clear()


@pytest.fixture
def outputs(monkeypatch):
    """The Markdown that the notebook has displayed."""
    markdown_outputs = []
    monkeypatch.setattr(
        notebook, "display", lambda data, **_: markdown_outputs.append(data["text/markdown"])
    )
    return markdown_outputs


def test_counts_deduplicate_repeats_and_exclude_definitions(claims_writer, monkeypatch):
    check_records = {
        key: {"notebook": "01", "cells": [{"computed": "", "kind": "exact"}] * len(entry.claims)}
        for key, entry in claims.load_entries().items()
        if key != "sample.obvious"
    }
    monkeypatch.setattr(results, "collect_records", lambda *_: check_records)
    counts = ledger.counts(lines := ledger.lines())
    assert [counts[key] for key in ("results", "repeats", "dots", "definitions")] == [7, 1, 1, 1]
    assert (counts["claims"], counts["results.agrees"], counts["agrees"]) == (10, 4, 6)
    assert [(mistake.description, len(mistake.lines)) for mistake in ledger.mistakes(lines)] == [
        ("Two digits are swapped.", 2),
        ("Something else.", 1),
    ]


def test_matrix_cell_title_names_quantity(claims_writer):
    assert [claim.title for claim in claims.entry("sample.matrix").claims] == [
        "Variance of Aces",
        "Covariance of Aces and Twos",
        "Correlation of Twos and Aces",
        "Variance of Twos",
    ]


def test_dangling_references_in_claims_are_reported(claims_writer):
    assert list(audit.find_invalid_claims()) == []
    claims_writer(SAMPLE.replace("sample.right", "sample.again").replace("khoury2009", "nobody"))
    errors = "\n".join(audit.find_invalid_claims())
    assert "repeats 'sample.again'" in errors and "cites 'nobody'" in errors
    claims_writer(SAMPLE.replace("swap =", "other ="))
    with pytest.raises(BuildError, match="describe the mistake 'swap'"):
        claims.load_entries()


def test_check_displays_anchor_legend_and_source(claims_writer, outputs):
    nb = Notebook("50-trial")
    nb.check("sample.right", 1)
    nb.check("sample.matrix", [1.5, 0.1, 0.04, 4.0])
    nb._finish_cell()
    text = "\n".join(outputs)
    for anchor in ("claim-sample-right", "claim-sample-matrix", "value-sample-right-printed"):
        assert f'<a id="{anchor}"></a>' in text
    assert "A dot is a small correlation." in text and "*Multinomial Coefficients" in text
    assert "[Khoury](https://notaboutapples.wordpress.com/" in text


def test_non_default_parameters_display_notice_and_skip_checks(claims_writer, outputs):
    with pytest.raises(BuildError, match="declared 'agrees'"):
        Notebook("50-trial", {"rules": "zilch"}, {"rules": "zilch"}).check("sample.right", 5)
    assert outputs == []
    nb = Notebook("50-trial", {"rules": "<b>.toml"}, {"rules": "zilch"})
    nb.check("sample.right", 5)
    (notice,) = outputs
    assert not nb.at_defaults and "the defaults: rules = zilch" in notice and "<b>" not in notice


def test_references_are_complete_and_contain_no_tex():
    busche, larsson = references.find("buscheneller2017"), references.find("larsson2012")
    assert busche.url == "https://doi.org/10.1007/978-3-319-71649-7_6"
    assert "Todd W. Neller" in busche.text and "2017" in busche.text and "Sjöberg" in larsson.text
    assert "/~wstomv/" in references.find("verhoeff").text
    texts = [reference.text for reference in references.load_references().values()]
    assert not any(set("\\{}") & set(text) for text in texts)


def test_ledger_row_of_each_claim_links_to_its_check():
    notebook_texts = {path.name: path.read_text("utf-8") for path in NOTEBOOKS.glob("*.ipynb")}
    anchors = {
        name: set(re.findall(r'<a id=\\"(.+?)\\"', text)) for name, text in notebook_texts.items()
    }
    ledger_name = f"{ledger.NOTEBOOK}.ipynb"
    links = re.findall(r"\]\(([\w.-]*)#([\w-]+)\)", notebook_texts[ledger_name])
    lines = ledger.lines()
    assert {results.anchor("row", line.claim.name) for line in lines} <= anchors[ledger_name]
    assert len(links) > len(lines)
    assert [link for link in set(links) if link[1] not in anchors[link[0] or ledger_name]] == []
