"""Validation of links into notebooks, each of which must target an explicit `<a id="...">`.

A heading's implicit anchor depends on the viewer: "Hot dice" is #Hot-dice in JupyterLab, and
#hot-dice on the site.
"""

import re
from collections.abc import Iterator, Mapping

from nbformat import NotebookNode

# `notebook` does not match in a link within the same notebook.
ANCHOR_LINK = re.compile(
    r"\[(?P<text>[^][]*)\]\((?:(?P<notebook>[\w-]+)\.ipynb)?#(?P<anchor>[^)\s]+)\)"
)


def extract_markdown(notebook: NotebookNode) -> str:
    """Return the Markdown cells and the Markdown outputs of `notebook`, in order."""
    texts = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            texts.append(cell.source)
        for output in cell.get("outputs", []):
            texts.append(output.get("data", {}).get("text/markdown", ""))
    return "\n".join(texts)


def list_anchors(notebook: NotebookNode) -> list[str]:
    return re.findall(r'<a id="(.+?)"', extract_markdown(notebook))


def find_broken_links(name: str, notebooks: Mapping[str, NotebookNode]) -> Iterator[str]:
    """Yield an error for each link from `notebooks[name]` to a missing anchor in `notebooks`."""
    anchors = {target: set(list_anchors(notebook)) for target, notebook in notebooks.items()}
    links = ANCHOR_LINK.finditer(extract_markdown(notebooks[name]))
    destinations = dict.fromkeys((link["notebook"] or name, link["anchor"]) for link in links)
    for target, anchor in destinations:
        if target in anchors and anchor not in anchors[target]:
            yield (
                f"notebooks/{name}.py links to #{anchor}, which {target} lacks. A heading's anchor "
                'depends on the viewer: put <a id="section-NAME"></a> above it, and link to '
                "#section-NAME"
            )
