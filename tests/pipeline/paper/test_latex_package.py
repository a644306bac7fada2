"""The LaTeX package and the BibTeX entries, in a bare `article` outside the checkout."""

import csv
import io
import re
import shutil
import zipfile
from dataclasses import replace

import pytest
from support.pdf_links import extract_link_urls
from support.pdf_text import extract_text

from compendium import results
from compendium.project import REFERENCES, ROOT, BuildError
from pipeline.checkout import get_version
from pipeline.paper import citation, keys, latex_package, macros, typesetting

SITE_URL = "https://example.org/~dice/hot_dice/"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not typesetting.has_tex(), reason="TeX is missing"),
]


def unpack_package(directory, site_url=""):
    archive = latex_package.build_archive(
        replace(citation.load_project_metadata(), site_url=site_url)
    )
    zipfile.ZipFile(io.BytesIO(archive)).extractall(directory)


def compile_article(directory, body, preamble=r"\usepackage{hotdice}", bibliography="hotdice"):
    (directory / "user.tex").write_text(
        rf"\documentclass{{article}}{preamble}\begin{{document}}{body}"
        rf"\bibliographystyle{{plain}}\bibliography{{{bibliography}}}\end{{document}}"
    )
    return typesetting.compile_document(directory, "user")


def test_index_typesets_every_key_with_link_to_its_anchor(tmp_path, monkeypatch):
    monkeypatch.setenv(citation.SITE_URL_VARIABLE, SITE_URL.rstrip("/"))
    unpack_package(tmp_path, citation.get_site_url())
    pdf = typesetting.compile_document(tmp_path, "hotdice-keys")  # an overfull box raises
    assert "Warning" not in (tmp_path / "hotdice-keys.log").read_text("latin-1")
    records = {
        (kind, key): record
        for kind in keys.KINDS
        for key, record in results.collect_records(f"{kind}s").items()
    }
    assert set(extract_link_urls(pdf)) == {SITE_URL} | {
        f"{SITE_URL}notebooks/{record['notebook']}.html#{results.anchor(*name)}"
        for name, record in records.items()
    }
    entries = (tmp_path / "hotdice.bib").read_text("utf-8")
    assert f"url = {{{SITE_URL}notebooks/01-farkle-odds.html#figure-farkle-risk}}" in entries
    with open(tmp_path / "hotdice-keys.csv", encoding="utf-8") as index:
        index_rows = {(row["kind"], row["name"]): row for row in csv.DictReader(index)}
    assert index_rows.keys() == records.keys()
    assert index_rows["value", "odds.farkle-6"]["text"] == "5/216"
    assert "scores nothing" in index_rows["value", "odds.farkle-6"]["about"]


def test_index_has_no_external_link_without_site_url(tmp_path):
    unpack_package(tmp_path)
    assert extract_link_urls(typesetting.compile_document(tmp_path, "hotdice-keys")) == []


def test_manual_example_shows_value_and_citation(tmp_path):
    docs = (ROOT / "docs/citing.md").read_text("utf-8")
    unpack_package(tmp_path, SITE_URL)
    (tmp_path / "user.tex").write_text(re.search(r"(?s)```latex\n(.*?)```", docs)[1])
    text, metadata = (
        extract_text(typesetting.compile_document(tmp_path, "user")),
        citation.load_project_metadata(),
    )
    assert "chance 5/216 [1]. See Table 1 and Figure 1." in text
    assert (
        f"{metadata.author}. *{metadata.title}*. Version {get_version()}, {metadata.year}." in docs
    )


def test_bibtex_entries_need_no_package_and_give_title_year_and_version(tmp_path):
    unpack_package(tmp_path, SITE_URL)
    shutil.copy(REFERENCES, tmp_path)
    compile_article(tmp_path, r"\raggedright\nocite{*}", "", "hotdice,references")
    text = extract_text(compile_article(tmp_path, r"\raggedright\cite{hotdice-farkle-risk}", ""))
    metadata = citation.load_project_metadata()
    assert f"{metadata.title}, version {metadata.full_version}, {metadata.year}." in text
    assert (
        metadata.full_version.startswith(get_version())
        and metadata.commit in metadata.format_project_entry()
    )


def test_bibtex_entries_can_all_be_cited_with_plainnat(tmp_path):
    unpack_package(tmp_path)
    (tmp_path / "all.tex").write_text(
        r"\documentclass{article}\usepackage{natbib}\begin{document}\raggedright\nocite{*}"
        r"\citep{hotdice-farkle-risk}\bibliographystyle{plainnat}\bibliography{hotdice}\end{document}"
    )
    assert extract_text(typesetting.compile_document(tmp_path, "all")).count("in notebook") > 27


def test_long_table_with_special_characters_typesets(tmp_path, monkeypatch):
    rows = [[f"[{n}] a|b", "1234567890" * 9 + "/7", "word " * 20, '`"--x"`'] for n in range(60)]
    table = {"header": list("abcd"), "rows": rows, "title": "100% & [more]", "caption": "~_#"}
    tables = {"long": table | {"notebook": "01-farkle-odds"}}
    collect_records = results.collect_records

    def collect_mock_records(section, *args):
        return tables if section == "tables" else collect_records(section, *args)

    monkeypatch.setattr(results, "collect_records", collect_mock_records)
    unpack_package(tmp_path)
    body = r"\section{\hotdicevalue{odds.farkle-6}}\hotdicetable{long}\cite{hotdice}"
    text = extract_text(compile_article(tmp_path, body, r"\usepackage{hotdice,hyperref}"))
    assert "[59] a|b" in text and '"--x"' in text and "Table 1: 100% & [more]" in text
    assert macros.convert_to_tex('Say "no"') == "Say ``no''"


@pytest.mark.parametrize(
    "body, expected_message",
    [
        (r"\hotdicevalue{no.such}\cite{hotdice}", "no.such"),
        (r"\hotdicetable{no-such}\cite{hotdice}", "no-such"),
        (r"\ref{none}\cite{hotdice}", "undefined"),
        (r"\rule{20cm}{1pt}\cite{hotdice}", "Overfull"),
        (r"\cite{yearless}", "Warning--empty year"),
    ],
)
def test_compile_document_rejects_unknown_key_overfull_box_and_warning(
    tmp_path, body, expected_message
):
    unpack_package(tmp_path)
    (tmp_path / "bad.bib").write_text("@article{yearless, author={A}, title={B}, journal={C}}")
    with pytest.raises(BuildError, match=expected_message):
        compile_article(tmp_path, body, bibliography="hotdice,bad")


def test_paper_links_to_site_url():
    result_links = [
        link for link in extract_link_urls(typesetting.render_pdf(SITE_URL)) if "notebooks/" in link
    ]
    assert len(result_links) > 50
    assert all(link.startswith(f"{SITE_URL}notebooks/") for link in result_links)
