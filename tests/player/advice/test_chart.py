"""Farkle's banking chart."""

import pytest
lazy import pypdfium2
lazy from PIL import Image

from hotdice import Farkle, rulebook
from hotdice.farkle.turn import Turn


@pytest.mark.parametrize("preset", rulebook.PRESETS["farkle"])
def test_chart_range_includes_bank_thresholds(preset):
    chart, turn = Farkle(preset).chart(on_board=True), Turn(rulebook.load(preset).rules)
    for row in chart.rows:
        assert bool(row.bank) == turn.banks(row.dice, 1_000_000)


def test_chart_has_both_tables_if_on_board_is_unknown(hotdice):
    both, on_board, off_board = (
        hotdice.run_json(f"farkle chart {option}") for option in ("", "--on-board", "--off-board")
    )
    assert both["rows"] == off_board["rows"] != on_board["rows"] == both["on_board_rows"]
    assert "on_board_rows" not in on_board | off_board
    assert "Once on the board" in hotdice.run_text("farkle chart")


def test_chart_with_negligible_probability_is_not_printed_or_saved(hotdice):
    command = "farkle chart --goal target --turns 1 --target 100000"
    assert "or more" not in hotdice.run_text(command)
    assert "below 1e-15" in hotdice.run_failing(f"{command} --save chart.pdf")


@pytest.mark.slow
def test_chart_saves_as_one_page(hotdice):
    chart = hotdice.run_json("farkle chart --rules farkle-house.toml --save out/chart.PDF")
    (page,) = pypdfium2.PdfDocument("out/chart.PDF")
    text = page.get_textpage().get_text_range()
    assert "farkle-house.toml" in text
    assert all(f"{row['bank'][0][0]:,} or more" in text for row in chart["rows"])
    hotdice.run_text("farkle chart --save chart.png")
    assert Image.open("chart.png").format == "PNG"
