"""The home page: the template home.md, with its values, figures and game links substituted."""

import re
from html import escape
from pathlib import Path

from compendium import results
from hotdice import rulebook
from pipeline.site import figures, links, web_app
from pipeline.site.values import ValueCatalog

_TEMPLATE_PATH = Path(__file__).with_name("home.md")
_FIGURE_PLACEHOLDER = re.compile(r"\{\{figure ([\w-]+)\}\}")
# The name under which each preset is published. The other presets are variants for study.
_PRODUCT_NAMES = {
    "classic": "Farkle",
    "forced-joker": "Yahtzee",
    "kniffel": "Kniffel",
    "yatzy": "Yatzy",
    "yacht": "Yacht",
    "zilch": "Zilch",
    "facebook": "Facebook Farkle",
}


def render_page(catalog: ValueCatalog) -> list[str]:
    """Return the page's Markdown blocks."""
    template = _TEMPLATE_PATH.read_text("utf-8")
    figure_records = results.collect_records("figures")

    def render_figure(match: re.Match[str]) -> str:
        name = match[1]
        record = figure_records[name]
        url = links.get_result_url("figure", name, record)
        return f'<a href="{url}">{figures.render_image(name, record, "figures")}</a>'

    cards = catalog.render_cards(results.PLACEHOLDER.findall(template))
    markdown = results.PLACEHOLDER.sub(lambda match: catalog.render_link(match[1]), template)
    markdown = _FIGURE_PLACEHOLDER.sub(render_figure, markdown)
    markdown = markdown.replace("{{games}}", _render_game_links())
    return [markdown, f"<div>{cards}</div>"]


def _render_game_links() -> str:
    """Return a button for each published game, and a plain link for each other preset."""
    buttons = []
    for preset, name in _PRODUCT_NAMES.items():
        maker = rulebook.MAKERS.get(preset)
        label = f"{name} <small>{maker}</small>" if maker else name
        buttons.append(_render_game_link(preset, label))
    variants = [preset for preset in rulebook.SUMMARIES if preset not in _PRODUCT_NAMES]
    variant_links = ", ".join(_render_game_link(preset, preset) for preset in variants)
    return f'<div class="button-row"><p>{" ".join(buttons)}</p></div>\n\nVariants: {variant_links}.'


def _render_game_link(preset: str, label: str) -> str:
    summary = escape(rulebook.SUMMARIES[preset])
    return f'<a href="{web_app.get_page_url(preset)}" title="{summary}">{label}</a>'
