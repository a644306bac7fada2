"""The game page of each preset, packaged as a progressive web app.

Each page has a manifest, which gives its name and icons for a phone's home screen, and a service
worker, which caches the page, the manifest and the icons for offline use.
"""

import base64
import hashlib
import io
import json
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw

from hotdice import rulebook
from hotdice._common import files
from hotdice.player import web
from hotdice.rulebook import AnyRules, Book

_APP_DIRECTORY = "play"
_WORKER_SOURCE_PATH = Path(__file__).with_name("service_worker.js")
# These colors match the page's style sheet.
_THEME_COLOR, _BACKGROUND_COLOR, _TEXT_COLOR = "#176047", "#f6f2e9", "#20261f"
_APPLE_ICON_SIZE, _MANIFEST_ICON_SIZES = 180, (192, 512)  # pixels
# Each game's icon is a die. A pip is a (column, row) offset from the center.
_PIP_OFFSETS = {"farkle": [(0, 0)], "yahtzee": [(0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)]}


def get_page_url(preset: str) -> str:
    """Return the URL of the page of `preset`, relative to the site root."""
    return f"{_APP_DIRECTORY}/{preset}.html"


def write_apps(site_directory: Path) -> None:
    """Write the files of every preset's app under `site_directory`."""
    for preset in rulebook.SUMMARIES:
        for file_name, content in build_app(rulebook.load(preset)).items():
            files.write_atomically(site_directory / _APP_DIRECTORY / file_name, content)


def build_app(rule_set: Book[AnyRules]) -> dict[str, bytes]:
    """Return the app's files by name. The page is first, and the service worker last."""
    icon_sizes = (_APPLE_ICON_SIZE, *_MANIFEST_ICON_SIZES)
    icon_names = {size: f"{rule_set.game}-{size}.png" for size in icon_sizes}
    hosting = web.Hosting(
        f"{rule_set.name}.webmanifest", icon_names[_APPLE_ICON_SIZE], f"{rule_set.name}-worker.js"
    )
    cached_files = {
        f"{rule_set.name}.html": web.build_page(rule_set, hosting).content,
        hosting.manifest: _build_manifest(rule_set, icon_names),
        **{name: _draw_icon(rule_set.game, size) for size, name in icon_names.items()},
    }
    return cached_files | {hosting.worker: build_service_worker(cached_files)}


def build_service_worker(cached_files: dict[str, bytes]) -> bytes:
    """Return the script that caches `cached_files`, whose first item must be the page.

    The script contains each file's digest. A change to any file therefore changes the script,
    which makes the browser install the update.
    """
    digests = {
        name: f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"
        for name, content in cached_files.items()
    }
    source = _WORKER_SOURCE_PATH.read_text("utf-8")
    return f"{source}\ninstallListeners({json.dumps(digests, indent=2)});\n".encode()


def _build_manifest(rule_set: Book[AnyRules], icon_names: dict[int, str]) -> bytes:
    title, page_url = web.get_game_title(rule_set), f"{rule_set.name}.html"
    manifest = {
        "name": title if title.lower() == rule_set.name else f"{title}: {rule_set.name}",
        "short_name": title,
        "description": "Keeps the score, and shows the best move.",
        "start_url": page_url,
        "scope": page_url,
        "display": "standalone",
        "background_color": _BACKGROUND_COLOR,
        "theme_color": _THEME_COLOR,
        "icons": [
            {"src": icon_names[size], "sizes": f"{size}x{size}", "purpose": "any maskable"}
            for size in _MANIFEST_ICON_SIZES
        ],
    }
    return json.dumps(manifest, indent=2).encode()


@cache
def _draw_icon(game: str, size: int) -> bytes:
    """Return a square PNG of `size` pixels, with a margin for a phone's circular mask."""
    canvas_size = 1024  # downsampled to `size`, for antialiasing
    center, half_die_size, pip_spacing, pip_radius = canvas_size // 2, 300, 155, 58
    image = Image.new("RGB", (canvas_size, canvas_size), _THEME_COLOR)
    canvas = ImageDraw.Draw(image)
    start, end = center - half_die_size, center + half_die_size
    canvas.rounded_rectangle((start, start, end, end), radius=120, fill="white")
    for column, row in _PIP_OFFSETS[game]:
        x, y = center + column * pip_spacing, center + row * pip_spacing
        bounds = (x - pip_radius, y - pip_radius, x + pip_radius, y + pip_radius)
        canvas.ellipse(bounds, fill=_TEXT_COLOR)
    buffer = io.BytesIO()
    image.resize((size, size), Image.Resampling.LANCZOS).save(buffer, "PNG")
    return buffer.getvalue()
