"""Parse a LaTeX document into a plasTeX tree, with macros expanded and counters evaluated.

Only TeX can process paper/results.tex. The commands below replace it, and remain in the tree as
nodes for `renderer`. A command that is added to results.tex must also be added here.
"""

import re
from typing import Any

from plasTeX import Command, Environment, TeXDocument
from plasTeX.Logging import disableLogging
from plasTeX.TeX import TeX

from compendium.project import PAPER, BuildError
from pipeline.paper import macros

# The argument signature of each command, in plasTeX's notation.
_COMMAND_SIGNATURES = {
    "val": "key:str",
    "src": "",
    "version": "",
    "notebook": "name:str",
    "claim": "key:str self",
    "recorded": "kind:str name:str",
    "recordedcaption": "kind:str name:str",
    "recordedsource": "kind:str name:str",
    "cite": "[ note ] keys:list:str",
    "bibliography": "files:str",
    "textcolor": "colour:str self",
    "url": "url:url",
    "href": "url:url self",
    "pdfbookmark": "[ level:str ] text:nox name:nox",
    "hypersetup": "settings:nox",
    "newcolumntype": "name:nox [ count:str ] definition:nox",
    "setlength": "name:nox length:nox",
}
_RESULT_MACROS = r"""
\newcommand{\hotdiceiflinked}[2]{#1}
\newcommand{\result}[3][]{\begin{#2}\recorded{#2}{#3}%
  \caption{\recordedcaption{#2}{#3} (Notebook~\recordedsource{#2}{#3})}\label{#2:#3}\end{#2}}
\newcommand{\printed}[4][]{\begin{#2}\recorded{#2}{#3}%
  \caption{#4 (Notebook~\recordedsource{#2}{#3})}\label{#2:#3}\end{#2}}
\newcommand{\stack}[2]{{\def\\{ }#2}}
\newcommand{\verdict}[1]{\multicolumn{5}{l}{\textbf{#1}}\\}
"""
_PACKAGES = ["amsmath", "amsthm", "longtable"]


class usepackage(Command):  # plasTeX takes a command's name from its class
    """A no-op, so that the renderer rejects any command of a package outside `_PACKAGES`."""

    args = "[ options:nox ] names:nox"


class refstepcounter(Command):
    r"""Increment a counter and bind the next \label to it, which plasTeX's version omits."""

    args = "name:str"

    def postParse(self, tex: TeX) -> None:
        self.counter = self.attributes["name"]
        self.refstepcounter(tex)
        super().postParse(tex)


class landscape(Environment):
    blockType = True


def read_source(name: str) -> str:
    r"""Return the LaTeX of paper/`name`.tex, with each \input expanded recursively."""
    if name == "results":
        ledger = macros.render_tex_files()["ledger.tex"]
        return _RESULT_MACROS + ledger[ledger.index(r"\newcommand{\ledger") :]
    path = PAPER / f"{name.removesuffix('.tex')}.tex"
    if not path.is_file():
        raise BuildError(f"the paper reads {name}, but there is no paper/{name}.tex")
    return re.sub(
        r"\\input\{(.+?)\}|\\.|%.*",  # matching comments skips any \input inside one
        lambda match: read_source(match[1]) if match[1] else match[0],
        path.read_text("utf-8"),
    )


def parse_latex(latex: str) -> Any:
    """Return the `TeXDocument` of `latex`."""
    disableLogging()  # plasTeX only warns of an unknown command; the renderer raises an error
    document = TeXDocument()
    document.charsubs = []  # or plasTeX would convert the primes in formulas to curly quotes
    tex = TeX(document)
    context = document.context
    for package in _PACKAGES:
        context.loadPythonPackage(document, package, {})
    for name, signature in _COMMAND_SIGNATURES.items():
        context.addGlobal(name, type(name, (Command,), {"args": signature}))
    for macro in (usepackage, refstepcounter, landscape):
        context.addGlobal(macro.__name__, macro)
    return tex.input(latex).parse()
