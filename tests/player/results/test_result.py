"""The result of `solve`, and how all results render."""

from pathlib import Path

import pytest

from hotdice import Farkle
from hotdice._cache import memoization
from hotdice.farkle._solvers.policy_iteration import solve_race


@pytest.mark.slow
def test_solve_exact_returns_fraction(hotdice):
    Path("one.toml").write_text('base = "plain"\nboxes = ["Chance"]')
    assert hotdice.run_json("yahtzee solve --rules one.toml --exact")["fraction"] == "70/3"
    assert "70/3" in hotdice.run_text("yahtzee solve --rules one.toml --exact")


@pytest.mark.slow
def test_solve_no_cache_accesses_no_table_entry(hotdice, monkeypatch):
    Path("one.toml").write_text('base = "minimal"\ntarget = 500')
    command = "farkle solve --goal race --rules one.toml"
    expected = hotdice.run_json(command)
    get_entry_path = memoization.get_entry_path

    def get_compiled_code_path(function, key):
        assert function.__name__ != solve_race.__name__
        return get_entry_path(function, key)

    monkeypatch.setattr(memoization, "get_entry_path", get_compiled_code_path)
    assert hotdice.run_json(f"{command} --no-cache") == expected
    with pytest.raises(AssertionError):
        hotdice.run_json(command)


def test_result_renders_as_escaped_html_and_as_text(hotdice):
    game = Farkle("facebook")
    review = game.review(text="<b>Friday</b>\n444423 keep 4444 bank")
    for result in (game.odds(), game.solve(), game.advise(1, 300), game.chart(), review):
        assert "<table>" in result._repr_html_() and "facebook" in result._repr_html_()
    assert "&lt;b&gt;Friday" in review._repr_html_()
    assert f"{game.odds()}\n" == hotdice.run_text("farkle odds --rules facebook")
