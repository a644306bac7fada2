"""Reports: notebooks run with the user's rules or parameters, and written to reports/."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter
from traitlets.config import Config

from compendium import results
from compendium.project import NOTEBOOKS, OUTPUT_VARIABLE, ROOT
from hotdice import InputError, rulebook
from hotdice._common import files
from hotdice.farkle import rules as farkle_rules
from hotdice.farkle.turn import cut_off
from pipeline.checkout import create_temporary_directory, get_mathjax_path
from pipeline.notebooks import edits, execution, outputs, parameters, prose

REPORTS_DIRECTORY = ROOT / "reports"

_MAX_SLUG_LENGTH = 60
_RELATIVE_LINK = re.compile(r'href="(?!#|\w+:)')
# nbconvert's full pages load scripts from the web, so this wraps its `basic` template.
_PAGE_TEMPLATE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body {{ font: 16px/1.5 sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }}
table {{ border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }}
table, pre, mjx-container[display] {{ display: block; overflow: auto hidden }}
th, td {{ border-bottom: 1px solid #ccc; padding: 0.2rem 0.7rem }}
img {{ max-width: 100%; height: auto }}
blockquote {{ margin: 1rem 0; padding: 0.1rem 1rem; background: #fff4d6 }}
.highlight pre {{ padding: 0.5rem; font-size: 0.85rem }}
.anchor-link {{ display: none }}
</style>{head}</head><body>{body}</body></html>
"""
_CODE_AND_MATH_HEAD = f"""<style>{HtmlFormatter().get_style_defs(".highlight")}</style>
<script>MathJax = {{tex: {{inlineMath: [["$", "$"]]}}}}</script>
<script src="mathjax.js"></script>"""


class _ReportWriter:
    """Writes a report's page, notebook and other files, without overwriting the user's files.

    A hidden manifest beside the page has the checksum of each file that an earlier run wrote.
    Unless `force` is set, an existing file is replaced only if it still has that checksum.
    """

    def __init__(self, page_path: Path, force: bool) -> None:
        self.page_path, self.force = page_path, force
        self.notebook_path = page_path.with_suffix(".ipynb")
        self.manifest_path = page_path.with_name(f".{page_path.stem}.hotdice-report.json")
        try:
            self.checksums = dict(json.loads(self.manifest_path.read_bytes()))
        except OSError, ValueError, TypeError:
            self.checksums = {}
        self._validate_replaceable(page_path)
        if not self.checksums:  # `edits.write_notebook` backs up an earlier run's edited notebook
            self._validate_replaceable(self.notebook_path)

    def _get_manifest_key(self, path: Path) -> str:
        return path.relative_to(self.page_path.parent).as_posix()

    def _validate_replaceable(self, path: Path, new_content: bytes | None = None) -> None:
        """Raise `InputError` if writing `new_content` to `path` would lose the user's content."""
        if self.force or not path.is_file():
            return
        old_content = path.read_bytes()
        expected_checksum = self.checksums.get(self._get_manifest_key(path))
        is_unmodified = hashlib.sha256(old_content).hexdigest() == expected_checksum
        if not is_unmodified and old_content != new_content:
            raise InputError(f"{path} exists, and is not as a report left it; --force replaces it")

    def write_files(
        self, notebook: NotebookNode, html: str, extra_files: Mapping[Path, bytes]
    ) -> None:
        """Write every file, or none. The paths of `extra_files` are relative to the page's."""
        contents = {self.page_path.parent / path: content for path, content in extra_files.items()}
        contents[self.page_path] = html.encode()
        for path, content in contents.items():
            self._validate_replaceable(path, content)
        for path, content in contents.items():
            files.save_file(path, content, replace=True)
            self.checksums[self._get_manifest_key(path)] = hashlib.sha256(content).hexdigest()
        files.save_file(self.manifest_path, json.dumps(self.checksums), replace=True)
        edits.write_notebook(Path(os.path.realpath(self.notebook_path)), notebook)


def _resolve_rules(raw_rules: str, game: str | None = None) -> str | Path:
    """Return the canonical name of a preset, inline JSON, or the absolute path of a rules file.

    Invalid rules raise `InputError` here, before a kernel starts.
    """
    named_rules = rulebook.load(raw_rules, game)
    if isinstance(named_rules.rules, farkle_rules.Rules):
        cut_off(named_rules.rules)  # raises if the game is too large to solve
    if rulebook.is_inline(raw_rules):
        return raw_rules
    is_preset = named_rules.name == named_rules.base
    return named_rules.name if is_preset else files.parse_path(raw_rules).absolute()


