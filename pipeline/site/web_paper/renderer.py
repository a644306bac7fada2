"""Render a plasTeX tree: headings as Markdown, so that Sphinx lists them, and the rest as HTML.

Each node renders to a list of fragments. A fragment is inline HTML (`str`) or a `Block`. An
unsupported command raises BuildError, so no content is silently dropped.
"""

import re
from collections.abc import Iterable
from html import escape
from typing import Any

from plasTeX import ParameterCommand

from compendium import results
from compendium.project import BuildError
from pipeline.checkout import get_version
from pipeline.site import markup
from pipeline.site.web_paper.resolver import ResultResolver

type Node = Any  # plasTeX has no type annotations

# Page layout commands and definitions, which produce no output.
_IGNORED_COMMANDS = [
    "addlinespace",
    "addtocounter",
    "allowbreak",
    "appendix",
    "bibliographystyle",
    "bigskip",
    "bottomrule",
    "centering",
    "clearpage",
    "cmidrule",
    "def",
    "enlargethispage",
    "hfill",
    "hline",
    "label",
    "linebreak",
    "maketitle",
    "medskip",
    "midrule",
    "newcolumntype",
    "newcommand",
    "newpage",
    "noindent",
    "nopagebreak",
    "pagebreak",
    "pdfbookmark",
    "protect",
    "raggedright",
    "relax",
    "renewcommand",
    "setcounter",
    "setlength",
    "smallskip",
    "toprule",
    "vspace",
    "-",
    "/",
    "@",
]
# Groups and font commands, of which only the children are rendered.
_TRANSPARENT_NODES = [
    "#document-fragment",
    "bgroup",
    "document",
    "footnotesize",
    "large",
    "Large",
    "LARGE",
    "mbox",
    "mdseries",
    "multicolumn",
    "normalfont",
    "normalsize",
    "scriptsize",
    "small",
    "text",
    "textnormal",
    "textrm",
    "textup",
    "upshape",
]
_STYLE_TAGS = {
    **{"emph": "em", "em": "em", "textit": "em", "itshape": "em"},
    **{"textbf": "strong", "bfseries": "strong", "textsuperscript": "sup"},
}
_SYMBOLS = {
    **{"active::~": "\N{NO-BREAK SPACE}", " ": " ", "hspace": " ", "quad": " ", "qquad": " "},
    **{"\\": "<br>", "newline": "<br>", "dots": "…", "ldots": "…", "LaTeX": "LaTeX"},
}
_LIGATURES = {"``": "“", "''": "”", "---": "—", "--": "–"}
_HEADING_MARKERS = {"section": "##", "subsection": "###", "subsubsection": "####"}
_DISPLAY_MATH_ENVIRONMENTS = ("displaymath", "equation", "equation*", "align*", "gather*")
_VALUE_COMMAND = re.compile(r"\\text\{\\val\{([^{}]*)\}\}|\\val\{([^{}]*)\}")
_BIBLIOGRAPHY_PLACEHOLDER = "\0"  # replaced last, when all citations are known


class Block(str):
    """Block-level HTML. An empty block only ends the current paragraph."""


def _group_paragraphs(fragments: Iterable[str]) -> list[str]:
    """Return the blocks of `fragments`, with each run of inline fragments wrapped in `<p>`."""
    blocks, text = [], ""
    for fragment in [*fragments, Block()]:
        if not isinstance(fragment, Block):
            text += fragment
            continue
        if text.strip():
            blocks.append(f"<p>{' '.join(filter(None, text.split(' ')))}</p>")
        if fragment:
            blocks.append(fragment)
        text = ""
    return blocks


def _wrap_block(start_tag: str, fragments: Iterable[str]) -> list[str]:
    """Wrap `fragments` in one block element. `start_tag` is, for example, `div class="proof"`."""
    tag_name, content = start_tag.split()[0], "".join(_group_paragraphs(fragments))
    return [Block(f"<{start_tag}>{content}</{tag_name}>")]


