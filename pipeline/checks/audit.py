"""Static checks of the committed files, which run no notebook. Each yields error messages."""

import ast
import hashlib
import re
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode

from compendium import claims, references, results
from compendium.project import (
    FIGURES,
    GENERATED,
    NOTEBOOKS,
    PAPER_FIGURES,
    ROOT,
    SLIDES,
    BuildError,
    list_notebooks,
)
from pipeline.build import readme
from pipeline.checkout import format_path
from pipeline.checks import comparison
from pipeline.notebooks import anchors, outputs, sources
from pipeline.paper import keys, macros, typesetting

_DECIMAL = re.compile(r"(?<![\w.])\d*(?:(?:,|\{,\})\d{3})*\.\d+(?!\.?\d)")
_MIN_RESULT_DIGITS = 4  # a decimal with this many digits counts as a computed result
_URL = re.compile(r"(?:https?://|doi:)\S+")
_CONSOLE_EXAMPLE = re.compile(r"```console\n.*?```", re.DOTALL)  # tests generate its output
_REQUIRED_FIELDS = {"figure": ["title", "alt"], "table": ["title"]}


def find_long_decimals(prose: str) -> list[str]:
    """Return the decimals in `prose`, outside URLs, that have `_MIN_RESULT_DIGITS` or more."""
    decimals = _DECIMAL.findall(_URL.sub("", prose))
    return [decimal for decimal in decimals if sum(map(str.isdigit, decimal)) >= _MIN_RESULT_DIGITS]


def _list_string_literals(code: str) -> list[str]:
    try:
        constants = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)]
    except SyntaxError:  # executing the notebook reports it, with its cell
        return []
    return [node.value for node in constants if isinstance(node.value, str)]


def _iterate_prose() -> Iterator[tuple[str, str]]:
    """Yield each non-generated text, including captions and labels, with its file's path."""
    readme_text = _CONSOLE_EXAMPLE.sub("", readme.README.read_text("utf-8"))
    yield format_path(readme.README), readme.FINDINGS_BLOCK.sub("", readme_text)
    site_templates = sorted(ROOT.glob("pipeline/**/*.md"))
    for path in [readme.FINDINGS_TEMPLATE, *site_templates, *typesetting.list_tex_sources()]:
        yield format_path(path), path.read_text("utf-8")
    for path in sorted(NOTEBOOKS.glob("*.py")):
        for cell in sources.load_source(path).cells:
            is_code = cell.cell_type == "code"
            texts = _list_string_literals(cell.source) if is_code else [cell.source]
            yield format_path(path), "\n".join(texts)


def find_hard_coded_results() -> Iterator[str]:
    for path, prose in _iterate_prose():
        for decimal in find_long_decimals(prose):
            yield f"{path}: {decimal} is hard-coded; record it in a notebook and use its key"


def _load_stored_notebook(name: str) -> NotebookNode | None:
    """Return the committed .ipynb of the notebook `name`, or None if it is missing or corrupt."""
    try:
        return nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    except OSError, ValueError, nbformat.ValidationError:
        return None


def diff_source(name: str) -> str:
    """Return how a stored notebook differs from its source, or an empty string if it does not.

    The source's placeholders are first filled with the recorded values.
    """
    stored_notebook = _load_stored_notebook(name)
    if not stored_notebook:
        return f"notebooks/{name}.ipynb is missing or corrupt"
    try:
        source_notebook = sources.load_source(NOTEBOOKS / f"{name}.py")
        sources.fill_values(source_notebook, results.load_results(name)["values"])
    except BuildError as error:
        return f"notebooks/{name}.py: {error}"
    stored_cells, source_cells = (
        [[cell.cell_type, cell.source, cell.metadata.get("tags")] for cell in notebook.cells]
        for notebook in (stored_notebook, source_notebook)
    )
    difference = next(comparison.find_differences(stored_cells, source_cells), None)
    if difference is None:
        return ""
    cell_index = int(difference.path[0])
    return (
        f"notebooks/{name}.py and its .ipynb differ in cell {cell_index + 1}\n"
        f"  {sources.locate_cell(name, cell_index)}: {difference.format_values()}"
    )


