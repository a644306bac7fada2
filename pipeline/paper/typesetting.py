"""Typeset the paper and its supplement, and install TeX if it is missing."""

import os
import platform
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from compendium.project import GENERATED, PAPER, PAPER_FIGURES, REFERENCES, BuildError
from hotdice._common import files
from pipeline.checkout import BUILD_DIRECTORY, create_temporary_directory
from pipeline.paper import latex_package, macros

PDF = PAPER / "hotdice.pdf"
SUPPLEMENT = PAPER / "hotdice-supplement.pdf"
DOCUMENTS = {PDF: "main", SUPPLEMENT: "supplement"}  # the stem of each PDF's LaTeX file

_APT_INSTALL = "apt-get install -y --no-install-recommends texlive-latex-recommended lmodern"
_INSTALL_COMMANDS = {
    "debian": f"sudo apt-get update && sudo {_APT_INSTALL}",
    "fedora": "sudo dnf install texlive-collection-latexrecommended texlive-lm",
    "arch": "sudo pacman -S texlive-latexrecommended texlive-fontsrecommended",
    "suse": "sudo zypper install texlive-collection-latexrecommended texlive-lm",
    "alpine": "sudo apk add texlive texmf-dist-latexrecommended texmf-dist-fontsrecommended",
    "darwin": "brew install --cask mactex-no-gui",
    "win32": "winget install MiKTeX.MiKTeX",
}
_FATAL_WARNING = re.compile(
    r"^(?:Overfull .*\n.*|LaTeX Warning: (?:Float too large|Label).*"
    r"|.*Warning: (?:Reference|Citation) .*|Warning--.*)",
    re.MULTILINE,
)
_ERROR = re.compile(r"^(?:! |\S+:\d+: ).*(?:\n.*){0,3}", re.MULTILINE)
# The auxiliary files that one pass writes for the next: labels, bookmarks and the bibliography.
_AUXILIARY_SUFFIXES = (".aux", ".out", ".toc", ".bbl")
_AUXILIARY_CACHE = BUILD_DIRECTORY / "latex"
_MAX_PASSES = 6
# Fixed timestamps make the PDF reproducible, and long log lines keep each message on one line.
_TEX_VARIABLES = {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1", "max_print_line": "1000"}


def has_tex() -> bool:
    style_files = ["lmodern.sty", "booktabs.sty", "microtype.sty"]
    if not all(map(shutil.which, ["pdflatex", "bibtex", "kpsewhich"])):
        return False
    paths = subprocess.run(["kpsewhich", *style_files], capture_output=True).stdout
    return len(paths.splitlines()) == len(style_files)


def get_install_command() -> str:
    """Return the shell command that installs TeX on this platform."""
    try:
        os_release = platform.freedesktop_os_release()
    except OSError:
        os_release = {}
    for name in [sys.platform, os_release.get("ID", ""), *os_release.get("ID_LIKE", "").split()]:
        if name in _INSTALL_COMMANDS:
            return _INSTALL_COMMANDS[name]
    return "tlmgr install collection-latexrecommended lm  # after installing TeX Live"


def ensure_tex() -> bool:
    """Install TeX with apt if it is missing and that is permitted. Return whether it is available.

    At a terminal, ask first. Otherwise install only as root, or if sudo needs no password.
    """
    if has_tex():
        return True
    if not shutil.which("apt-get"):
        return False
    is_interactive = bool(sys.stdin) and sys.stdin.isatty()
    sudo = []
    if os.geteuid() != 0:
        sudo = ["sudo"] if is_interactive else ["sudo", "-n"]
    if sudo and not shutil.which("sudo"):
        return False
    if "-n" in sudo and subprocess.run([*sudo, "true"], capture_output=True).returncode:
        return False
    command = " ".join([*sudo, _APT_INSTALL])
    if is_interactive:
        print(f"The paper needs TeX, which is missing. Run `{command}`? [y/N] ", end="", flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            return False
    print(f"The paper needs TeX, which is missing. Installing it: {command}", flush=True)
    for apt_command in ("apt-get update", _APT_INSTALL):
        arguments = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *apt_command.split(), "-qq"]
        subprocess.run(arguments, stdout=subprocess.DEVNULL)
    return has_tex()


def _read_auxiliary_files(directory: Path, stem: str) -> dict[str, bytes]:
    paths = [directory / f"{stem}{suffix}" for suffix in _AUXILIARY_SUFFIXES]
    return {path.name: path.read_bytes() for path in paths if path.exists()}


def compile_document(directory: Path, stem: str) -> bytes:
    """Run pdflatex and BibTeX on STEM.tex until the auxiliary files converge; return the PDF.

    Raise `BuildError` on an error, an overfull box, an undefined reference or a BibTeX warning.
    """

    def raise_on_messages(messages: list[str]) -> None:
        if messages:
            raise BuildError(f"{stem}.tex does not build cleanly:\n" + "\n".join(messages))

    def run_tool(*command: str) -> list[str]:
        """Run `command`, and return its fatal warnings."""
        environment = os.environ | _TEX_VARIABLES
        process = subprocess.run(command, cwd=directory, env=environment, capture_output=True)
        log = process.stdout.decode(errors="replace")
        if process.returncode:
            raise_on_messages(_ERROR.findall(log)[:1] or [log[-600:]])
        return _FATAL_WARNING.findall(log)

    pdflatex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-file-line-error"]
    for _ in range(_MAX_PASSES):
        previous_files = _read_auxiliary_files(directory, stem)
        latex_warnings = run_tool(*pdflatex, stem)  # a later pass may resolve them
        raise_on_messages(run_tool("bibtex", stem))
        if _read_auxiliary_files(directory, stem) == previous_files:
            break
    raise_on_messages(latex_warnings)
    return (directory / f"{stem}.pdf").read_bytes()


def list_tex_sources() -> list[Path]:
    """Return the paper's LaTeX files that are not generated."""
    return sorted({*PAPER.rglob("[!.]*.tex")} - {*GENERATED.glob("*.tex")})


def collect_inputs(site_url: str) -> dict[str, bytes]:
    """Return the content of every file that the documents may read, by relative path."""
    paths = [*list_tex_sources(), REFERENCES, *PAPER_FIGURES.glob("*.pdf")]
    return {
        **{path.relative_to(PAPER).as_posix(): path.read_bytes() for path in paths},
        **latex_package.build_package_files(site_url),
        f"{GENERATED.name}/ledger.tex": macros.render_tex_files()["ledger.tex"].encode(),
    }


def read_bibliography(document: Path) -> bytes:
    """Return the .bbl file of the last rendering of `document`."""
    return (_AUXILIARY_CACHE / f"{DOCUMENTS[document]}.bbl").read_bytes()


def _compile_copy(stem: str, site_url: str, auxiliary_files: dict[str, bytes]) -> bytes:
    """Compile a temporary copy of the inputs, cache its auxiliary files, and return the PDF."""
    with create_temporary_directory() as directory:
        for path, content in (collect_inputs(site_url) | auxiliary_files).items():
            files.write_atomically(directory / path, content)
        pdf = compile_document(directory, stem)
        for path, content in _read_auxiliary_files(directory, stem).items():
            files.write_atomically(_AUXILIARY_CACHE / path, content)
        return pdf


def render_pdf(site_url: str = "", document: Path = PDF) -> bytes:
    """Return the PDF of `document`, whose results link to `site_url` unless that is empty.

    It uses the same LaTeX package that readers download. It starts from the cached auxiliary
    files, so one pass suffices unless a label or a citation has changed.
    """
    stem = DOCUMENTS[document]
    if auxiliary_files := _read_auxiliary_files(_AUXILIARY_CACHE, stem):
        with suppress(BuildError):  # stale auxiliary files may have caused it
            return _compile_copy(stem, site_url, auxiliary_files)
    return _compile_copy(stem, site_url, {})


def write_pdf(document: Path) -> None:
    files.write_atomically(document, render_pdf(document=document))
