"""Link rewriting, link checking, and the site's public URL."""

import re

import pytest
from support.html_parsing import parse_article

from compendium.project import ROOT, BuildError
from pipeline.paper import citation
from pipeline.site import links


def test_rewrite_links_maps_checkout_paths_and_leaves_broken_links_detectable(tmp_path):
    expected_urls = {
        "../README.md#1-the-games": "../README.html#1-the-games",
        "../paper/references.bib#khoury2009": "../sources.html#source-khoury2009",
        "../pyproject.toml": "../pyproject.toml",
        "../src/hotdice": "../downloads.html#the-source",
        "https://example.org/a.md": "https://example.org/a.md",
        "../README.md#none": "../README.html#none",
        "none.md": "none.md",
    }
    page_path = tmp_path / "docs" / "page.html"
    soups = {
        page_path: parse_article("".join(f'<a href="{url}"></a>' for url in expected_urls)),
        tmp_path / "README.html": parse_article("<h2>1. The games</h2>"),
        tmp_path / "sources.html": parse_article('<a id="source-khoury2009"></a>'),
        tmp_path / "downloads.html": parse_article("<h2>The source</h2>"),
    }
    page_path.parent.mkdir()
    for path in soups:
        path.touch()
    for path, soup in soups.items():
        links.rewrite_links(soup, path, tmp_path)
    assert [link["href"] for link in soups[page_path].select("a")] == list(expected_urls.values())
    assert list(links.find_broken_links(soups, tmp_path)) == [
        "docs/page.html: ../README.html#none",
        "docs/page.html: none.md",
    ]


@pytest.mark.slow
def test_site_has_no_broken_links(built_site):
    assert built_site.broken_links == []


def test_readme_links_resolve_on_github():
    """GitHub supports anchors only in Markdown files."""
    urls = re.findall(r"\]\((?!https?:)(.*?)\)", (ROOT / "README.md").read_text("utf-8"))
    assert len(urls) > 20
    for path, _, anchor in (url.partition("#") for url in urls):
        assert (ROOT / path).exists() and (not anchor or not path or path.endswith(".md")), path


@pytest.mark.parametrize(
    "url", ["example.org", "https://", "https://example.org/a b", "http://a/}"]
)
def test_get_site_url_rejects_invalid_url(monkeypatch, url):
    monkeypatch.setenv(citation.SITE_URL_VARIABLE, url)
    with pytest.raises(BuildError, match=citation.SITE_URL_VARIABLE):
        citation.get_site_url()