def _format_slug(text: str) -> str:
    """Return `text` without the characters that Markdown, HTML, TeX or a shell would interpret."""
    return re.sub(r"[^\w.]+|_\b|\b_", "-", text).strip("-.")[:_MAX_SLUG_LENGTH] or "rules"


def _render_html(notebook: NotebookNode, *, include_code: bool) -> str:
    exporter = HTMLExporter(
        Config({"TagRemovePreprocessor": {"remove_input_tags": outputs.HIDDEN_INPUT_TAGS}}),
        template_name="basic",
        exclude_input=not include_code,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    html, _ = exporter.from_notebook_node(notebook)
    return html


def write_rules_report(
    raw_rules: str, output_directory: Path = REPORTS_DIRECTORY, *, force: bool = False
) -> Path:
    """Run notebooks/report.py under `raw_rules`, a preset, a rules file or inline JSON.

    Write the notebook and a self-contained page to `output_directory`, and return the page's path.
    """
    rules = _resolve_rules(raw_rules)
    stem = rules.stem if isinstance(rules, Path) else _format_slug(rules)
    page_path = files.parse_path(output_directory).absolute() / f"{stem}.html"
    if isinstance(rules, Path):
        for suffix in (".html", ".ipynb"):
            files.validate_not_input(page_path.with_suffix(suffix), [rules])
    writer = _ReportWriter(page_path, force)
    notebook = execution.execute_notebook(NOTEBOOKS / "report.py", {}, {"rules": str(rules)})
    body = _render_html(notebook, include_code=False)
    html = _PAGE_TEMPLATE.format(title="House rules report", head="", body=body)
    writer.write_files(notebook, html, {})
    return page_path


def _format_directory_name(notebook_name: str, parameter_values: Mapping[str, object]) -> str:
    """Return a name such as "12-two-players-classic-target-8000"."""
    parts = [notebook_name]
    for parameter, value in parameter_values.items():
        if parameter == "rules":
            parts.append(_format_slug(str(value).removesuffix(".toml")))
            continue
        settings = value if isinstance(value, dict) else {parameter: value}
        for key, setting in settings.items():
            parts.append(_format_slug(f"{key} {setting}".lower().replace(" -", " minus ")))
    return "-".join(parts)


def _prepare_rules(notebook_name: str, raw_rules: str, work_directory: Path) -> str:
    """Return the `rules` parameter for a kernel that runs in `work_directory`.

    A rules file is copied there, so that the report still runs if its directory is moved.
    """
    game = rulebook.load(str(parameters.read_defaults(notebook_name)["rules"])).game
    rules = _resolve_rules(raw_rules, game)
    if isinstance(rules, str):
        return rules
    copy_name = f"{_format_slug(rules.stem)}.toml"
    shutil.copyfile(rules, work_directory / copy_name)
    return copy_name


def write_notebook_report(
    name: str,
    raw_values: Mapping[str, str],
    output_directory: Path = REPORTS_DIRECTORY,
    *,
    force: bool = False,
) -> Path:
    """Run the numbered notebook `name` with the parameters `raw_values`.

    Write the report to a subdirectory of `output_directory`, and return the path of its page.
    """
    parameter_values = parameters.parse_values(name, raw_values)
    with create_temporary_directory() as work_directory:
        if "rules" in raw_values:
            parameter_values["rules"] = _prepare_rules(name, raw_values["rules"], work_directory)
        directory_name = _format_directory_name(name, parameter_values)
        page_path = output_directory.absolute() / directory_name / f"{name}.html"
        writer = _ReportWriter(page_path, force)
        environment = {OUTPUT_VARIABLE: str(work_directory)}
        notebook = execution.execute_notebook(
            NOTEBOOKS / f"{name}.py", environment, parameter_values, work_directory
        )
        results_path = work_directory / execution.get_results_path(name)
        values = json.loads(results_path.read_bytes())["values"] if results_path.exists() else {}
        prose.adapt_prose(notebook, values, results.load_results(name)["values"])
        shutil.rmtree(work_directory / "paper", ignore_errors=True)
        extra_files = execution.read_output_files(work_directory)
    extra_files[Path("mathjax.js")] = get_mathjax_path().read_bytes()
    body = _render_html(notebook, include_code=True)
    body = _RELATIVE_LINK.sub(f'href="{NOTEBOOKS.as_uri()}/', body)
    html = _PAGE_TEMPLATE.format(title=directory_name, head=_CODE_AND_MATH_HEAD, body=body)
    writer.write_files(notebook, html, extra_files)
    return page_path
