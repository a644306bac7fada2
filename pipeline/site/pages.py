"""The Markdown of the site's top-level pages, and the navigation menu."""

from fnmatch import fnmatch
from pathlib import Path

from compendium import ledger
from compendium.project import ROOT
from pipeline.build import readme
from pipeline.paper.citation import ProjectMetadata
from pipeline.site import (
    downloads_page,
    gallery,
    home,
    key_index,
    notebooks,
    sources_page,
    web_paper,
)
from pipeline.site.values import ValueCatalog

# A page of docs/ is listed at the first glob pattern that it matches; "*" matches any other page.
_DOC_PATTERNS_BY_HEADING = {
    "Take it away": ["install", "citing"],
    "Play": ["command-line", "page", "strategies", "cards", "rules", "logs", "api", "reference*"],
    "Methods": [
        "glossary",
        "architecture",
        "farkle",
        "yahtzee",
        "speed",
        "building",
        "maintaining",
        "*",
    ],
}


def render_pages(
    metadata: ProjectMetadata, site_directory: Path, catalog: ValueCatalog
) -> dict[str, str]:
    """Return each page's Markdown by name. `site_directory` must already contain the downloads."""
    blocks_by_page = {
        "index": [*home.render_page(catalog), *_render_toctrees()],
        **{
            name: web_paper.render_page(name, metadata, site_directory, catalog)
            for name in web_paper.PDF_PATHS_BY_PAGE
        },
        "README": [readme.render_readme()],
        "gallery": gallery.render_page(metadata),
        "keys": key_index.render_page(),
        "sources": sources_page.render_page(),
        "downloads": downloads_page.render_page(metadata, site_directory),
        "CHANGELOG": [(ROOT / "CHANGELOG.md").read_text("utf-8")],
    }
    return {name: "\n\n".join(blocks) + "\n" for name, blocks in blocks_by_page.items()}


def build_menu(doc_names: list[str]) -> dict[str, list[str]]:
    """Return the toctree entries of each heading. `doc_names` are the pages of docs/."""
    menu = {
        "Results": [
            "Paper <paper>",
            "Supplement <supplement>",
            f"notebooks/{ledger.NOTEBOOK}",
            "gallery",
            "keys",
            "sources",
        ]
    }
    for game, names in notebooks.group_by_game().items():
        menu[game] = [f"notebooks/{name}" for name in names if name != ledger.NOTEBOOK]
    menu["Take it away"] = ["downloads", "The repository <README>", "CHANGELOG"]
    unlisted_names = doc_names
    for heading, patterns in _DOC_PATTERNS_BY_HEADING.items():
        for pattern in patterns:
            matches = [name for name in unlisted_names if fnmatch(name, pattern)]
            menu.setdefault(heading, []).extend(f"docs/{name}" for name in matches)
            unlisted_names = [name for name in unlisted_names if name not in matches]
    return {heading: entries for heading, entries in menu.items() if entries}


def _render_toctrees() -> list[str]:
    """Return one hidden toctree directive for each heading of the menu."""
    docs_directory = ROOT / "docs"
    doc_names = sorted(
        path.relative_to(docs_directory).with_suffix("").as_posix()
        for path in docs_directory.rglob("*.md")
    )
    return [
        "\n".join(["```{toctree}", f":caption: {heading}", ":hidden:", "", *entries, "```"])
        for heading, entries in build_menu(doc_names).items()
    ]
