"""The paper and its supplement as web pages, generated from the same LaTeX as their PDFs.

`parser` builds the syntax tree, `renderer` converts it to HTML, and `resolver` supplies the
recorded results and the references.
"""

import json
from pathlib import Path

from bs4 import BeautifulSoup

from pipeline.paper import typesetting
from pipeline.paper.citation import ProjectMetadata
from pipeline.site.values import ValueCatalog
from pipeline.site.web_paper import parser
from pipeline.site.web_paper.renderer import Renderer
from pipeline.site.web_paper.resolver import ResultResolver

PDF_PATHS_BY_PAGE = {"paper": typesetting.PDF, "supplement": typesetting.SUPPLEMENT}
_HINT = (
    "Point at a blue number, or tap it, to see what it is and where it is derived. "
    "For a number in a table, click or tap it."
)
# Sphinx loads MathJax only on a page whose Markdown contains a formula.
_MATHJAX_TRIGGER = "<div hidden>\n\n$x$\n\n</div>"


def render_page(
    page_name: str, metadata: ProjectMetadata, site_directory: Path, catalog: ValueCatalog
) -> list[str]:
    """Return the Markdown blocks of `page_name`, a key of PDF_PATHS_BY_PAGE.

    The page links to its PDF if `site_directory` contains it.
    """
    pdf_path = PDF_PATHS_BY_PAGE[page_name]
    tree = parser.parse_latex(parser.read_source(typesetting.DOCUMENTS[pdf_path]))
    resolver = ResultResolver(catalog)
    renderer = Renderer(tree, page_name, resolver)
    title_html = renderer.render_line(tree.userdata["title"])
    title = BeautifulSoup(title_html, "html.parser").get_text(" ")
    date = renderer.render_line(tree.userdata["date"])
    authors = ", ".join(map(renderer.render_line, tree.userdata["author"]))

    has_pdf = (site_directory / "paper" / pdf_path.name).exists()
    pdf_url = f"paper/{pdf_path.name}" if has_pdf else ""
    buttons = [f'<a href="{pdf_url}">PDF</a>'] if has_pdf else []
    buttons += [f"[{name.title()}]({name}.md)" for name in PDF_PATHS_BY_PAGE if name != page_name]
    buttons.append("[How to cite](docs/citing.md)")
    return [
        _render_front_matter(page_name, title, metadata, pdf_url),
        f"# {title}",
        f'<p class="byline">{authors} · {date}</p>',
        f'<div class="button-row">\n\n{" ".join(buttons)}\n\n</div>',
        f'<p class="hint">{_HINT}</p>',
        _MATHJAX_TRIGGER,
        renderer.render_body(),
        f"<div>{resolver.render_cards()}</div>",
    ]


def _render_front_matter(
    page_name: str, title: str, metadata: ProjectMetadata, pdf_url: str
) -> str:
    """Return front matter with the `<meta>` tags for Google Scholar and reference managers."""
    tags = {
        "citation_title": title,
        "citation_author": metadata.author,
        "citation_publication_date": metadata.year,
        "citation_language": "en",
        "citation_pdf_url": pdf_url and metadata.site_url + pdf_url,
        "citation_fulltext_html_url": metadata.site_url and f"{metadata.site_url}{page_name}.html",
    }
    settings = {"myst": {"html_meta": {name: text for name, text in tags.items() if text}}}
    return f"---\n{json.dumps(settings)}\n---"  # JSON is valid YAML
