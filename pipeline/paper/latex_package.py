"""The standalone LaTeX package: every value, table and figure by key, for use in any document."""

import csv
import io
import re
import zipfile
from itertools import groupby
from operator import attrgetter

from compendium import results
from compendium.project import FIGURES, PAPER, ROOT
from pipeline.paper import keys, macros
from pipeline.paper.citation import ProjectMetadata

FIGURE_DIRECTORY = "hotdice-figures"

_INDEX_TEMPLATE = r"""%% Every key of the package, in use. Run pdflatex, bibtex, and pdflatex twice.
\documentclass{article}
\usepackage{hotdice}
\usepackage[numbers]{natbib}
\usepackage[hidelinks]{hyperref}
\newcommand{\key}[2]{\par\hangindent=2em\noindent\texttt{#1}\quad#2\par}
\begin{document}
\raggedright
\section*{The keys of hotdice \hotdiceversion}
Each number, table and figure of \cite{hotdice} follows its key.
%s
\clearpage
\bibliographystyle{plainnat}
\bibliography{hotdice}
\end{document}
"""


def build_package_files(site_url: str) -> dict[str, bytes]:
    """Return paper/hotdice.sty with the generated macros inlined, and the figures, by path."""
    tex_files = macros.render_tex_files()
    style = (PAPER / "hotdice.sty").read_text("utf-8")
    style = style.replace("{../figures/}", f"{{{FIGURE_DIRECTORY}/}}")
    style = style.replace(r"\hotdiceaddress{}", rf"\hotdiceaddress{{{site_url}}}")
    style = re.sub(r"\\input\{generated/(\w+)\}\n", lambda line: tex_files[f"{line[1]}.tex"], style)
    figure_paths = [FIGURES / f"{name}.pdf" for name in results.collect_records("figures")]
    return {"hotdice.sty": style.encode()} | {
        f"{FIGURE_DIRECTORY}/{path.name}": path.read_bytes() for path in figure_paths
    }


def _render_index_tex(index: list[keys.Key]) -> str:
    lines = []
    for (kind, notebook), group in groupby(index, attrgetter("kind", "notebook")):
        if kind == "value":
            lines.append(rf"\subsection*{{Numbers of notebook {notebook}}}")
        for name in (key.name for key in group):
            if kind == "value":
                lines.append(rf"\key{{{name}}}{{\hotdicevalue{{{name}}}}}")
            else:
                lines.append(rf"\clearpage\key{{{name}}}{{({kind})}}\hotdice{kind}[!ht]{{{name}}}")
    return _INDEX_TEMPLATE % "\n".join(lines)


def _render_index_csv(index: list[keys.Key]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows([keys.Key._fields, *index])
    return buffer.getvalue()


def build_archive(metadata: ProjectMetadata) -> bytes:
    """Return the package as a zip archive, to unpack beside a document."""
    index = keys.build_index()
    contents = build_package_files(metadata.site_url) | {
        "hotdice.bib": metadata.format_bibliography().encode(),
        "hotdice-keys.tex": _render_index_tex(index).encode(),
        "hotdice-keys.csv": _render_index_csv(index).encode(),
        "hotdice-LICENSE.txt": (ROOT / "LICENSE").read_bytes(),
    }
    return create_zip(contents)


def create_zip(contents: dict[str, bytes]) -> bytes:
    """Return a zip archive of `contents`, by path. Fixed timestamps make it reproducible."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in contents.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = 0o644 << 16  # the high 16 bits are the Unix file mode
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