def _prepend_heading(heading: str, fragments: list[str]) -> list[str]:
    """Start a paragraph with the run-in `heading`, followed by `fragments`."""
    while fragments and not fragments[0].strip():
        fragments = fragments[1:]
    return [Block(), f"{heading} ", *fragments]


def _wrap_inline(tag: str, fragments: list[str]) -> list[str]:
    """Wrap `fragments` in the inline element `tag`, or each one separately if any is a block."""
    if not any(isinstance(fragment, Block) for fragment in fragments):
        return [f"<{tag}>{''.join(fragments)}</{tag}>"]
    return [
        f"<{tag}>{fragment}</{tag}>" if fragment.strip() and type(fragment) is str else fragment
        for fragment in fragments
    ]


def _render_text(text: str) -> str:
    """Return `text` as HTML, with TeX's ligatures applied and its whitespace collapsed."""
    for sequence, character in _LIGATURES.items():
        text = text.replace(sequence, character)
    return escape(re.sub(r"[ \t\n]+", " ", text).replace("`", "'"), quote=False)


def _build_unsupported_error(node: Node, command: str, hint: str) -> BuildError:
    """Return an error that names `command`, quotes the source around `node`, and adds `hint`."""
    context = " ".join((node.parentNode or node).source.split())
    start = max(context.find(command) - 60, 0)
    excerpt = context[start : start + 140]
    return BuildError(f"the paper's web page cannot render {command}, in: {excerpt}\n{hint}")


