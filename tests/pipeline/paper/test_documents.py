"""The form of the paper and its supplement, and the figures that are drawn for them."""

import re

import pypdfium2
import pytest
from support.pdf_text import extract_page_texts

from compendium import figures, results
from compendium.project import PAPER, PAPER_FIGURES, BuildError
from pipeline.paper import typesetting

SOURCE = "\n".join(path.read_text("utf-8") for path in PAPER.glob("sections/*.tex"))


def test_abstract_has_at_most_200_words_and_five_numbers():
    abstract = re.search(
        r"(?s)Abstract(.*?)1 Introduction", extract_page_texts(typesetting.PDF)[0]
    )[1]
    assert 100 < len(abstract.split()) <= 200
    assert 0 < len(re.findall(r"\d[\d,.]*", abstract)) <= 5


def test_paper_has_at_most_18_pages_and_long_fractions_are_in_supplement():
    pages = extract_page_texts(typesetting.PDF)
    assert 15 <= len(pages) <= 18
    digits = results.collect_records("values")["exact.free-joker.numerator"]["text"][:10]
    assert digits not in "".join(pages) and digits in "".join(
        extract_page_texts(typesetting.SUPPLEMENT)
    )


def test_paper_has_paragraph_for_each_erratum_except_khourys_five_misprints():
    values = results.collect_records("values")
    total_count, khoury_count = (
        int(values[f"ledger.{source}.mistakes"]["text"]) for source in ("articles", "khoury")
    )
    assert len(re.findall(r"(?m)^\\mistake\{", SOURCE)) == total_count - khoury_count
    assert khoury_count == 5


def test_numbered_statements_have_basis_and_theorems_have_proof():
    statements = re.findall(r"(?s)\\begin\{(theorem|computed)\}(.*?)\\end\{\1\}\s*(\S*)", SOURCE)
    assert statements
    for kind, body, next_token in statements:
        assert r"\basis{" in body
        is_proved_elsewhere = re.search(
            r"proof, in the supplement|proof by a long computation", body
        )
        assert kind == "computed" or next_token == r"\begin{proof}" or is_proved_elsewhere


def test_paper_figures_have_text_width_and_no_footer():
    figure_names = set(re.findall(r"\\printed(?:\[.*?\])?\{figure\}\{([a-z-]+)\}", SOURCE))
    assert figure_names and figure_names == {path.stem for path in PAPER_FIGURES.glob("*.pdf")}
    text_width_inches = float(
        re.search(r"textwidth=([\d.]+)in", (PAPER / "preamble.tex").read_text())[1]
    )
    for path in PAPER_FIGURES.glob("*.pdf"):
        assert pypdfium2.PdfDocument(path)[0].get_width() == pytest.approx(72 * text_width_inches)
        assert "hotdice" not in extract_page_texts(path)[0]


def render_line_figure(label):
    """Return two PDFs of a figure with a legend: the download, and the paper's version."""
    figure, ax = figures.axes()
    ax.plot([-1, 1], label=label)
    ax.legend()
    return figures.render_files(figure, "A footer", {})["pdf"], figures.render_paper_pdf(figure, 2)


@pytest.mark.slow
def test_paper_version_of_figure_has_paper_font_and_no_footer():
    download_pdf, paper_pdf = render_line_figure("A line")
    assert b"DejaVu" in download_pdf and "A footer" in extract_page_texts(download_pdf)[0]
    assert b"Cmr10" in paper_pdf and b"DejaVu" not in paper_pdf
    assert (
        "A line" in extract_page_texts(paper_pdf)[0]
        and "A footer" not in extract_page_texts(paper_pdf)[0]
    )
    assert render_line_figure("A line")[1] == paper_pdf


@pytest.mark.slow
def test_paper_version_of_figure_rejects_unsupported_character():
    with pytest.raises(BuildError, match="x < 3"):
        render_line_figure("x < 3")
