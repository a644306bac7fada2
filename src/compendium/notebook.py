"""`Notebook`, which checks, displays and records a notebook's results, and display helpers.

Files are written only when the build runs the notebook, so a reader can edit any cell safely.
"""

import hashlib
import json
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Rational
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display
lazy from matplotlib.figure import Figure

from compendium import claims, kinds, parameters, references, results, verdicts
from compendium.claims import ComputedValue
from compendium.project import ANSWER_PREFIX, NOTICE_PREFIX, OUTPUT_VARIABLE, BuildError
from compendium.results import Record, format_markdown_table, literal, mark
lazy from compendium import figures


def _convert_to_builtin(value: Any) -> ComputedValue:
    """Convert a NumPy or SymPy scalar to a bool, `Fraction`, float or string."""
    if isinstance(value, bool | np.bool_) or getattr(value, "is_Boolean", False):
        return bool(value)
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return value if isinstance(value, str) else float(value)


def _format_value(value: Any, spec: str) -> str:
    """Format a scalar with the format `spec`, which a float requires. None gives no text."""
    builtin = "" if value is None else _convert_to_builtin(value)
    if isinstance(builtin, bool):
        return "yes" if builtin else "no"
    if isinstance(builtin, str):
        return builtin
    if isinstance(builtin, Fraction) and builtin.denominator == 1 and spec in ("", ",", "d", "+,"):
        return format(builtin.numerator, spec or ",")
    if spec:
        # Rounding noise around zero has a different sign on each CPU.
        sign_of_zero = "+" if "+" in spec else ""
        return re.sub(r"^-(?=[0.]+%?$)", sign_of_zero, format(float(builtin), spec))
    if isinstance(builtin, float):
        raise BuildError(f"the float {builtin} needs a `spec`, such as '.2f'")
    return str(builtin)


def say(markdown: str) -> None:
    """Display `markdown` as output of the current cell."""
    display({"text/markdown": markdown, "text/plain": markdown}, raw=True)


def _build_table_record(
    header: Sequence[Any], rows: Iterable[Iterable[Any]], spec: str | list[str]
) -> Record:
    cells = []
    for row in map(list, rows):
        float_specs = [spec if isinstance(value, float | np.floating) else "" for value in row]
        specs: list[Any] = float_specs if isinstance(spec, str) else spec
        columns = zip(row, specs, header, strict=True)  # raises if their lengths differ
        cells.append([_format_value(value, cell_spec) for value, cell_spec, _ in columns])
    return {"header": list(map(str, header)), "rows": cells}


def show(header: Sequence[Any], rows: Iterable[Iterable[Any]], spec: str | list[str] = "") -> None:
    """Display a table. `spec` is one format for every float, or a list of one for each column."""
    say(format_markdown_table(**_build_table_record(header, rows, spec)))


