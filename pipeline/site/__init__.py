"""The web site: a home page, the paper, the executed notebooks, docs/ and a gallery.

The build has three stages:

1. `downloads` writes the downloadable files.
2. `pages` generates Markdown and `notebooks` prepares the notebooks. Sphinx converts both to HTML.
3. `search`, `values`, `layout` and `links` post-process each HTML page.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from bs4 import BeautifulSoup

from compendium.project import FIGURES, ROOT, BuildError, list_notebooks
from hotdice._common import files
from pipeline.checkout import create_temporary_directory, get_mathjax_path
from pipeline.paper.citation import ProjectMetadata, load_project_metadata
from pipeline.site import downloads, layout, links, notebooks, pages, search
from pipeline.site.values import ValueCatalog

_THEME_DIRECTORY = Path(__file__).parents[1] / "theme"


def build_site(output_directory: Path) -> Path:
    """Build the site in `output_directory`, and return that path.

    Raise BuildError on a Sphinx warning or a broken link.
    """
    broken_links = build_unchecked_site(output_directory)
    if broken_links:
        raise BuildError("\n  ".join(["the site has broken links:", *broken_links]))
    return output_directory


def build_unchecked_site(output_directory: Path) -> list[str]:
    """Replace `output_directory` with the site, and return its broken links without raising."""
    metadata, catalog = load_project_metadata(), ValueCatalog()
    with create_temporary_directory() as temporary_directory:
        source_directory = temporary_directory / "source"
        site_directory = temporary_directory / "site"

        downloads.write_downloads(site_directory, metadata)
        downloadable_pages = set(site_directory.rglob("*.html"))

        _write_sphinx_sources(source_directory, site_directory, metadata, catalog)
        _run_sphinx(source_directory, site_directory, metadata)
        sphinx_pages = sorted(set(site_directory.rglob("*.html")) - downloadable_pages)

        broken_links = _postprocess_pages(sphinx_pages, site_directory, catalog)
        shutil.rmtree(output_directory, ignore_errors=True)
        shutil.copytree(site_directory, output_directory)
    return broken_links


def _write_sphinx_sources(
    source_directory: Path, site_directory: Path, metadata: ProjectMetadata, catalog: ValueCatalog
) -> None:
    """Create `source_directory`. `site_directory` must already contain the downloads."""
    shutil.copytree(_THEME_DIRECTORY, source_directory)
    shutil.copytree(ROOT / "docs", source_directory / "docs")
    shutil.copytree(FIGURES, source_directory / "figures")
    shutil.copy(get_mathjax_path(), source_directory / "static")
    wheel_name = downloads.find_wheel(site_directory).name
    for name in list_notebooks():
        notebook_json = notebooks.render_page(name, wheel_name, metadata)
        files.write_atomically(source_directory / "notebooks" / f"{name}.ipynb", notebook_json)
    for name, markdown in pages.render_pages(metadata, site_directory, catalog).items():
        files.write_atomically(source_directory / f"{name}.md", markdown)


def _run_sphinx(source_directory: Path, site_directory: Path, metadata: ProjectMetadata) -> None:
    command = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning"]
    command += ["--define", f"release={metadata.version}"]
    command += ["--define", f"html_baseurl={metadata.site_url}"]
    command += ["--doctree-dir", str(source_directory / ".doctrees")]
    if subprocess.run([*command, str(source_directory), str(site_directory)]).returncode:
        raise BuildError("Sphinx reported a warning or an error while building the site")


def _postprocess_pages(paths: list[Path], site_directory: Path, catalog: ValueCatalog) -> list[str]:
    """Rewrite the HTML files `paths`, write the search index, and return the broken links."""
    soups = {path: BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in paths}
    index_entries = []
    for path, soup in soups.items():
        index_entries.append(search.index_page(soup, path.relative_to(site_directory).as_posix()))
        catalog.add_cell_notes(soup)
        layout.apply_responsive_layout(soup)
        links.rewrite_links(soup, path, site_directory)
        files.write_atomically(path, str(soup))
    index_script = search.render_index_script(index_entries)
    files.write_atomically(site_directory / "searchindex.js", index_script)
    return list(links.find_broken_links(soups, site_directory))
