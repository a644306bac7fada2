"""The notebook pages, and the grouping of notebooks by game."""

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output

from compendium import ledger, results
from compendium.project import NOTEBOOKS, list_notebooks
from compendium.results import Record
from pipeline.paper.citation import ProjectMetadata
from pipeline.site import figures, standalone

GAMES = ("Farkle", "Yahtzee")
BOTH_GAMES = "Both games"
_TOGGLE_LABELS_BY_TAG = {"hide-input": "the code", "hide-cell": "the code and its output"}


def detect_game(source: str) -> str:
    """Return the game with at least two thirds of the mentions in `source`, or BOTH_GAMES."""
    mention_counts = {game: source.lower().count(game.lower()) for game in GAMES}
    total_count = sum(mention_counts.values())
    for game, count in mention_counts.items():
        if count and 3 * count >= 2 * total_count:
            return game
    return BOTH_GAMES


def group_by_game() -> dict[str, list[str]]:
    """Return each game's notebook names in reading order. The ledger is under BOTH_GAMES."""
    names_by_game: dict[str, list[str]] = {game: [] for game in (*GAMES, BOTH_GAMES)}
    for name in list_notebooks():
        source = (NOTEBOOKS / f"{name}.py").read_text("utf-8")
        game = BOTH_GAMES if name == ledger.NOTEBOOK else detect_game(source)
        names_by_game[game].append(name)
    return names_by_game


def render_page(name: str, wheel_name: str, metadata: ProjectMetadata) -> str:
    """Return the JSON of the notebook `name`, prepared for Sphinx.

    The title gets the notebook's number and a download box, plotting code is collapsed, and each
    embedded image is replaced by the figure's file.
    """
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    figure_records = iter(results.load_results(name)["figures"].items())  # in output order
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        tags = cell.metadata.setdefault("tags", [])
        if not tags and ("nb.figure(" in cell.source or name == ledger.NOTEBOOK):
            tags.append("hide-input")
        for label in filter(None, map(_TOGGLE_LABELS_BY_TAG.get, tags)):
            prompts = {"code_prompt_show": f"Show {label}", "code_prompt_hide": f"Hide {label}"}
            cell.metadata["mystnb"] = prompts
        for index, output in enumerate(cell.outputs):
            if "image/png" in output.get("data", {}):
                cell.outputs[index] = _build_figure_output(*next(figure_records))

    title, _, introduction = notebook.cells[0].source.partition("\n")
    if name != ledger.NOTEBOOK:
        title = title.replace("# ", f"# {name[:2]} · ", 1)
    download_box = standalone.render_download_box(name, wheel_name, metadata)
    notebook.cells[:1] = map(new_markdown_cell, [title, download_box, introduction])
    return nbformat.writes(notebook)


def _build_figure_output(name: str, record: Record) -> NotebookNode:
    image = figures.render_image(name, record, "../figures")
    download_links = figures.render_download_links(name, "../figures")
    citation_link = f'<a href="../gallery.html#{name}">Cite</a>'
    html = (
        f'<a href="../figures/{name}.png">{image}</a>'
        f'<div class="figure-links">{download_links} · {citation_link}</div>'
    )
    return new_output("display_data", {"text/html": html})