class Renderer:
    """The renderer of one document, whose page on the site is `page_name`.html."""

    def __init__(self, tree: Node, page_name: str, resolver: ResultResolver) -> None:
        self._tree, self._page_name, self._resolver = tree, page_name, resolver
        self._labels = tree.context.labels
        self._footnotes: list[str] = []

    def render_line(self, nodes: Iterable[Node] | None) -> str:
        """Render `nodes` for a context that allows no blocks, such as a heading or a cell."""
        if isinstance(nodes, str):
            return _render_text(nodes)
        fragments = self._render_nodes(nodes or [])
        spaced_fragments = [
            f" {fragment}" if isinstance(fragment, Block) else fragment for fragment in fragments
        ]
        return "".join(spaced_fragments).strip()

    def render_body(self) -> str:
        """Render the document environment, followed by its footnotes."""
        blocks = _group_paragraphs(self._render_nodes(self._tree.getElementsByTagName("document")))
        if self._footnotes:
            blocks += ["## Notes", f"<ol>{''.join(self._footnotes)}</ol>"]
        return "\n\n".join(blocks).replace(
            _BIBLIOGRAPHY_PLACEHOLDER, self._resolver.render_bibliography()
        )

    def _render_nodes(self, nodes: Iterable[Node]) -> list[str]:
        return [fragment for node in nodes for fragment in self._render_node(node)]

    def _render_node(self, node: Node) -> list[str]:
        name = node.nodeName
        if name == "#text":
            return [_render_text(str(node))]
        if (
            name in _IGNORED_COMMANDS
            or name in _TRANSPARENT_NODES
            or isinstance(node, ParameterCommand)
        ):
            # plasTeX makes the text after a declaration its child.
            return self._render_nodes(node.childNodes)
        if name in _STYLE_TAGS:
            return _wrap_inline(_STYLE_TAGS[name], self._render_nodes(node.childNodes))
        if name in _SYMBOLS:
            return [_SYMBOLS[name]]
        if name in _HEADING_MARKERS:
            return [self._render_heading(node), *self._render_nodes(node.childNodes)]
        if name in _DISPLAY_MATH_ENVIRONMENTS:
            return [self._render_equation(node)]
        if (html := self._render_inline(node)) is not None:
            return [html]
        if (fragments := self._render_block(node)) is not None:
            return fragments
        if isinstance(getattr(node, "str", None), str):  # a character, such as \% or \"o
            return [escape(node.str)]
        raise _build_unsupported_error(
            node, f"\\{name}", "Define it by \\newcommand, or add it to " + __name__
        )

    def _render_inline(self, node: Node) -> str | None:
        """Return the HTML of `node`, or None if it is not a supported inline command."""
        arguments = node.attributes
        match node.nodeName:
            case "math":
                return markup.render_inline_math(self._extract_tex(node))
            case "texttt":
                return f"<code>{escape(node.textContent)}</code>"
            case "textsc":
                return f'<span class="small-caps">{self.render_line(node.childNodes)}</span>'
            case "textcolor" if arguments["colour"] == "derived":
                return f'<span class="derived">{self.render_line(node.childNodes)}</span>'
            case "url" | "href":
                url = escape(arguments["url"].textContent)
                return f'<a href="{url}">{self.render_line(node.childNodes) or url}</a>'
            case "ref":
                return self._render_reference(arguments["label"])
            case "eqref":
                return f"({self._render_reference(arguments['label'])})"
            case "footnote":
                number = len(self._footnotes) + 1
                note = self.render_line(node.childNodes)
                self._footnotes.append(f'<li><p id="note-{number}">{note}</p></li>')
                return f'<sup><a href="#note-{number}">{number}</a></sup>'
            case "cite":
                keys = [key.strip() for key in arguments["keys"]]
                return self._resolver.render_citation(keys, self.render_line(arguments["note"]))
            case "val":
                return self._resolver.render_value(arguments["key"])
            case "src":
                return self._resolver.flush_source_notebooks()
            case "notebook":
                return self._resolver.render_notebook_link(arguments["name"])
            case "claim":
                return self._resolver.render_result_link(
                    "claim", arguments["key"], self.render_line(node.childNodes)
                )
            case "recordedsource":
                return self._resolver.render_result_link(arguments["kind"], arguments["name"])
            case "recordedcaption":
                return self._resolver.render_caption(arguments["kind"], arguments["name"])
            case "version":
                return get_version()
        return None

    def _render_block(self, node: Node) -> list[str] | None:
        """Return the fragments of `node`, or None if it is not a supported block."""
        arguments = node.attributes
        match node.nodeName:
            case "par" | "center" | "landscape":
                return [Block(), *self._render_nodes(node.childNodes), Block()]
            case "paragraph":
                heading = f"<strong>{self.render_line(arguments['title'])}</strong>"
                return _prepend_heading(heading, self._render_nodes(node.childNodes))
            case "abstract":
                fragments = _prepend_heading(
                    "<strong>Abstract.</strong>", self._render_nodes(node.childNodes)
                )
                return _wrap_block('div class="abstract"', fragments)
            case "thmenv":
                return self._render_theorem(node)
            case "proof":
                heading = f"<em>{self.render_line(arguments['caption']) or 'Proof'}.</em>"
                return _wrap_block(
                    'div class="proof"',
                    _prepend_heading(heading, self._render_nodes(node.childNodes)),
                )
            case "quote" | "quotation":
                return _wrap_block("blockquote", self._render_nodes(node.childNodes))
            case "itemize" | "description":
                return _wrap_block("ul", self._render_nodes(node.childNodes))
            case "enumerate":
                return _wrap_block("ol", self._render_nodes(node.childNodes))
            case "item":
                term = self.render_line(arguments["term"])
                heading = term and f"<strong>{term}</strong>"
                return _wrap_block(
                    "li", _prepend_heading(heading, self._render_nodes(node.childNodes))
                )
            case "figure" | "table":
                return self._render_float(node)
            case "caption":
                heading = f"<strong>{node.counter.title()} {self.render_line(node.ref)}.</strong>"
                return _wrap_block("figcaption", [f"{heading} {self.render_line(node.childNodes)}"])
            case "tabular" | "tabularx" | "longtable":
                return [Block(self._render_table(node))]
            case "recorded":
                return [
                    Block(self._resolver.render_float_body(arguments["kind"], arguments["name"]))
                ]
            case "refstepcounter":
                return [f"<span{self._format_id(node)}></span>"] if self._format_id(node) else []
            case "bibliography":
                return [Block("## References"), Block(_BIBLIOGRAPHY_PLACEHOLDER)]
        return None

    def _get_anchor(self, node: Node) -> str:
        """Return the anchor of the label of `node`, or "" if it has none.

        The anchor includes the page name, because Sphinx requires site-wide unique heading targets.
        """
        labels = [label for label, target in self._labels.items() if target is node]
        return results.anchor(self._page_name, labels[0]) if labels else ""

    def _format_id(self, node: Node) -> str:
        return f' id="{self._get_anchor(node)}"' if self._get_anchor(node) else ""

    def _render_reference(self, label: str) -> str:
        if label not in self._labels or not self._labels[label].ref:
            raise BuildError(f"the paper refers to {label}, which is undefined or has no number")
        node = self._labels[label]
        return f'<a href="#{self._get_anchor(node)}">{self.render_line(node.ref)}</a>'

    def _render_heading(self, node: Node) -> Block:
        title = f"{self.render_line(node.ref)} {self.render_line(node.attributes['title'])}".strip()
        escaped_title = re.sub(r"[\\`*_$\[\]]", lambda match: f"&#{ord(match[0])};", title)
        target = f"({self._get_anchor(node)})=\n" if self._get_anchor(node) else ""
        return Block(f"{target}{_HEADING_MARKERS[node.nodeName]} {escaped_title}")

    def _render_theorem(self, node: Node) -> list[str]:
        name = f"{self.render_line(node.caption)} {self.render_line(node.ref)}".strip()
        title = self.render_line(node.attributes["title"])
        heading = f"<strong>{name}</strong> ({title})." if title else f"<strong>{name}.</strong>"
        fragments = _prepend_heading(heading, self._render_nodes(node.childNodes))
        return _wrap_block(
            f'div class="statement {node.thmName}"{self._format_id(node)}', fragments
        )

    def _render_float(self, node: Node) -> list[str]:
        fragments = self._render_nodes(node.childNodes)
        if node.nodeName == "table":  # move the caption above the table
            fragments.sort(key=lambda fragment: not fragment.startswith("<figcaption"))
        captions = node.getElementsByTagName("caption")
        id_attribute = self._format_id(captions[0]) if captions else ""
        return _wrap_block(f"figure{id_attribute}", fragments)

    def _render_table(self, node: Node) -> str:
        rows = [
            [
                markup.Cell(
                    self.render_line(cell.childNodes),
                    cell.style.get("text-align") == "right",
                    cell.attributes.get("colspan", 1),
                )
                for cell in row
            ]
            for row in node
        ]
        rows = [row for row in rows if any(cell.html for cell in row)]
        return markup.render_table(rows[:1], rows[1:])

    def _extract_tex(self, node: Node) -> str:
        """Return the TeX of the formula `node` for MathJax, with its values substituted."""
        tex = re.sub(r"\s+", " ", re.sub(r"\\label\{.*?\}", "", node.source))
        if match := re.search(r"\\(?:ref|eqref|cite|src|notebook)\b", tex):
            raise _build_unsupported_error(node, match[0], "Write it outside the formula.")
        delimiters = r"^(?:\$|\\\[|\\begin\{equation\*?\})|(?:\$|\\\]|\\end\{equation\*?\})$"
        tex = re.sub(delimiters, "", tex.strip()).strip()
        return _VALUE_COMMAND.sub(
            lambda match: self._resolver.render_math_value(match[1] or match[2]), tex
        )

    def _render_equation(self, node: Node) -> Block:
        number = (
            f"<span>({self.render_line(node.ref)})</span>" if node.nodeName == "equation" else ""
        )
        formula = markup.render_display_math(self._extract_tex(node))
        return Block(f'<div class="equation"{self._format_id(node)}>{formula}{number}</div>')
