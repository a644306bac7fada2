"""Published claims: loading them from notebooks/published, and comparing computed values."""

import re
import tomllib
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any

from compendium.project import PUBLISHED, BuildError

# Further significant digits of a computed float are rounding noise.
MAX_FLOAT_DIGITS = 13
_MAX_REPEATED_LENGTH = 20  # characters; a remark does not repeat a longer printed value

# In the ledger's order: disagreements first.
VERDICT_LABELS = {
    "erratum": "erratum",
    "unexplained": "unexplained",
    "assumption": "agrees under an assumption",
    "agrees": "agrees",
    "definition": "true by definition",
}

type ComputedValue = Fraction | float | bool | str

_DECIMAL = re.compile(r"-?[\d,]*(\.\d+)?(\.\.\.)?%?")
_RATIO = re.compile(r"(\d+)([/:])(\d+)")


class PublishedText(str):
    """A value as its source prints it. It is recorded with the kind `published`."""


@dataclass(frozen=True)
class Claim:
    """One published statement. docs/maintaining.md describes the fields."""

    key: str
    source: str
    what: str
    where: str
    printed: str
    verdict: str
    cite: str = ""
    seen: str = ""
    cause: str = ""
    assumption: str = ""
    between: list[str] = field(default_factory=list)
    test: str = ""
    dot: str = ""
    truncated: bool = False
    cell: str = ""
    mistake: str = ""
    repeats: str = ""
    quantity: str = ""  # the title of a matrix cell, such as "Variance of Aces"

    def __post_init__(self) -> None:
        if not all(isinstance(text, str) for text in [self.printed, *self.between]):
            raise BuildError(f"{self.name}: a published value must be a quoted string")
        object.__setattr__(self, "printed", PublishedText(self.printed))
        if self.verdict not in VERDICT_LABELS:
            raise BuildError(f"{self.name}: the verdict must be one of {', '.join(VERDICT_LABELS)}")
        if self.verdict == "erratum" and not self.cause:
            raise BuildError(f"{self.name}: an erratum needs a cause")
        if self.verdict == "assumption" and not self.assumption:
            raise BuildError(f"{self.name}: the verdict 'assumption' needs an `assumption` field")

    @property
    def name(self) -> str:
        return f"{self.key} [{self.cell}]" if self.cell else self.key

    @property
    def title(self) -> str:
        return self.quantity or (f"{self.what}: {self.cell}" if self.cell else self.what)

    @property
    def file(self) -> str:
        """The stem of the TOML file that declares the claim."""
        return self.key.partition(".")[0]

    @property
    def differs(self) -> bool:
        """Whether the computed value, with no assumption, differs from the published one."""
        return self.verdict not in ("agrees", "definition")

    @property
    def is_dot(self) -> bool:
        """Whether the source prints a dot, for a magnitude below the threshold `dot`."""
        return bool(self.dot) and self.printed == "."

    def format_remark(self, assumed_text: str) -> str:
        """Return the note beside the verdict: its cause, assumption, range and test."""
        parts = [self.cause]
        if assumed_text and self.assumption:
            is_long_match = (
                assumed_text == self.printed and len(assumed_text) > _MAX_REPEATED_LENGTH
            )
            outcome = "every digit" if is_long_match else assumed_text
            parts.append(f"Assuming {self.assumption}: {outcome}.")
        if self.between:
            parts.append(f"Read as {self.between[0]} to {self.between[1]}.")
        if self.test:
            parts.append(f"Test: {self.test.rstrip('.')}.")
        return " ".join(filter(None, parts))

    def matches(self, value: ComputedValue) -> bool:
        """Return whether `value` equals the published value, to the published precision."""
        if bool(self.test) != isinstance(value, bool):
            raise BuildError(
                f"{self.name}: the value must be a boolean if and only if the claim has a `test`"
            )
        if isinstance(value, bool):
            return value
        if isinstance(value, str):
            return value == self.printed
        exact = Fraction(value)
        if self.between:
            minimum, maximum = map(_parse_number, self.between)
            return minimum <= exact <= maximum
        if self.is_dot:
            return abs(exact) < _parse_number(self.dot) - _get_resolution(self.dot) / 2
        if _RATIO.fullmatch(self.printed):
            return exact == _parse_number(self.printed)
        if not _is_decimal(self.printed):
            return False
        if exact and (exact < 0) != self.printed.startswith("-"):  # the sign of "-0.00" counts
            return False
        excess = abs(exact) - abs(_parse_number(self.printed))
        resolution = _get_resolution(self.printed)
        return 0 <= excess < resolution if self.truncated else abs(excess) <= resolution / 2

    def format_value(self, value: ComputedValue) -> str:
        """Format `value` like the published text, with two more decimals.

        A float is limited to `MAX_FLOAT_DIGITS` digits.
        """
        if isinstance(value, bool):
            return "holds" if value else "does not hold"
        if isinstance(value, str):
            return value
        exact = Fraction(value)
        ratio = _RATIO.fullmatch(self.printed)
        if ratio and not self.between and not isinstance(value, float):
            _, separator, denominator = ratio.groups()
            numerator = exact * int(denominator)
            if separator == "/" and numerator.is_integer():
                return f"{numerator}/{denominator}"
            return f"{exact.numerator}{separator}{exact.denominator}"
        template = self.printed  # the number whose format is copied
        if not _is_decimal(template):
            template = self.dot or next(iter(self.between), "")
        if exact.is_integer() and not set(template) & set(".%"):
            return f"{exact.numerator:,}" if "," in template else str(exact)
        decimals = _count_decimals(template) + 2 if _is_decimal(template) else 2
        unit = "%" if template.endswith("%") else ""
        magnitude = abs(exact) * (100 if unit else 1)
        if isinstance(value, float):
            decimals = min(decimals, MAX_FLOAT_DIGITS - len(str(int(magnitude))))
        integer_part, fractional_part = divmod(round(magnitude * 10**decimals), 10**decimals)
        sign = "-" if exact < 0 else ""
        return f"{sign}{integer_part}.{fractional_part:0{decimals}}{unit}"

    def validate_verdict(
        self, value: ComputedValue, assuming: ComputedValue | None, slip: ComputedValue | None
    ) -> None:
        """Raise unless the computed values imply the declared verdict.

        `assuming` is the value under the claim's assumption, and `slip` is the value that an
        erratum's stated cause would produce. Either may be None.
        """
        if self.matches(value):
            allowed = ["agrees", "definition"]
        elif assuming is not None and self.matches(assuming):
            allowed = ["assumption"]
        else:
            allowed = ["erratum", "unexplained"]
        if self.verdict not in allowed:
            raise BuildError(
                f"{self.name} is declared '{self.verdict}' but comes out as "
                f"'{' or '.join(allowed)}': printed {self.printed}, "
                f"computed {self.format_value(value)}"
            )
        if slip is not None and self.verdict == "erratum" and not self.matches(slip):
            raise BuildError(
                f"{self.name}: the slip gives {self.format_value(slip)}, not {self.printed}"
            )


