"""The page keys.html: an index of the recorded values, tables and figures, by key."""

from compendium import results
from compendium.kinds import KINDS
from compendium.project import list_notebooks
from pipeline.paper import keys
from pipeline.site import downloads, links


def render_page() -> list[str]:
    """Return the page's Markdown blocks."""
    descriptions = keys.describe_values()

    def format_value_table(value_keys: list[str]) -> str:
        rows = []
        for key in value_keys:
            description = descriptions[key]
            link = links.format_result_link(f"`{key}`", "value", key, description["notebook"])
            rows.append([description["what"], description["text"], description["kind"], link])
        return results.format_markdown_table(["What it is", "Value", "Kind", "Key"], rows)

    headlines = keys.read_headlines()
    headline_keys = {key for group in headlines.values() for key in group}
    # These tables are collapsed, because a browser takes seconds to lay out hundreds of rows.
    notebook_sections = []
    for notebook in list_notebooks():
        other_keys = [
            key
            for key, record in results.load_results(notebook)["values"].items()
            if record.get("what") and key not in headline_keys and not results.is_exercise_key(key)
        ]
        if other_keys:
            summary = f"<summary>Notebook {notebook.replace('-', ' ')}</summary>"
            table = format_value_table(other_keys)
            notebook_sections.append(f"<details>{summary}\n\n{table}\n\n</details>")
    return [
        "# Numbers and tables",
        "Each has a key, which links to the place that derives it, and "
        "[puts it in your own document](docs/citing.md).",
        *(f"## {heading}\n\n{format_value_table(group)}" for heading, group in headlines.items()),
        "## Kinds of number",
        "\n".join(f"- **{kind}**: {meaning}." for kind, meaning in KINDS.items()),
        "## Tables\n\nIn LaTeX, `\\hotdicetable{KEY}`.",
        _format_result_list("table"),
        "## Figures\n\nIn LaTeX, `\\hotdicefigure{KEY}`. The [gallery](gallery.md) shows them.",
        _format_result_list("figure"),
        "## Further numbers",
        "A key that ends in `.printed` gives a number as its source prints it, right or wrong. "
        "Steps of working are not listed here, but "
        '<a href="downloads/values.json" download>values.json</a> has every key.',
        *notebook_sections,
    ]


def _format_result_list(kind: str) -> str:
    """Return a Markdown list of every result of `kind`, which is "table" or "figure"."""
    items = []
    for name, record in results.collect_records(f"{kind}s").items():
        link = links.format_result_link(record["title"], kind, name, record["notebook"])
        csv_url = downloads.get_table_csv_url(name) if kind == "table" else f"figures/{name}.csv"
        items.append(f'- {link}: `{name}`, <a href="{csv_url}" download>CSV</a>')
    return "\n".join(items)