class Notebook:
    """The results of the notebook `name`. docs/maintaining.md has an example of each method.

    A notebook with parameters passes their actual values as `given`. Its prose and the published
    claims refer to `defaults`, and `at_defaults` is true if the two are equal. papermill passes
    values such as `false` and `8,000` as strings. Each is parsed as the type of its default, and
    the notebook's variable of that name is updated.
    """

    def __init__(
        self,
        name: str,
        given: Mapping[str, object] | None = None,
        defaults: Mapping[str, object] | None = None,
    ) -> None:
        given, defaults = dict(given or {}), defaults or {}
        if given.keys() != defaults.keys():
            raise BuildError("`given` and `defaults` must name the same parameters")
        self._shell = get_ipython()
        for key, value in given.items():
            if isinstance(value, str):
                given[key] = parameters.parse_parameter(key, value, defaults[key])
                if self._shell and self._shell.user_ns.get(key) is value:
                    self._shell.user_ns[key] = given[key]
        changed_keys = [key for key in given if given[key] != defaults[key]]
        self.name, self.at_defaults = name, not changed_keys
        self._results: dict[str, dict[str, Record]] = {
            section: {} for section in ("values", "claims", "tables", "figures")
        }
        self._output_directory = os.environ.get(OUTPUT_VARIABLE, "")
        self._verdict_rows: list[list[str]] = []
        self._anchors: list[str] = []
        self._is_reference_shown: dict[str, bool] = {}  # by BibTeX key
        if changed_keys:
            say(_format_notice(changed_keys, given, defaults))
        if self._shell:
            self._shell.events.register("post_execute", self._finish_cell)

    def value(
        self, key: str, value: Any, spec: str = "", kind: str | None = None, *, what: str = ""
    ) -> None:
        """Record a value for prose: {{key}} in Markdown, \\val{key} in the paper.

        `what` names the game, the rules and the quantity, so that the value is clear on its own.
        """
        if not re.fullmatch(results.KEY_PATTERN, key):
            raise BuildError(
                f"{key!r} is not a valid key: use dotted lower-case names, as in turn.best"
            )
        builtin = _convert_to_builtin(value)
        text = _format_value(builtin, spec)
        record: Record = {"text": text, "kind": kinds.classify_value(builtin, text, kind)}
        if what:
            record["what"] = " ".join(what.split())
        if isinstance(builtin, float):
            record["value"] = float(f"{builtin:.10g}")
        self._add_record("values", key, record)

    def answer(self, markdown: str) -> None:
        """Display the answer for non-default parameters. For the defaults, the prose states it."""
        if not self.at_defaults:
            say(f"{ANSWER_PREFIX} {' '.join(markdown.split())}")

    def bound(self, key: str, error: float, *, what: str = "") -> None:
        """Record an error bound: the next power of ten above `error`, equal on every CPU."""
        self.value(key, f"$10^{{{math.floor(math.log10(error)) + 1}}}$", kind="bounded", what=what)

    def check(
        self,
        key: str,
        value: Any,
        *,
        assuming: Any = None,
        slip: Any = None,
        shown: str | None = None,
        kind: str | None = None,
    ) -> None:
        """Compare a published claim or table with `value`, and display and record the verdict.

        `assuming` is the value under the claim's assumption. `slip` is the value that an erratum's
        stated cause would produce. `shown` is the evidence to display for a boolean claim. Claims
        refer to the default parameters, so with other parameters this does nothing.
        """
        if not self.at_defaults:
            return
        entry = claims.entry(key)
        columns = [
            _flatten_cells(key, array, len(entry.claims)) for array in (value, assuming, slip)
        ]
        cells = []
        for claim, computed, assumed, erroneous in zip(entry.claims, *columns):
            claim.validate_verdict(computed, assumed, erroneous)
            text = str(shown or claim.format_value(computed))
            cell = {"computed": text, "kind": kinds.classify_check(computed, text, kind)}
            if claim.differs and assumed is not None:
                cell["assuming"] = claim.format_value(assumed)
            cells.append(cell)
        first_claim = entry.claims[0]
        self._add_record(
            "claims", key, {"source": first_claim.source, "cite": first_claim.cite, "cells": cells}
        )
        self._is_reference_shown.setdefault(first_claim.cite, False)
        claim_cells = list(zip(entry.claims, cells))
        if entry.rows:
            say(verdicts.format_grid(entry, cells))
            claim_cells = [(claim, cell) for claim, cell in claim_cells if claim.differs]
        else:
            computed_description = (
                f"{first_claim.what}: our value, to compare with {first_claim.source}"
            )
            self.value(key, cells[0]["computed"], kind=cells[0]["kind"], what=computed_description)
            published_description = f"{first_claim.what}, as published ({first_claim.source})"
            self.value(f"{key}.printed", first_claim.printed, what=published_description)
        self._verdict_rows += [verdicts.format_row(*pair) for pair in claim_cells]

    def table(
        self,
        name: str,
        header: Sequence[Any],
        rows: Iterable[Iterable[Any]],
        spec: str | list[str] = "",
        *,
        caption: str,
        title: str = "",
    ) -> None:
        """Display a table and record it for the paper. `caption` names its rules and kind."""
        table = _build_table_record(header, rows, spec)
        title, caption = self._format_caption(title), self._format_caption(caption)
        self._add_record("tables", name, table | {"title": title, "caption": caption})
        heading = _format_heading("table", name, title)
        say(f"{heading}\n\n{format_markdown_table(**table)}\n\n{caption}")

    def figure(
        self,
        name: str,
        figure: Figure,
        *,
        rules: str,
        caption: str,
        data: Mapping[str, Iterable[Any]],
        title: str = "",
        alt: str = "",
        paper_height: float | None = None,
    ) -> None:
        """Display a figure, and save it as figures/`name`.pdf, .png and .svg, and `data` as .csv.

        A large-font version is saved as figures/slides/`name`.pdf. `title` names the game and the
        quantity, and `alt` is the alternative text. If `paper_height` is given, in inches, a
        version for the paper is saved in paper/figures.
        """
        footer = f"Rules: {rules}. hotdice notebook {self.name[:2]}"
        contents = figures.render_files(figure, footer, data)  # by suffix
        if self._output_directory:
            contents["svg"] = figures.render_svg(figure)
        title, alt = self._format_caption(title), self._format_caption(alt)
        rules_text = rules if self.at_defaults else literal(rules)
        caption = f"{self._format_caption(caption)} Rules: {rules_text}."
        record: Record = {"title": title, "alt": alt, "rules": rules, "caption": caption}
        record["sha256"] = {suffix: _hash_bytes(content) for suffix, content in contents.items()}
        outputs = {Path("figures", f"{name}.{suffix}"): contents[suffix] for suffix in contents}
        if self._output_directory:
            slide_pdf = figures.render_slide_pdf(figure)
            outputs[Path("figures", "slides", f"{name}.pdf")] = slide_pdf
            record["slide"] = {"sha256": _hash_bytes(slide_pdf)}
        if paper_height and self._output_directory and self.at_defaults:
            paper_pdf = figures.render_paper_pdf(figure, paper_height)
            outputs[Path("paper", "figures", f"{name}.pdf")] = paper_pdf
            record["paper"] = {"sha256": _hash_bytes(paper_pdf)}
        self._add_record("figures", name, record)
        if self._output_directory:
            for path, content in outputs.items():
                self._write_output(path, content)
        say(_format_heading("figure", name, title))
        display(
            {"image/png": contents["png"], "text/plain": f"Figure {name}"},
            metadata={"image/png": {"width": 720, "alt": alt or f"Figure {name}"}},
            raw=True,
        )
        say(f"{caption} Figure `{name}`.")

    def _format_caption(self, text: str) -> str:
        """Collapse the whitespace of `text`, and fill its placeholders from this notebook."""
        return results.fill_placeholders(" ".join(text.split()), self._results["values"])

    def _add_record(self, section: str, key: str, record: Record) -> None:
        # A reader may rerun a cell. The build runs each cell once, so a duplicate is an error.
        if self._output_directory and key in self._results[section]:
            raise BuildError(f"{key} is recorded twice")
        self._results[section][key] = record
        if section == "values":
            self._anchors.append(mark("value", key))

    def _finish_cell(self) -> None:
        """Display the cell's verdicts, new references and value anchors, and save the results."""
        if self._verdict_rows:
            say(format_markdown_table(verdicts.HEADER, self._verdict_rows))
        for cite, is_shown in self._is_reference_shown.items():
            reference = references.find(cite).text
            if reference and not is_shown:
                say(f"Source: {reference}")
        if self._anchors:
            display({"text/markdown": "".join(self._anchors), "text/plain": ""}, raw=True)
        self._verdict_rows, self._anchors = [], []
        self._is_reference_shown = dict.fromkeys(self._is_reference_shown, True)
        if self._output_directory:
            text = json.dumps(self._results, indent=1, ensure_ascii=False) + "\n"
            self._write_output(Path("paper", "generated", f"{self.name}.json"), text.encode())

    def _write_output(self, relative_path: Path, content: bytes) -> None:
        """Write a file. This need not be atomic: the build reads it after the last cell."""
        path = Path(self._output_directory, relative_path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _hash_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _format_heading(kind: str, name: str, title: str) -> str:
    return mark(kind, name) + (f"**{title}**" if title else "")


def _format_notice(
    changed_keys: list[str], actual: Mapping[str, object], defaults: Mapping[str, object]
) -> str:
    """Return the warning that the parameters `changed_keys` differ from their defaults."""
    actual_text, default_text = (
        ", ".join(f"{literal(key)} = {literal(values[key])}" for key in changed_keys)
        for values in (actual, defaults)
    )
    return (
        f"{NOTICE_PREFIX} {actual_text}.** The tables, figures and captions that the code makes "
        "follow these values. The numbers and exercises in the text between the cells are for "
        f"the defaults: {default_text}. Published claims are not checked."
    )


def _flatten_cells(key: str, array: Any, count: int) -> list[Any]:
    """Flatten a scalar or `array` to `count` values in row-major order. None is broadcast."""
    if array is None:
        return [None] * count
    cells = [_convert_to_builtin(cell) for cell in np.array(array, dtype=object).ravel()]
    if len(cells) != count:
        raise BuildError(f"{key} has {count} cells, but {len(cells)} values were computed")
    return cells
