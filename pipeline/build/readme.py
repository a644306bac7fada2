"""The README's findings: the template paper/findings.md, filled with the recorded values."""

import re

from compendium import results
from compendium.project import PAPER, ROOT, BuildError
from hotdice._common import files

README = ROOT / "README.md"
FINDINGS_TEMPLATE = PAPER / "findings.md"
FINDINGS_BLOCK = re.compile(r"(<!-- findings: .*?-->\n).*?(<!-- end of findings -->)", re.DOTALL)


def render_findings() -> str:
    template = FINDINGS_TEMPLATE.read_text("utf-8")
    return results.fill_placeholders(template, results.collect_records("values"))


def render_readme() -> str:
    """Return the README's text, with the block between its two marker comments regenerated."""
    text, block_count = FINDINGS_BLOCK.subn(
        lambda block: block[1] + render_findings() + block[2], README.read_text("utf-8")
    )
    if block_count != 1:
        raise BuildError(
            "README.md must have one block from <!-- findings: ... --> to "
            f"<!-- end of findings -->; it has {block_count}"
        )
    return text


def write_readme() -> None:
    files.write_atomically(README, render_readme())