@dataclass(frozen=True)
class Entry:
    """One entry of a TOML file: a single claim, or a table of claims in row-major order."""

    claims: list[Claim]
    rows: list[str]
    columns: list[str]
    legend: str = ""


@dataclass(frozen=True)
class _ClaimsFile:
    """The contents of one TOML file: its entries by key, and its mistakes' descriptions by name."""

    entries: dict[str, Entry]
    mistakes: dict[str, str]


def _is_decimal(text: str) -> bool:
    return bool(_DECIMAL.fullmatch(text)) and any(map(str.isdigit, text))


def _strip_decoration(text: str) -> str:
    """Remove a percent sign, an ellipsis and thousands separators."""
    return text.removesuffix("%").removesuffix("...").replace(",", "")


def _count_decimals(text: str) -> int:
    return len(_strip_decoration(text).partition(".")[2])


def _parse_number(text: str) -> Fraction:
    """Parse a decimal, a percentage, a fraction or odds such as 35:1."""
    return Fraction(_strip_decoration(text).replace(":", "/")) / (100 if text.endswith("%") else 1)


def _get_resolution(text: str) -> Fraction:
    """Return the unit in the last place of a decimal: 1/10,000 for 2.78%."""
    return Fraction(1, 10 ** _count_decimals(text) * (100 if text.endswith("%") else 1))


