"""The downloadable files. The site hosts all of them, so it depends on no other server."""

import csv
import html
import io
import json
import shutil
from pathlib import Path

from PIL import Image

from compendium import results
from compendium.project import FIGURES, REFERENCES, ROOT
from compendium.results import Record
from hotdice._common import files
from pipeline.build import package
from pipeline.paper import keys, latex_package, macros, typesetting
from pipeline.paper.citation import ProjectMetadata
from pipeline.site import standalone, web_app

_EXAMPLES_DIRECTORY = ROOT / "docs" / "examples"
_MAX_THUMBNAIL_SIZE = (480, 480)  # pixels


def find_wheel(site_directory: Path) -> Path:
    """Return the path of the wheel that `write_downloads` has built."""
    return next((site_directory / "downloads").glob("*.whl"))


def get_table_csv_url(name: str) -> str:
    """Return the URL of the CSV file of the table `name`, relative to the site root."""
    return f"downloads/tables/{name}.csv"


def write_downloads(site_directory: Path, metadata: ProjectMetadata) -> None:
    """Write every downloadable file under `site_directory`."""
    downloads_directory = site_directory / "downloads"
    examples = {path.name: path.read_bytes() for path in sorted(_EXAMPLES_DIRECTORY.iterdir())}
    contents: dict[str, str | bytes] = {
        "hotdice-latex.zip": latex_package.build_archive(metadata),
        "hotdice.bib": metadata.format_bibliography(),
        "values.json": json.dumps(keys.describe_values(), indent=1, ensure_ascii=False),
        "hotdice-examples.zip": latex_package.create_zip(examples),
    }
    for file_name, content in contents.items():
        files.write_atomically(downloads_directory / file_name, content)
    for name, table in results.collect_records("tables").items():
        files.write_atomically(site_directory / get_table_csv_url(name), _encode_csv(table))
    shutil.copy(REFERENCES, downloads_directory)
    package.build_distributions(downloads_directory)
    # The .txt suffix makes a browser display the licence instead of downloading it.
    shutil.copy(ROOT / "LICENSE", site_directory / "LICENSE.txt")
    standalone.write_notebooks(site_directory, metadata, find_wheel(site_directory).name)
    web_app.write_apps(site_directory)
    _write_figures(site_directory)
    _write_paper(site_directory, metadata.site_url)


def _encode_csv(table: Record) -> bytes:
    """Return `table` as UTF-8 CSV with a byte-order mark, which Excel needs to decode ±."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in [table["header"], *table["rows"]]:
        writer.writerow(html.unescape(macros.strip_links(cell)) for cell in row)
    return buffer.getvalue().encode("utf-8-sig")


def _write_figures(site_directory: Path) -> None:
    shutil.copytree(FIGURES, site_directory / "figures")
    thumbnail_directory = site_directory / "thumbnails"
    thumbnail_directory.mkdir()
    for path in FIGURES.glob("*.png"):
        with Image.open(path) as image:
            image.thumbnail(_MAX_THUMBNAIL_SIZE)
            image.save(thumbnail_directory / path.name)


def _write_paper(site_directory: Path, site_url: str) -> None:
    """Write the PDFs and the arXiv archive. Without TeX, only copy the checkout's PDFs."""
    if typesetting.has_tex():
        pdfs = {path: typesetting.render_pdf(site_url, path) for path in typesetting.DOCUMENTS}
        archive = _build_arxiv_archive(site_url, pdfs[typesetting.SUPPLEMENT])
        files.write_atomically(site_directory / "downloads" / "hotdice-arxiv.zip", archive)
    else:
        pdfs = {path: path.read_bytes() for path in typesetting.DOCUMENTS if path.exists()}
    for path, pdf in pdfs.items():
        files.write_atomically(site_directory / "paper" / path.name, pdf)


def _build_arxiv_archive(site_url: str, supplement_pdf: bytes) -> bytes:
    r"""Return the paper's source as a ZIP archive for arXiv.

    arXiv compiles every file that has a \documentclass, and does not run BibTeX. The archive
    therefore has a prebuilt .bbl file, and has the supplement as an ancillary PDF.
    """
    excluded_prefixes = (
        f"{typesetting.DOCUMENTS[typesetting.SUPPLEMENT]}.tex",
        REFERENCES.name,
        f"{latex_package.FIGURE_DIRECTORY}/",
    )
    contents = {
        path: content
        for path, content in typesetting.collect_inputs(site_url).items()
        if not path.startswith(excluded_prefixes)
    }
    main_stem = typesetting.DOCUMENTS[typesetting.PDF]
    contents[f"{main_stem}.bbl"] = typesetting.read_bibliography(typesetting.PDF)
    contents[f"anc/{typesetting.SUPPLEMENT.name}"] = supplement_pdf
    return latex_package.create_zip(contents)
