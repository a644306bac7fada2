"""The built site's key index, gallery, web paper and downloadable files."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections import Counter

import pytest
from pypdfium2 import PdfDocument
from support.html_parsing import read_html
from support.pdf_links import extract_link_urls

from compendium import results
from compendium.project import ROOT, list_notebooks
from pipeline.checkout import get_version
from pipeline.paper import citation, keys, typesetting
from pipeline.site import web_paper

pytestmark = pytest.mark.slow


def test_results_have_unique_anchors_linked_from_key_index(site_directory):
    indexed_urls = {
        link["href"] for link in read_html(site_directory / "keys.html").select("article a")
    }
    for name in list_notebooks():
        ids = [
            tag["id"]
            for tag in read_html(site_directory / "notebooks" / f"{name}.html").select("[id]")
        ]
        for section, records in results.load_results(name).items():
            for anchor in (results.anchor(section[:-1], key) for key in records):
                assert ids.count(anchor) == 1, f"{name}: {anchor}"
                assert (
                    section in ("claims", "values")
                    or f"notebooks/{name}.html#{anchor}" in indexed_urls
                )


def test_key_index_starts_with_headlines_and_lists_only_described_values(site_directory):
    rows = read_html(site_directory / "keys.html").select("tbody tr")
    indexed_keys = [row.code.text for row in rows]
    headline_keys = [key for group in keys.read_headlines().values() for key in group]
    records = results.collect_records("values")
    assert indexed_keys[: len(headline_keys)] == headline_keys and len(set(indexed_keys)) == len(
        indexed_keys
    )
    assert all(records[key]["what"] and not results.is_exercise_key(key) for key in indexed_keys)


def test_data_downloads_match_records_and_documented_example(site_directory, tmp_path):
    values = json.loads((site_directory / "downloads/values.json").read_bytes())
    assert values.keys() == results.collect_records("values").keys()
    assert all([*record] == ["text", "kind", "what", "notebook"] for record in values.values())
    expected_kinds = {"odds.farkle-6": "exact", "odds.percent-6": "rounded"}
    expected_kinds |= {
        "odds.khoury-summary-6": "published",
        "verhoeff.minimum.printed": "published",
    }
    assert {key: values[key]["kind"] for key in expected_kinds} == expected_kinds
    for name, table in results.collect_records("tables").items():
        with open(site_directory / f"downloads/tables/{name}.csv", encoding="utf-8-sig") as file:
            assert [len(row) for row in csv.reader(file)][1:] == [*map(len, table["rows"])]

    script = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/citing.md").read_text("utf-8"))[1]
    shutil.copy(site_directory / "downloads/values.json", tmp_path)
    (tmp_path / "draft.md").write_text("It is {{odds.farkle-6}}.")
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "final.md").read_text() == "It is 5/216."


@pytest.mark.parametrize("page", web_paper.PDF_PATHS_BY_PAGE)
def test_web_paper_links_to_same_results_as_pdf(site_directory, page):
    """The expected results come from the PDF's links, independently of the LaTeX parser."""
    if not typesetting.has_tex():
        pytest.skip("TeX is missing")
    site_url = "https://example.org/"
    links = extract_link_urls(typesetting.render_pdf(site_url, web_paper.PDF_PATHS_BY_PAGE[page]))
    pdf_url_counts = Counter(
        link.removeprefix(site_url) for link in links if f"{site_url}notebooks" in link
    )
    article = read_html(site_directory / f"{page}.html").article
    for card in article.select(".card"):
        card.extract()
    page_url_counts = Counter(re.findall(r"notebooks/[\w-]+\.html(?:#[\w-]+)?", str(article)))
    assert len(pdf_url_counts) > 100 and pdf_url_counts.keys() == page_url_counts.keys()

    cards = {card["id"] for card in read_html(site_directory / f"{page}.html").select(".card")}
    values = {
        results.anchor("value", key): record
        for key, record in results.collect_records("values").items()
    }
    notebooks = {
        name: read_html(site_directory / name)
        for name in {link.partition("#")[0] for link in pdf_url_counts}
    }
    for name, _, anchor in (link.partition("#") for link in pdf_url_counts if "#value-" in link):
        assert f"about-{anchor}" in cards
        text = values[anchor]["text"]
        assert "$" in text or notebooks[name].find(id=anchor).mark.text == text


def test_web_paper_has_citation_meta_tags(site_directory):
    tags = {
        tag.get("name"): tag.get("content")
        for tag in read_html(site_directory / "paper.html").select("meta")
    }
    metadata = citation.load_project_metadata()
    assert (tags["citation_author"], tags["citation_publication_date"]) == (
        metadata.author,
        metadata.year,
    )
    assert (
        tags["citation_title"] in metadata.title
        and (site_directory / tags["citation_pdf_url"]).exists()
    )


@pytest.mark.skipif(not typesetting.has_tex(), reason="TeX is missing")
def test_arxiv_archive_compiles_without_bibtex(site_directory, tmp_path):
    zipfile.ZipFile(site_directory / "downloads/hotdice-arxiv.zip").extractall(tmp_path)
    (main_path,) = (
        path for path in tmp_path.rglob("*.tex") if "\\documentclass" in path.read_text()
    )
    for _ in range(3):
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", main_path.name]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"undefined" not in log
    assert (
        len(PdfDocument(main_path.with_suffix(".pdf"))) == len(PdfDocument(typesetting.PDF)) <= 18
    )


def test_gallery_has_downloads_and_citation_for_every_figure(site_directory):
    gallery = read_html(site_directory / "gallery.html")
    for name, record in results.collect_records("figures").items():
        assert gallery.select_one(f".thumbnails a[href='#{name}'] img")["alt"] == record["alt"]
        section = gallery.find(id=name)
        section = section if section.name == "section" else section.parent
        assert [link.text for link in section.select("a[download]")] == [
            "PDF",
            "SVG",
            "PNG",
            "CSV",
            "for slides",
        ]
        assert section.select(f"a[href$='{record['notebook']}.html#figure-{name}']")
        assert section.pre.text == citation.load_project_metadata().format_result_entry(
            "figure", name, record
        )
        notebook_page = read_html(site_directory / "notebooks" / f"{record['notebook']}.html")
        assert notebook_page.select_one(f"img[src$='/{name}.png']")["alt"] == record["alt"]


def test_download_links_point_to_complete_files(site_directory):
    for name in list_notebooks():
        box = read_html(site_directory / "notebooks" / f"{name}.html").select_one(".download-box")
        notebook_path, _, wheel = (
            site_directory / "notebooks" / link["href"] for link in box.select("a[download]")
        )
        assert wheel.name in box.pre.text and f"jupyter lab {notebook_path.name}" in box.pre.text
    links = read_html(site_directory / "downloads.html").select("a[download]")
    downloads = {link.text: (site_directory / link["href"]).read_bytes() for link in links}
    examples = zipfile.ZipFile(io.BytesIO(downloads["hotdice-examples.zip"])).namelist()
    assert {path.name for path in (ROOT / "docs/examples").glob("*.*")} == set(examples)
    assert "hotdice/__init__.py" in zipfile.ZipFile(io.BytesIO(downloads[wheel.name])).namelist()
    assert "hotdice.sty" in zipfile.ZipFile(io.BytesIO(downloads["hotdice-latex.zip"])).namelist()
    with tarfile.open(fileobj=io.BytesIO(downloads[f"hotdice-{get_version()}.tar.gz"])) as source:
        assert source.getmember(f"hotdice-{get_version()}/run").mode & 0o100
    assert (site_directory / "LICENSE.txt").read_bytes() == (ROOT / "LICENSE").read_bytes()