def _describe_matrix_cells(rows: list[str], matrix: dict[str, str]) -> list[str]:
    """Return the title of each cell of a square matrix, in row-major order.

    `matrix` names the quantities above, on and below the diagonal.
    """

    def describe_cell(i: int, j: int) -> str:
        if i == j:
            return f"{matrix['diagonal'].capitalize()} of {rows[i]}"
        return f"{matrix['above' if i < j else 'below'].capitalize()} of {rows[i]} and {rows[j]}"

    if matrix.keys() != {"above", "diagonal", "below"}:
        raise ValueError("`matrix` takes the three keys above, diagonal and below")
    return [describe_cell(i, j) for i in range(len(rows)) for j in range(len(rows))]


def _build_claim(key: str, fields: dict[str, Any], mistakes: dict[str, str]) -> Claim:
    """Build a claim. The `cause` of an erratum defaults to the description of its `mistake`."""
    mistake = fields.get("mistake")
    if mistake and mistake not in mistakes:
        raise BuildError(f"{key}: describe the mistake {mistake!r} under [mistakes]")
    if mistake and fields.get("verdict") == "erratum":
        fields = {"cause": mistakes[mistake]} | fields
    return Claim(key=key, **fields)


def _build_entry(key: str, fields: dict[str, Any], mistakes: dict[str, str]) -> Entry:
    """Build an entry. A table has one claim for each cell, and `cells` overrides their fields."""
    rows, columns = fields.pop("rows", []), fields.pop("columns", [])
    cell_overrides, matrix = fields.pop("cells", {}), fields.pop("matrix", {})
    legend = fields.pop("key", "")
    base_claim = _build_claim(key, fields, mistakes)
    if not rows:
        return Entry([base_claim], [], [])
    cells = [f"{row}, {column}" for row in rows for column in columns] or rows
    texts = base_claim.printed.split()
    if len(texts) != len(cells):
        raise BuildError(f"{key}: {len(texts)} values are printed for {len(cells)} cells")
    unknown_cells = cell_overrides.keys() - set(cells)
    if unknown_cells:
        raise BuildError(f"{key} has no cell {unknown_cells.pop()!r}")
    quantities = _describe_matrix_cells(rows, matrix) if matrix else [""] * len(cells)
    claims = []
    for cell, text, quantity in zip(cells, texts, quantities, strict=True):
        cell_fields = {"cell": cell, "printed": text, "quantity": quantity}
        cell_fields |= cell_overrides.get(cell, {})
        claims.append(_build_claim(key, fields | cell_fields, mistakes))
    return Entry(claims, rows, columns, legend)


@cache
def _load_file(stem: str) -> _ClaimsFile:
    """Load `stem`.toml. Its top-level keys are defaults for the fields of every entry."""
    path = PUBLISHED / f"{stem}.toml"
    try:
        data = tomllib.loads(path.read_text("utf-8-sig"))
        mistakes = data.pop("mistakes", {})
        defaults = {name: value for name, value in data.items() if not isinstance(value, dict)}
        entries = {
            f"{stem}.{name}": _build_entry(f"{stem}.{name}", defaults | fields, mistakes)
            for name, fields in data.items()
            if name not in defaults
        }
    except (OSError, ValueError, TypeError) as error:
        raise BuildError(f"notebooks/published/{path.name}: {error}") from None
    return _ClaimsFile(entries, mistakes)


def describe_mistake(claim: Claim) -> str:
    """Return the description of the mistake that causes an erratum."""
    return _load_file(claim.file).mistakes[claim.mistake] if claim.mistake else claim.cause


def entry(key: str) -> Entry:
    """Return the entry with this `key`. The entry `name` of `file.toml` has the key `file.name`."""
    try:
        return _load_file(key.partition(".")[0]).entries[key]
    except KeyError:
        raise BuildError(f"no claim in notebooks/published has the key {key}") from None


def load_entries() -> dict[str, Entry]:
    """Return the entries of every file, by key."""
    entries: dict[str, Entry] = {}
    for path in sorted(PUBLISHED.glob("*.toml")):
        entries |= _load_file(path.stem).entries
    return entries


def printed(key: str, cell: str = "") -> str:
    """Return a published value as its source prints it. A table's `cell` is "row, column"."""
    return {claim.cell: claim.printed for claim in entry(key).claims}[cell]
