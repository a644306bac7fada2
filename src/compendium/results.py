"""Loading of the notebooks' recorded results from paper/generated, and Markdown helpers."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from compendium.project import FIGURES, GENERATED, PAPER_FIGURES, SLIDES, BuildError, list_notebooks

KEY_PATTERN = r"[a-z][a-z0-9-]*(?:\.[a-z0-9-]+)+"
PLACEHOLDER = re.compile(r"\{\{(" + KEY_PATTERN + r")\}\}")

type Record = dict[str, Any]


def load_results(notebook: str) -> dict[str, dict[str, Record]]:
    """Return one notebook's records, by section (values, claims, tables, figures) and key."""
    try:
        return json.loads((GENERATED / f"{notebook}.json").read_text("utf-8"))
    except OSError, ValueError:
        raise BuildError(f"notebook {notebook} has no results; ./run builds them") from None


def collect_records(section: str, notebooks: Iterable[str] = ()) -> dict[str, Record]:
    """Merge one `section` of `notebooks`, by default all. Each record gains a `notebook` key."""
    records: dict[str, Record] = {}
    for notebook in notebooks or list_notebooks():
        for key, record in load_results(notebook)[section].items():
            if key in records:
                raise BuildError(f"{records[key]['notebook']} and {notebook} both record {key}")
            records[key] = record | {"notebook": notebook}
    return records


def get_figure_hashes(figures: Mapping[str, Record]) -> dict[Path, str]:
    """Return the recorded SHA-256 of each file of `figures`, by path."""
    hashes: dict[Path, str] = {}
    for name, record in figures.items():
        for suffix, digest in record["sha256"].items():
            hashes[FIGURES / f"{name}.{suffix}"] = digest
        for version, directory in {"slide": SLIDES, "paper": PAPER_FIGURES}.items():
            if version in record:
                hashes[directory / f"{name}.pdf"] = record[version]["sha256"]
    return hashes


def is_exercise_key(key: str) -> bool:
    """Return whether `key` is the answer to an exercise, such as odds.exercise.pairs."""
    return "exercise" in key.split(".")


def fill_placeholders(prose: str, values: Mapping[str, Record]) -> str:
    """Replace each {{key}} in `prose` with the text of that value."""
    try:
        return PLACEHOLDER.sub(lambda match: values[match[1]]["text"], prose)
    except KeyError as key:
        raise BuildError(f"the prose asks for {key}, which is not recorded") from None


def anchor(kind: str, key: str) -> str:
    """Return the HTML id of a figure, table, claim or value, such as claim-khoury-lunch."""
    return re.sub(r"[^a-z0-9]+", "-", f"{kind}-{key}".lower()).strip("-")


def mark(kind: str, key: str) -> str:
    """Return an empty HTML element with the id `anchor(kind, key)`, for use in Markdown."""
    return f'<a id="{anchor(kind, key)}"></a>'


def literal(text: object) -> str:
    """Escape `text`, such as a file name, so that Markdown displays it verbatim."""
    printable = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))
    return re.sub(r"[\\`*_<>&$|~{}\[\]]", lambda match: f"&#{ord(match[0])};", printable)


def is_numeric(column: Iterable[str]) -> bool:
    """Return whether most non-empty cells of `column` are numbers."""
    cells = [cell for cell in column if cell]
    numbers = [cell for cell in cells if re.fullmatch(r"[-+−≤≥<>*\d.,:/%·†‡→±() ]+|\$.*\$", cell)]
    return 2 * len(numbers) > len(cells)


def format_markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return a Markdown table whose numeric columns are right-aligned."""
    alignments = [
        "--:" if is_numeric(row[index] for row in rows) else ":--" for index in range(len(header))
    ]
    lines = ([cell.replace("|", r"\|") for cell in row] for row in [header, alignments, *rows])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
