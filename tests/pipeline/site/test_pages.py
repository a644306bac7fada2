"""The navigation menu, and the grouping of notebooks in it."""

from pipeline.site import notebooks, pages


def test_group_by_game_uses_most_mentioned_game():
    numbers_by_game = {
        game: {int(name[:2]) for name in names} for game, names in notebooks.group_by_game().items()
    }
    assert numbers_by_game["Farkle"] >= {1, 2, *range(7, 14)}
    assert numbers_by_game["Yahtzee"] >= {*range(3, 7), *range(14, 19)}
    assert notebooks.detect_game("Farkle and Yahtzee") == notebooks.BOTH_GAMES
    assert notebooks.detect_game("Dice") == notebooks.BOTH_GAMES


def test_build_menu_lists_unknown_doc_page_once():
    menu = pages.build_menu(["anything", "rules", "strategies"])
    assert menu["Play"] == ["docs/strategies", "docs/rules"]
    assert menu["Methods"] == ["docs/anything"]
