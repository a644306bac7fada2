"""Link rewriting and checking. Sources link to paths of the checkout, which map to site URLs."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from compendium import results
from compendium.project import REFERENCES, ROOT
from compendium.results import Record
from hotdice._common import files


class _Target(NamedTuple):
    path: Path
    anchor: str


def get_result_url(kind: str, key: str, record: Record) -> str:
    """Return the URL, relative to the site root, of the cell that records the result `key`.

    `kind` is "value", "table", "figure" or "claim".
    """
    return f"notebooks/{record['notebook']}.html#{results.anchor(kind, key)}"


def format_result_link(text: str, kind: str, key: str, notebook: str) -> str:
    """Return a Markdown link from a top-level page to the result `key` in `notebook`."""
    return f"[{text}](notebooks/{notebook}.ipynb#{results.anchor(kind, key)})"


def rewrite_links(soup: BeautifulSoup, page_path: Path, site_directory: Path) -> None:
    """Point the relative links of `soup` at the site's files, and add its heading anchors."""
    _add_github_anchors(soup)
    for link in soup.select("article a[href]:not([download])"):
        target = _resolve_url(str(link["href"]), page_path)
        if target and target.path != page_path and target.path.is_relative_to(site_directory):
            checkout_path = target.path.relative_to(site_directory)
            path, anchor = _map_to_site(checkout_path, target.anchor, site_directory)
            url = Path(os.path.relpath(path, page_path.parent)).as_posix()
            link["href"] = f"{url}#{anchor}" if anchor else url


def find_broken_links(soups: Mapping[Path, BeautifulSoup], site_directory: Path) -> Iterator[str]:
    """Yield "page: URL" for each internal link in `soups` to a missing file or anchor."""
    ids_by_page = {path: _collect_ids(soup) for path, soup in soups.items()}

    def is_valid(target: _Target) -> bool:
        if not (target.path.is_relative_to(site_directory) and target.path.is_file()):
            return False
        ids = ids_by_page.get(target.path)  # None for a download, whose anchors are not checked
        return not target.anchor or ids is None or target.anchor in ids

    for page_path, soup in soups.items():
        for url in dict.fromkeys(str(link["href"]) for link in soup.find_all("a", href=True)):
            target = _resolve_url(url, page_path)
            if target and not is_valid(target):
                yield f"{page_path.relative_to(site_directory).as_posix()}: {url}"


def _collect_ids(soup: BeautifulSoup) -> set[str]:
    return {str(tag["id"]) for tag in soup.find_all(id=True)}


def _resolve_url(url: str, page_path: Path) -> _Target | None:
    """Resolve `url` against `page_path`. Return None if it is external."""
    parts = urlsplit(url)
    if parts.scheme or parts.netloc:
        return None
    path = page_path.parent / unquote(parts.path) if parts.path else page_path
    return _Target(Path(os.path.normpath(path)), unquote(parts.fragment))


def _map_to_site(relative_path: Path, anchor: str, site_directory: Path) -> _Target:
    """Return the site's counterpart of the checkout's `relative_path`, copying it if necessary."""
    source_path, site_path = ROOT / relative_path, site_directory / relative_path
    if source_path == REFERENCES:
        return _Target(site_directory / "sources.html", anchor and results.anchor("source", anchor))
    if source_path == ROOT / "LICENSE":
        return _Target(site_directory / "LICENSE.txt", anchor)
    if site_path.suffix in (".md", ".ipynb") and site_path.with_suffix(".html").exists():
        return _Target(site_path.with_suffix(".html"), anchor)
    if source_path.is_dir():
        section = "example-files" if relative_path.name == "examples" else "the-source"
        return _Target(site_directory / "downloads.html", section)
    if source_path.is_file() and not site_path.exists():
        files.write_atomically(site_path, source_path.read_bytes())
    return _Target(site_path, anchor)


def _add_github_anchors(soup: BeautifulSoup) -> None:
    """Add the anchor that GitHub generates for each heading, if Sphinx generated another."""
    existing_ids = _collect_ids(soup)
    slug_counts = Counter[str]()
    for heading in soup.select("article :is(h1, h2, h3, h4, h5, h6)"):
        slug = re.sub(r"[^\w\- ]", "", heading.get_text().lower()).replace(" ", "-")
        anchor = f"{slug}-{slug_counts[slug]}" if slug_counts[slug] else slug
        slug_counts[slug] += 1
        if anchor not in existing_ids:
            heading.insert(0, soup.new_tag("span", id=anchor))
