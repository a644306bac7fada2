"""The Sources page: each reference, with links to the notebooks that check its claims."""

from compendium import claims, ledger, references, results
from pipeline.site import links


def render_page() -> list[str]:
    """Return the page's Markdown blocks."""
    claim_records = results.collect_records("claims")
    article_keys: set[str] = set()
    # citation key -> notebook number -> link to the first claim that the notebook checks
    claim_links: dict[str, dict[str, str]] = {}
    for claim_key, entry in claims.load_entries().items():
        claim = entry.claims[0]
        if claim.file in ledger.ARTICLES:
            article_keys.add(claim.cite)
        if claim_key in claim_records:
            notebook = claim_records[claim_key]["notebook"]
            number = notebook[:2]
            link = links.format_result_link(number, "claim", claim_key, notebook)
            claim_links.setdefault(claim.cite, {}).setdefault(number, link)

    items = {
        key: _format_reference(key, claim_links.get(key, {}))
        for key in references.load_references()
    }
    return [
        "# Sources",
        "The work that we check or build on. Where we did not read a source in full, its entry "
        'says so. <a href="downloads/references.bib" download>Download them as BibTeX</a>.',
        "## The three articles",
        "\n".join(item for key, item in items.items() if key in article_keys),
        "## Other work",
        "\n".join(item for key, item in items.items() if key not in article_keys),
    ]


def _format_reference(citation_key: str, links_by_notebook: dict[str, str]) -> str:
    item = f"- {results.mark('source', citation_key)}{references.find(citation_key).text}"
    if not links_by_notebook:
        return item
    noun = "notebooks" if len(links_by_notebook) > 1 else "notebook"
    sorted_links = [link for _, link in sorted(links_by_notebook.items())]
    return f"{item} Checked in {noun} {', '.join(sorted_links)}."
