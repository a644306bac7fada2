"""Line breaking in formulas."""

from pipeline.site import layout


def test_split_formula_splits_only_at_top_level_operators():
    tex = r"V(n, t + 1) = -\frac{a + b}{c} + \left(x_{i-1} + y\right), \qquad W = 1"
    assert list(layout.split_formula(tex)) == [
        "V(n, t + 1) ",
        r"{}= -\frac{a + b}{c} ",
        r"{}+ \left(x_{i-1} + y\right), \qquad",
        " W = 1",
    ]
