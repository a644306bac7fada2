"""Markdown for verdicts: a table row for one claim, and a grid for a published table."""

from compendium import references
from compendium.claims import VERDICT_LABELS, Claim, Entry
from compendium.results import Record, format_markdown_table, mark

HEADER = ["Claim", "Published", "Computed", "Verdict"]
_MAX_NARROW_COLUMNS = 6  # a wider grid omits the computed value of a cell that agrees


def format_source(claim: Claim) -> str:
    """Return the source's short name, as a link if it has a URL."""
    url = references.find(claim.cite).url
    return f"[{claim.source}]({url})" if url else claim.source


def format_row(claim: Claim, cell: Record) -> list[str]:
    """Return the columns of `HEADER` for `claim` and its computed `cell`."""
    verdict = VERDICT_LABELS[claim.verdict]
    if claim.differs:
        verdict = f"**{verdict}**"
    remark = claim.format_remark(cell.get("assuming", ""))
    if remark:
        verdict += f". {remark}"
    anchor = "" if claim.cell else mark("claim", claim.key)
    title = f"{anchor}{claim.title} ({format_source(claim)})"
    return [title, claim.printed, cell["computed"], verdict]


def format_grid(entry: Entry, cells: list[Record]) -> str:
    """Return the published table, with each computed value in brackets after its cell."""
    column_count = len(entry.columns) or 1

    def format_cell(claim: Claim, cell: Record) -> str:
        if claim.differs:
            return f"**{claim.printed} ({cell['computed']})**"
        omits_computed = column_count > _MAX_NARROW_COLUMNS or claim.printed == cell["computed"]
        return claim.printed if omits_computed else f"{claim.printed} ({cell['computed']})"

    texts = [format_cell(*pair) for pair in zip(entry.claims, cells)]
    rows = [
        [name, *texts[i * column_count : (i + 1) * column_count]]
        for i, name in enumerate(entry.rows)
    ]
    disagreement_count = sum(claim.differs for claim in entry.claims)
    summary = "Our values agree throughout."
    if disagreement_count:
        summary = f"Bold marks a disagreement: {disagreement_count} of {len(texts)} cells."
    if texts != [claim.printed for claim in entry.claims]:
        summary += " Our values are in brackets."
    first_claim = entry.claims[0]
    anchor, source = mark("claim", first_claim.key), format_source(first_claim)
    heading = f"{anchor}**{first_claim.what}**, as published ({source})."
    table = format_markdown_table(["", *(entry.columns or ["Published"])], rows)
    return f"{heading}\n\n{table}\n\n{entry.legend} {summary}".replace("\n ", "\n")
