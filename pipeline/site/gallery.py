"""The gallery page: every figure, with its download links and its BibTeX entry."""

from compendium import results
from compendium.results import Record
from pipeline.paper.citation import ProjectMetadata
from pipeline.site import figures, links, notebooks

_INTRODUCTION = (
    "Choose a figure for its caption, its files, its data and its BibTeX entry. The names are "
    "stable, and the [MIT licence](LICENSE) lets you reuse them. See "
    "[how to cite](docs/citing.md)."
)


def render_page(metadata: ProjectMetadata) -> list[str]:
    """Return the page's Markdown blocks: thumbnails by game, then one section for each figure."""
    thumbnails, sections = [], []
    for game, records in _group_figures_by_game().items():
        thumbnails += [f"## {game}", '<div class="thumbnails">']
        for name, record in records.items():
            title = record.get("title") or name
            thumbnail = figures.render_image(name, record, "thumbnails")
            thumbnails.append(f"[{thumbnail}{title}](#{name})")
            sections += _render_section(name, title, record, metadata)
        thumbnails.append("</div>")
    return ["# Gallery of figures", _INTRODUCTION, *thumbnails, "## Each figure in full", *sections]


def _group_figures_by_game() -> dict[str, dict[str, Record]]:
    """Return the figure records of each game that has any, by figure name."""
    records_by_game = {
        game: results.collect_records("figures", names)
        for game, names in notebooks.group_by_game().items()
        if names
    }
    return {game: records for game, records in records_by_game.items() if records}


def _render_section(name: str, title: str, record: Record, metadata: ProjectMetadata) -> list[str]:
    notebook = record["notebook"]
    link_text = f"See it derived in notebook {notebook[:2]}"
    return [
        f"({name})=\n### {title}",
        figures.render_image(name, record, "figures"),
        record["caption"],
        f"Download {figures.render_download_links(name, 'figures')}. "
        f"{links.format_result_link(link_text, 'figure', name, notebook)}. "
        f"In LaTeX it is `\\hotdicefigure{{{name}}}`.",
        f"```bibtex\n{metadata.format_result_entry('figure', name, record)}```",
    ]
