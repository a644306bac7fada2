"""Standalone notebooks, run outside the checkout."""

import ast
import os
import re
import subprocess
import sys
import sysconfig
import venv
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import nbformat
import pytest

from compendium.project import list_notebooks
from pipeline.build import package
from pipeline.notebooks import anchors
from pipeline.paper import citation
from pipeline.site import standalone

SITE_URL, WHEEL_NAME = "https://example.org/dice/", "hotdice.whl"
FIRST_NOTEBOOK = list_notebooks()[0]


def export_notebook(name, site_url="", include_solutions=True, wheel_name=WHEEL_NAME):
    notebook_json = standalone.export_notebook(
        name, wheel_name, site_url, include_solutions=include_solutions
    )
    return nbformat.reads(notebook_json, as_version=4)


@pytest.mark.parametrize("site_url", ["", SITE_URL])
@pytest.mark.parametrize("include_solutions", [True, False])
def test_export_notebook_leaves_no_relative_links(site_url, include_solutions):
    for name in list_notebooks():
        notebook = export_notebook(name, site_url, include_solutions)
        local_urls = {f"#{anchor}" for anchor in anchors.list_anchors(notebook)}
        prose = re.sub(r"(?s)```.*?```|\$.*?\$", "", anchors.extract_markdown(notebook))
        for link in re.findall(r"\]\((.*?)\)", prose):
            assert link in local_urls or link.startswith("http"), f"{name}: {link}"
    rules_link = f"({SITE_URL}docs/rules.html)"
    assert (
        rules_link in anchors.extract_markdown(export_notebook(FIRST_NOTEBOOK, site_url))
    ) == bool(site_url)


def test_exercise_notebook_has_empty_cells_and_no_undefined_names(tmp_path):
    for name in list_notebooks():
        complete = export_notebook(name, include_solutions=True)
        exercises = export_notebook(name, include_solutions=False)
        solution_count = anchors.extract_markdown(complete).count("<summary>Solution")
        assert sum(not cell.source for cell in exercises.cells) == solution_count
        assert not any(
            re.search(r"<summary>Solution|\.exercise\.", cell.source) for cell in exercises.cells
        )
        nbformat.write(exercises, tmp_path / f"{name}.ipynb")
    ruff_command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", tmp_path]
    subprocess.run(ruff_command, check=True)


def test_setup_cell_prints_install_command_without_site_url():
    source = export_notebook(FIRST_NOTEBOOK).cells[0].source
    result = subprocess.run([sys.executable, "-I", "-S", "-c", source], capture_output=True)
    assert f'pip install "./{WHEEL_NAME}[notebooks]"' in result.stderr.decode()


@pytest.mark.parametrize("site_url, location", [("", "./"), (SITE_URL, f"{SITE_URL}downloads/")])
def test_setup_cell_exits_on_older_python(site_url, location):
    source = export_notebook(FIRST_NOTEBOOK, site_url).cells[0].source
    ast.parse(source, feature_version=(3, 7))
    script = f"import sys; sys.version_info = (3, 14, 8)\n{source}"
    result = subprocess.run(
        [sys.executable, "-I", "-S", "-c", script], capture_output=True, text=True
    )
    assert result.returncode == 1
    assert result.stderr.startswith("This notebook needs Python 3.15")
    assert f'--with "hotdice[notebooks] @ {location}{WHEEL_NAME}"' in result.stderr


@pytest.mark.slow
def test_setup_cell_installs_wheel_from_site(tmp_path):
    """Simulate a hosted service, which has pip and the dependencies but not hotdice."""
    wheel, _ = package.build_distributions(tmp_path / "site" / "downloads")
    venv.create(tmp_path / "venv", symlinks=True)
    site_packages = Path(sysconfig.get_path("purelib", vars={"base": tmp_path / "venv"}))
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if "hotdice" not in path.name:
            (site_packages / path.name).symlink_to(path)

    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        notebook = export_notebook(
            FIRST_NOTEBOOK, f"http://127.0.0.1:{server.server_port}/", wheel_name=wheel.name
        )
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        script = "\n".join([*code, "import hotdice", "print(hotdice.__file__)"])
        environment = package.get_isolated_environ() | {
            "PIP_NO_INDEX": "1",
            "no_proxy": "127.0.0.1",
        }
        python = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
        stdout = subprocess.check_output([python, "-c", script], cwd=tmp_path, env=environment)
        server.shutdown()
    assert stdout.decode().splitlines()[-1].startswith(str(site_packages))


def test_download_box_has_launch_links_only_with_repository(monkeypatch):
    monkeypatch.delenv(citation.REPOSITORY_VARIABLE, raising=False)
    assert "mybinder" not in standalone.render_download_box(
        FIRST_NOTEBOOK, WHEEL_NAME, citation.load_project_metadata()
    )
    monkeypatch.setenv(citation.REPOSITORY_VARIABLE, "someone/dice")
    assert "mybinder.org/v2/gh/someone/dice/" in standalone.render_download_box(
        FIRST_NOTEBOOK, WHEEL_NAME, citation.load_project_metadata()
    )
