"""The HTML of a figure: its image and its download links."""

from html import escape

from PIL import Image

from compendium.project import FIGURES
from compendium.results import Record

_IMAGE_WIDTH = 720  # CSS pixels


def render_image(name: str, record: Record, base_url: str) -> str:
    """Return an `<img>` for `base_url`/`name`.png. Its explicit size prevents layout shift."""
    with Image.open(FIGURES / f"{name}.png") as image:
        height = round(_IMAGE_WIDTH * image.height / image.width)
    alt_text = escape(record.get("alt") or record["caption"])
    size = f'width="{_IMAGE_WIDTH}" height="{height}"'
    return f'<img src="{base_url}/{name}.png" alt="{alt_text}" {size} loading="lazy">'


def render_download_links(name: str, base_url: str) -> str:
    """Return a link to each file of the figure `name` under `base_url`."""
    paths_by_label = {suffix.upper(): f"{name}.{suffix}" for suffix in ("pdf", "svg", "png", "csv")}
    paths_by_label["for slides"] = f"slides/{name}.pdf"
    return " · ".join(
        f'<a href="{base_url}/{path}" download>{label}</a>'
        for label, path in paths_by_label.items()
    )
