"""Standalone notebooks, which run outside the checkout, with or without their solutions."""

import json
import posixpath
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from compendium import references, results
from compendium.project import NOTEBOOKS, REFERENCES, list_notebooks
from hotdice._common import files
from pipeline.build import package
from pipeline.checkout import read_pyproject
from pipeline.notebooks import anchors
from pipeline.paper.citation import ProjectMetadata

# A relative Markdown link. The groups are its text, path and anchor.
_RELATIVE_LINK = re.compile(r"\[([^][]*)\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)")
_SOLUTION = re.compile(r"<details><summary>Solution</summary>.*?</details>", re.DOTALL)
_ANSWER_CELL_NOTICE = re.compile(r"The cell below computes[^.]*answers[^.]*\.")
_JUPYTER_PACKAGES = ("ipykernel", "jupyterlab", "papermill")  # a running notebook needs none


def write_notebooks(site_directory: Path, metadata: ProjectMetadata, wheel_name: str) -> None:
    """Write both variants of every notebook under `site_directory`."""
    directory = site_directory / "notebooks"
    for name in list_notebooks():
        for include_solutions in (True, False):
            file_name = _get_file_name(name, include_solutions=include_solutions)
            notebook_json = export_notebook(
                name, wheel_name, metadata.site_url, include_solutions=include_solutions
            )
            files.write_atomically(directory / file_name, notebook_json)
            # A page with a `file:` URL can load a file only as a script; see save.js.
            script = f"saveAs({json.dumps(file_name)}, {json.dumps(notebook_json)});\n"
            files.write_atomically(directory / f"{file_name}.js", script)


def export_notebook(name: str, wheel_name: str, site_url: str, *, include_solutions: bool) -> str:
    """Return the JSON of the notebook `name`, with a setup cell and with no relative links."""
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    cells = notebook.cells if include_solutions else _remove_solutions(notebook.cells)
    notebook.cells = [_build_setup_cell(wheel_name, site_url), *cells]
    local_anchors = anchors.list_anchors(notebook)
    for index, cell in enumerate(notebook.cells):
        cell.id = f"cell-{index}"
        if cell.cell_type == "markdown":
            cell.source = _rewrite_links(cell.source, local_anchors, site_url)
        for output in cell.get("outputs", []):
            if markdown := output.get("data", {}).get("text/markdown"):
                output["data"]["text/markdown"] = _rewrite_links(markdown, local_anchors, site_url)
    return nbformat.writes(notebook)


def render_download_box(name: str, wheel_name: str, metadata: ProjectMetadata) -> str:
    """Return the Markdown at the top of the page of the notebook `name`: links and commands."""
    launch_links = ""
    if metadata.repository:
        path, commit = f"notebooks/{name}.ipynb", metadata.commit or "HEAD"
        binder_url = f"https://mybinder.org/v2/gh/{metadata.repository}/{commit}?labpath={path}"
        github_url = f"https://github.com/{metadata.repository}/blob/{commit}/{path}"
        launch_links = f"[Launch it on Binder]({binder_url}), or [see it on GitHub]({github_url}). "
    version = package.get_python_version()
    file_name = _get_file_name(name, include_solutions=True)
    exercises_file_name = _get_file_name(name, include_solutions=False)
    return (
        f'<div class="download-box">\n\nDownload <a href="{file_name}" download>this notebook</a>, '
        f'or <a href="{exercises_file_name}" download>a copy without the solutions</a>. '
        f"{launch_links}To run it on your own machine, also take "
        f'<a href="../downloads/{wheel_name}" download>the package</a>, '
        f"and with Python {version} type:\n\n"
        f"```sh\npython{version} -m venv dice && . dice/bin/activate\n"
        f'pip install "./{wheel_name}[notebooks]"\njupyter lab {file_name}\n```\n\n</div>'
    )


def _get_file_name(name: str, *, include_solutions: bool) -> str:
    return f"{name}.ipynb" if include_solutions else f"{name}-exercises.ipynb"


def _build_setup_cell(wheel_name: str, site_url: str) -> NotebookNode:
    """Return the first cell, whose syntax must be valid on older Pythons too.

    It checks the Python version. It then installs the wheel from `site_url`, or exits with
    instructions if `site_url` is empty.
    """
    version = package.get_python_version()
    wheel_location = f"{site_url}downloads/{wheel_name}" if site_url else f"./{wheel_name}"
    version_error = (
        f"This notebook needs Python {version} or later, and its kernel is older. To start one: "
        f'uvx --python {version} --with "hotdice[notebooks] @ {wheel_location}" '
        "--from jupyterlab jupyter-lab"
    )
    lines = [
        f"# This notebook needs Python {version} or later and the file {wheel_name},",
        "# which holds both hotdice and compendium. The compendium on PyPI is another project.",
        "import sys",
        "from importlib.util import find_spec",
        "",
        f"if sys.version_info < {tuple(map(int, version.split('.')))}:",
        f"    raise SystemExit({version_error!r})",
        'if not find_spec("hotdice"):',
    ]
    if site_url:
        extra = read_pyproject()["project"]["optional-dependencies"]["notebooks"]
        requirements = [wheel_location]
        requirements += [name for name in extra if not name.startswith(_JUPYTER_PACKAGES)]
        lines += [
            "    import importlib",
            "    import subprocess",
            "",
            f"    requirements = {json.dumps(requirements)}",
            '    pip_install = [sys.executable, "-m", "pip", "install", "-q"]',
            "    subprocess.check_call(pip_install + requirements)",
            "    importlib.invalidate_caches()",
        ]
    else:
        message = (
            f"Take {wheel_name} from the site's Downloads, and: "
            f'pip install "./{wheel_name}[notebooks]"'
        )
        lines.append(f"    raise SystemExit({message!r})")
    return new_code_cell("\n".join(lines))


def _rewrite_links(markdown: str, local_anchors: list[str], site_url: str) -> str:
    """Make each relative link of `markdown` absolute, or plain text if it has no absolute URL.

    A link to one of `local_anchors` is unchanged.
    """

    def resolve_url(path: str, anchor: str) -> str:
        if not path:
            return f"#{anchor}" if anchor in local_anchors else ""
        if path.endswith(REFERENCES.name):
            if anchor and (reference_url := references.find(anchor).url):
                return reference_url
            page, anchor = "sources.html", anchor and results.anchor("source", anchor)
        else:
            page = re.sub(r"\.(md|ipynb)$", ".html", posixpath.normpath(f"notebooks/{path}"))
        fragment = f"#{anchor}" if anchor else ""
        return f"{site_url}{page}{fragment}" if site_url else ""

    def replace_link(match: re.Match[str]) -> str:
        text, path, anchor = match.groups(default="")
        url = resolve_url(path, anchor)
        return f"[{text}]({url})" if url else text

    return _RELATIVE_LINK.sub(replace_link, markdown)


def _remove_solutions(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Replace each solution with an empty code cell, and drop the cell that computes answers."""
    exercise_cells, is_after_solutions = [], False
    for cell in cells:
        has_solutions = cell.cell_type == "markdown" and bool(_SOLUTION.search(cell.source))
        if has_solutions:
            *questions, trailing_text = _SOLUTION.split(cell.source)
            for question in questions:
                exercise_cells += [new_markdown_cell(question.strip()), new_code_cell()]
            if trailing_text := _ANSWER_CELL_NOTICE.sub("", trailing_text).strip():
                exercise_cells.append(new_markdown_cell(trailing_text))
        elif not (is_after_solutions and "hide-cell" in cell.metadata.get("tags", [])):
            exercise_cells.append(cell)
        is_after_solutions = has_solutions
    return exercise_cells
