"""Citation metadata and BibTeX entries, from CITATION.cff and the site's public URL."""

import os
import re
from dataclasses import dataclass

lazy import yaml

from compendium import results
from compendium.project import ROOT, BuildError
from compendium.results import Record
from pipeline.checkout import get_commit_hash, get_version
from pipeline.paper import macros

SITE_URL_VARIABLE = "HOTDICE_ADDRESS"
REPOSITORY_VARIABLE = "GITHUB_REPOSITORY"


def get_site_url() -> str:
    """Return the site's public URL with a trailing slash, or an empty string if it is unset."""
    url = os.environ.get(SITE_URL_VARIABLE, "").strip()
    if url and not re.fullmatch(r"https?://[\w.:-]+(/[\w.~/-]*)?", url, re.ASCII):
        raise BuildError(
            f"{SITE_URL_VARIABLE} must be the URL of the site's directory: https://, a host and a "
            f"path of letters, digits and . _ ~ - /. It is {url!r}"
        )
    return url and url.rstrip("/") + "/"


def get_repository_name() -> str:
    """Return the OWNER/NAME that a GitHub workflow sets, or an empty string outside one."""
    name = os.environ.get(REPOSITORY_VARIABLE, "").strip()
    if name and not re.fullmatch(r"[\w.-]+/[\w.-]+", name, re.ASCII):
        raise BuildError(f"{REPOSITORY_VARIABLE} must be OWNER/NAME. It is {name!r}")
    return name


@dataclass(frozen=True)
class ProjectMetadata:
    """What a citation of the project needs. `year` is that of the release, not of the build."""

    title: str
    author: str
    year: str
    version: str
    site_url: str
    commit: str = ""
    repository: str = ""  # on GitHub, as OWNER/NAME

    @property
    def full_version(self) -> str:
        """The version and the commit, such as "0.3.0, commit 1a2b3c4"."""
        return f"{self.version}, commit {self.commit}" if self.commit else self.version

    def _format_entry(
        self, key: str, label_field: dict[str, str], title: str, published_as: str, page: str
    ) -> str:
        """Return a @misc entry, whose label BibTeX derives from `label_field`."""
        fields = {
            **label_field,
            "title": f"{{{macros.convert_to_tex(title)}}}",
            "howpublished": published_as,
            "year": self.year,
            "url": self.site_url and self.site_url + page,
        }
        lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text)
        return f"@misc{{{key},\n{lines}}}\n"

    def format_project_entry(self) -> str:
        author_field = {"author": f"{{{self.author}}}"}
        published_as = f"Version {self.full_version}"
        return self._format_entry("hotdice", author_field, self.title, published_as, page="")

    def format_result_entry(self, kind: str, name: str, record: Record) -> str:
        """Return the entry of a figure (key hotdice-NAME) or a table (key hotdice-table-NAME).

        Its label comes from its key, as plainnat has only 26 suffixes for one author and year.
        """
        notebook = record["notebook"]
        published_as = (
            f"{kind.capitalize()} in notebook {notebook[:2]} of {self.author}, "
            rf"\emph{{{macros.convert_to_tex(self.title)}}}, version {self.full_version}"
        )
        key = f"hotdice-{name}" if kind == "figure" else f"hotdice-{kind}-{name}"
        page = f"notebooks/{notebook}.html#{results.anchor(kind, name)}"
        title = record.get("title") or name
        return self._format_entry(key, {"key": key}, title, published_as, page)

    def format_bibliography(self) -> str:
        """Return the entries of the project and of every figure and table."""
        result_entries = [
            self.format_result_entry(kind, name, record)
            for kind in ("figure", "table")
            for name, record in results.collect_records(f"{kind}s").items()
        ]
        return "\n".join([self.format_project_entry(), *result_entries])


def load_project_metadata() -> ProjectMetadata:
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    if "date-released" not in citation:
        raise BuildError("CITATION.cff needs date-released, which gives citations their year")
    return ProjectMetadata(
        title=citation["title"],
        author=citation["authors"][0]["name"],
        year=str(citation["date-released"])[:4],
        version=get_version(),
        site_url=get_site_url(),
        commit=get_commit_hash(),
        repository=get_repository_name(),
    )