def audit_notebook(name: str) -> Iterator[str]:
    """Check that a stored notebook is its source, fully executed, and matches its figure files."""
    recorded_results, notebook = results.load_results(name), _load_stored_notebook(name)
    if error := diff_source(name):
        yield error
    if not notebook:
        return
    if any(cell.cell_type == "code" and cell.execution_count is None for cell in notebook.cells):
        yield f"notebooks/{name}.ipynb has a cell that never ran"
    images = map(b64decode, outputs.list_display_data(notebook, "image/png"))
    image_hashes = [hashlib.sha256(image).hexdigest() for image in images]
    if image_hashes != [record["sha256"]["png"] for record in recorded_results["figures"].values()]:
        yield f"notebooks/{name}.ipynb does not display the figures that it recorded"
    for anchor, count in Counter(anchors.list_anchors(notebook)).items():
        if count > 1:
            yield f"notebooks/{name}.ipynb has the anchor #{anchor} twice; rename one of its keys"
    for kind, required_fields in _REQUIRED_FIELDS.items():
        for key, record in recorded_results[f"{kind}s"].items():
            if missing_fields := [field for field in required_fields if not record.get(field)]:
                field_names = " and ".join(missing_fields)
                yield f"notebooks/{name}.py: give the {kind} {key} its {field_names}"
    for path, expected_hash in results.get_figure_hashes(recorded_results["figures"]).items():
        if not path.exists() or hashlib.sha256(path.read_bytes()).hexdigest() != expected_hash:
            yield f"{format_path(path)} is not the file that notebook {name} generated"


def find_broken_links() -> Iterator[str]:
    notebooks = {
        name: notebook for name in list_notebooks() if (notebook := _load_stored_notebook(name))
    }
    for name in notebooks:
        yield from anchors.find_broken_links(name, notebooks)


def find_invalid_claims() -> Iterator[str]:
    """Check that each claim cites a known source, and repeats only a claim that is no repeat."""
    entries = claims.load_entries()
    original_keys = {
        key for key, entry in entries.items() if any(not claim.repeats for claim in entry.claims)
    }
    for key, entry in entries.items():
        citation_keys = {claim.cite for claim in entry.claims}
        for citation_key in citation_keys - references.load_references().keys():
            yield f"{key} cites {citation_key!r}, which paper/references.bib lacks"
        repeated_keys = {claim.repeats for claim in entry.claims if claim.repeats}
        for repeated_key in repeated_keys - original_keys:
            yield f"{key} repeats {repeated_key!r}, which is no claim, or is a repeat itself"


def find_orphaned_files() -> Iterator[str]:
    """Check that a notebook generates each file in the output directories."""
    figures = results.collect_records("figures")
    expected_stems = {*figures, *list_notebooks()}
    paths = [*FIGURES.glob("[!.]*"), *GENERATED.glob("*.json"), *NOTEBOOKS.glob("*.ipynb")]
    orphans = [path for path in paths if path.stem not in expected_stems and path != SLIDES]
    figure_variants = {*PAPER_FIGURES.glob("[!.]*"), *SLIDES.glob("[!.]*")}
    orphans += figure_variants - results.get_figure_hashes(figures).keys()
    for path in orphans:
        yield f"no notebook generates {format_path(path)}; delete it"


def list_quoted_keys() -> list[str]:
    """Return the keys of the values that the paper and the README's findings quote."""
    latex = "".join(path.read_text("utf-8") for path in typesetting.list_tex_sources())
    paper_keys = re.findall(rf"\\(?:val|num)\{{({results.KEY_PATTERN})\}}", latex)
    return paper_keys + results.PLACEHOLDER.findall(readme.FINDINGS_TEMPLATE.read_text("utf-8"))


def find_stale_text_files() -> Iterator[str]:
    """Check the TeX macros and the README against the recorded results."""
    expected_texts = {GENERATED / name: text for name, text in macros.render_tex_files().items()}
    expected_texts[readme.README] = readme.render_readme()
    for path, expected_text in expected_texts.items():
        actual_text = path.read_text("utf-8") if path.exists() else ""
        line_pair = actual_text.split("\n"), expected_text.split("\n")
        if difference := next(comparison.find_differences(*line_pair), None):
            line_number = int(difference.path[0]) + 1
            yield (
                f"{path.name} does not match the notebooks' results\n"
                f"  {format_path(path)}:{line_number}: {difference.format_values()}"
            )


def audit_project() -> Iterator[str]:
    for name in list_notebooks():
        yield from audit_notebook(name)
    yield from find_hard_coded_results()
    yield from find_broken_links()
    yield from find_invalid_claims()
    yield from find_orphaned_files()
    yield from keys.find_undescribed_keys(list_quoted_keys())
    yield from find_stale_text_files()
