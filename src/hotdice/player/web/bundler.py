"""Bundle the scripts and style sheets of `static/`, and the game's data, into one HTML document."""

import base64
import hashlib
import html
import json
import re
from importlib import resources
from typing import NamedTuple

_STYLE_SHEETS = ("base.css", "dice.css", "scorecard.css", "screens.css", "dialog.css")
_IMPORT_STATEMENT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT_KEYWORD = re.compile(r"^export ", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")


class Hosting(NamedTuple):
    """The relative URLs of the files that make a hosted page an installable offline app."""

    manifest: str
    icon: str
    worker: str


def render_html(
    entry_module: str, title: str, data: dict[str, object], hosting: Hosting | None
) -> str:
    """Fill in `static/page.html`. `entry_module` is the file name of the script's entry point."""
    script = _bundle_modules(entry_module)
    style = "\n".join(_read_static_file(name) for name in _STYLE_SHEETS)
    substitutions = {
        "content_security_policy": _build_security_policy(script, style, hosting),
        "hosting_links": _render_hosting_links(hosting) if hosting else "",
        "title": html.escape(title),
        "style": style,
        # Escaping "<" prevents a string in `data` from closing the <script> element.
        "data": json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
        "script": script,
    }
    return _PLACEHOLDER.sub(lambda match: substitutions[match[1]], _read_static_file("page.html"))


def _read_static_file(name: str) -> str:
    return (resources.files() / "static" / name).read_text("utf-8")


def _bundle_modules(entry_module: str) -> str:
    """Concatenate `entry_module` and its dependencies in topological order.

    The modules then share one scope, so their `import` statements and `export` keywords are
    removed. Their top-level names must be distinct, and their imports must have no cycle.
    """
    sources: dict[str, str] = {}  # by file name

    def add_module(name: str) -> None:
        source = _read_static_file(name)
        for dependency in _IMPORT_STATEMENT.findall(source):
            if dependency not in sources:
                add_module(dependency)
        sources[name] = _EXPORT_KEYWORD.sub("", _IMPORT_STATEMENT.sub("", source))

    add_module(entry_module)
    return "\n".join(sources.values())


def _build_security_policy(script: str, style: str, hosting: Hosting | None) -> str:
    """Return a Content Security Policy that allows only the inline code and the hosting files."""
    directives = [
        "default-src 'none'",
        f"script-src {_format_hash_source(script)}",
        f"style-src {_format_hash_source(style)}",
    ]
    if hosting:
        directives += ["img-src data: 'self'", "manifest-src 'self'", "worker-src 'self'"]
    else:
        directives += ["img-src data:"]
    directives += ["base-uri 'none'", "form-action 'none'"]
    return "; ".join(directives)


def _format_hash_source(inline_code: str) -> str:
    digest = hashlib.sha256(inline_code.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def _render_hosting_links(hosting: Hosting) -> str:
    manifest_url, icon_url, worker_url = map(html.escape, hosting)
    return (
        f'<link rel="manifest" href="{manifest_url}" data-worker="{worker_url}">\n'
        f'<link rel="apple-touch-icon" href="{icon_url}">\n'
    )
