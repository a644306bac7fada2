"""The paths of the project's directories, the list of notebooks, and `BuildError`."""

from pathlib import Path

# An installed wheel has no checkout. It bundles the files that notebooks read, in the same layout.
_BUNDLE_DIRECTORY = Path(__file__).resolve().with_name("carried")
IS_INSTALLED = _BUNDLE_DIRECTORY.is_dir()
ROOT = _BUNDLE_DIRECTORY if IS_INSTALLED else _BUNDLE_DIRECTORY.parents[2]
NOTEBOOKS = ROOT / "notebooks"
PUBLISHED = NOTEBOOKS / "published"
FIGURES = ROOT / "figures"
SLIDES = FIGURES / "slides"
PAPER = ROOT / "paper"
GENERATED = PAPER / "generated"
PAPER_FIGURES = PAPER / "figures"
REFERENCES = PAPER / "references.bib"

# The environment variable for a notebook's output directory. If unset, nothing is written.
OUTPUT_VARIABLE = "COMPENDIUM_OUTPUT"
# The prefixes of a notebook's notice and answer for non-default parameters.
NOTICE_PREFIX = "> **This run has"
ANSWER_PREFIX = "**Answer for this run.**"


class BuildError(Exception):
    """A build failure that the user must fix. The message names the cause."""


def list_notebooks(*selectors: str) -> list[str]:
    """Return the notebooks that `selectors` give by number, name or path; by default, all."""
    directory, suffix = (GENERATED, "json") if IS_INSTALLED else (NOTEBOOKS, "py")
    names = sorted(path.stem for path in directory.glob(f"[0-9][0-9]-*.{suffix}"))
    names_by_selector = {name[:2]: name for name in names} | {name: name for name in names}
    try:
        return [names_by_selector[Path(selector).stem.zfill(2)] for selector in selectors] or names
    except KeyError as error:
        raise BuildError(f"there is no notebook {error}; there are {', '.join(names)}") from None
