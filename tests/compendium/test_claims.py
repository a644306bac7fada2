"""The comparison of computed values with published claims, and the text built from results."""

from fractions import Fraction

import pytest

from compendium import claims, results
from compendium.claims import Claim
from compendium.project import BuildError
from pipeline.checks import audit
from pipeline.paper import macros


def make_claim(printed, verdict="agrees", **fields):
    return Claim("a.b", "Source", "What", "Where", printed, verdict, **fields)


@pytest.mark.parametrize(
    "printed, fields, matching, mismatching",
    [
        ("2.30", {}, 2.304, 2.31),
        ("2.3", {}, 2.34, 2.36),
        ("91.76", {}, 91.7551, 91.7548),
        ("2.78%", {}, Fraction(1, 36), 2.78),
        ("10,500", {}, Fraction(10500), Fraction(10501)),
        (".9108", {}, 0.91084, 0.9109),
        ("-0.00", {}, -0.004, 0.004),
        ("1.23...", {}, 1.2251, 1.239),
        ("1.23...", {"truncated": True}, 1.239, 1.2251),
        ("24/36", {}, Fraction(2, 3), 2 / 3),
        ("35:1", {}, Fraction(35), Fraction(1, 35)),
        ("about 200", {"between": ["150", "250"]}, 201.8, 251.0),
        (".", {"dot": "0.05"}, -0.0449, -0.0451),
        ("never", {}, "never", Fraction(13)),
        ("higher", {"test": "it is"}, True, False),
        (str(10**30), {}, Fraction(10**30), Fraction(10**30 + 1)),
    ],
)
def test_claim_matches_to_published_precision(printed, fields, matching, mismatching):
    assert make_claim(printed, **fields).matches(matching)
    assert not make_claim(printed, **fields).matches(mismatching)


@pytest.mark.parametrize("declared", claims.VERDICT_LABELS)
@pytest.mark.parametrize(
    "value, assuming, allowed",
    [
        (1.0, 1.0, ["agrees", "definition"]),
        (2.0, 1.0, ["assumption"]),
        (2.0, 3.0, ["erratum", "unexplained"]),
        (2.0, None, ["erratum", "unexplained"]),
    ],
)
def test_validate_verdict_accepts_only_computed_verdict(declared, value, assuming, allowed):
    claim = make_claim("1.0", declared, cause="Why.", assumption="that")
    if declared in allowed:
        claim.validate_verdict(value, assuming, None)
    else:
        with pytest.raises(BuildError, match=f"declared '{declared}'"):
            claim.validate_verdict(value, assuming, None)


def test_validate_verdict_rejects_slip_that_differs_from_published_value():
    with pytest.raises(BuildError, match="the slip gives"):
        make_claim("125", "erratum", cause="Swapped.").validate_verdict(
            Fraction(152), None, Fraction(215)
        )


@pytest.mark.parametrize(
    "printed, verdict, cause",
    [(2.30, "agrees", "string"), ("1", "fine", "one of"), ("1", "erratum", "cause")],
)
def test_claim_rejects_invalid_fields(printed, verdict, cause):
    with pytest.raises(BuildError, match=cause):
        make_claim(printed, verdict)


def test_fill_placeholders_rejects_unknown_key():
    assert results.fill_placeholders("{{a.b}} $x^{{2}}$", {"a.b": {"text": "7"}}) == "7 $x^{{2}}$"
    with pytest.raises(BuildError, match="a.c"):
        results.fill_placeholders("{{a.c}}", {})


def test_audit_finds_hard_coded_decimals():
    prose = (
        "254.59, 0.014, .1760, 5,464.0 and 3{,}553.5; but not 3.11, 10,500, 0.1.0 or doi:10.1007/9"
    )
    assert audit.find_long_decimals(prose) == ["254.59", "0.014", ".1760", "5,464.0", "3{,}553.5"]


def test_macros_convert_markdown_to_tex():
    assert (
        macros.convert_to_tex("**-5%** of $a_1$ & `b_2`")
        == r"\textbf{$-$5\%} of $a_1$ \& \texttt{b\_2}"
    )
