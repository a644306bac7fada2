"""The ledger: every published claim joined with the check that computed it, and totals."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from compendium import claims, results
from compendium.claims import VERDICT_LABELS, Claim
from compendium.project import BuildError, list_notebooks

NOTEBOOK = "99-ledger"
# The files of notebooks/published for the three replicated articles. The rest are other sources.
ARTICLES = ("khoury", "unsigned", "verhoeff")
# The verdicts that a computation determines, from agreement to error.
OUTCOMES = ("agrees", "assumption", "unexplained", "erratum")


@dataclass(frozen=True)
class Line:
    """One claim, the notebook that checks it, and the computed value as text."""

    claim: Claim
    notebook: str
    computed: str
    kind: str
    assuming: str = ""

    @property
    def from_article(self) -> bool:
        return self.claim.file in ARTICLES

    @property
    def remark(self) -> str:
        return self.claim.format_remark(self.assuming)

    @property
    def role(self) -> str:
        """The category in `counts`: `definition`, `dot`, `repeat` or a distinct `result`."""
        if self.claim.verdict == "definition":
            return "definition"
        if self.claim.is_dot:
            return "dot"
        return "repeat" if self.claim.repeats else "result"


@dataclass(frozen=True)
class Mistake:
    """One error by an author, and the lines of all the published values that it affects."""

    key: str
    description: str
    lines: list[Line]


def lines() -> list[Line]:
    """Return every line, sorted by verdict, disagreements first, and then with `ARTICLES` first."""
    notebooks = [name for name in list_notebooks() if name != NOTEBOOK]
    check_records = results.collect_records("claims", notebooks)
    ledger = []
    for key, entry in claims.load_entries().items():
        if key in check_records:
            cells = zip(entry.claims, check_records[key]["cells"], strict=True)
            ledger += [Line(claim, check_records[key]["notebook"], **cell) for claim, cell in cells]
        elif all(claim.verdict == "definition" for claim in entry.claims):
            ledger += [Line(claim, NOTEBOOK, "", "exact") for claim in entry.claims]
        else:
            raise BuildError(f"no notebook checks the claim {key}")
    order = list(VERDICT_LABELS)
    return sorted(ledger, key=lambda line: (order.index(line.claim.verdict), not line.from_article))


def mistakes(some: Iterable[Line]) -> list[Mistake]:
    """Group the errata among the lines `some` by mistake. One with no `mistake` is a group."""
    mistakes_by_key: dict[str, Mistake] = {}
    for line in some:
        claim = line.claim
        if claim.verdict == "erratum":
            key = f"{claim.file}.{claim.mistake}" if claim.mistake else claim.name
            mistake = mistakes_by_key.setdefault(
                key, Mistake(key, claims.describe_mistake(claim), [])
            )
            mistake.lines.append(line)
    return list(mistakes_by_key.values())


def counts(some: list[Line]) -> dict[str, int]:
    """Count the mistakes in the lines `some`, and their distinct results and cells by verdict.

    A claim that is true by definition cannot fail, so it is not counted as agreeing.
    """
    role_counts = Counter(line.role for line in some)
    result_counts = Counter(line.claim.verdict for line in some if line.role == "result")
    cell_counts = Counter(line.claim.verdict for line in some)
    return {
        "results": role_counts["result"],
        **{f"results.{verdict}": result_counts[verdict] for verdict in OUTCOMES},
        "mistakes": len(mistakes(some)),
        "claims": len(some),
        **{f"{role}s": role_counts[role] for role in ("repeat", "dot", "definition")},
        **{verdict: cell_counts[verdict] for verdict in OUTCOMES},
    }
