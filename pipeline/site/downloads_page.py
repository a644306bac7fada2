"""The Downloads page, which links to the files that `downloads` writes."""

from html import escape
from pathlib import Path

from hotdice import rulebook
from pipeline.build import package
from pipeline.paper import typesetting
from pipeline.paper.citation import ProjectMetadata
from pipeline.site import downloads, web_app


def render_page(metadata: ProjectMetadata, site_directory: Path) -> list[str]:
    """Return the page's Markdown blocks. `site_directory` must already contain the downloads."""

    def render_link(path: Path) -> str:
        url = path.relative_to(site_directory).as_posix()
        return f'<a href="{url}" download>{escape(path.name)}</a>'

    python_version = package.get_python_version()
    directory = site_directory / "downloads"
    wheel, sdist = downloads.find_wheel(site_directory), next(directory.glob("*.tar.gz"))
    paper_descriptions = {
        site_directory / "paper" / typesetting.PDF.name: "the paper",
        site_directory / "paper" / typesetting.SUPPLEMENT.name: "its supplement",
        directory / "hotdice-arxiv.zip": "the paper's LaTeX source, as arXiv takes it",
    }
    paper_items = [
        f"- {render_link(path)} is {description}."
        for path, description in paper_descriptions.items()
        if path.exists()
    ]
    app_links = [
        render_link(site_directory / web_app.get_page_url(preset)) for preset in rulebook.SUMMARIES
    ]
    return [
        "# Downloads",
        f"Everything here is version {metadata.full_version}, under the [MIT licence](LICENSE).",
        "## The command and the library",
        f"{render_link(wheel)} is all that a player needs, with Python {python_version}. In the "
        "folder where you saved it, type these lines, and then see "
        "[the command line](docs/command-line.md). In each new terminal, type the second again.",
        f"```sh\npython{python_version} -m venv ~/hotdice-env\n. ~/hotdice-env/bin/activate\n"
        f"pip install {wheel.name}\nhotdice farkle advise 114 --held 150 --goal turn\n```",
        "[Installation](docs/install.md) has the lines for "
        "[Windows](docs/install.md#the-package), and says "
        f"[how to get Python {python_version}](docs/install.md#getting-python).",
        "## Example files",
        f"{render_link(directory / 'hotdice-examples.zip')} holds the "
        "[rules files](docs/rules.md), [game logs](docs/logs.md) and other files that the manual's "
        "examples read. Unpack it in the folder where you type them.",
        "## The page for the table",
        "Each of these is [a whole game in one file](docs/page.md), which needs no network: "
        f"{', '.join(app_links)}.",
        "## The paper",
        "\n".join(paper_items),
        "## The source",
        f"{render_link(sdist)} is the whole project: the library, the notebooks, the paper and the "
        "tests. The last line below rebuilds every result; [Building](docs/building.md) has the "
        "other commands. One notebook needs only the wheel, as the top of its page shows.",
        f"```sh\ntar xf {sdist.name}\ncd {sdist.name.removesuffix('.tar.gz')}\n./run\n```",
        "## For your own document",
        f"- {render_link(directory / 'hotdice-latex.zip')} is a LaTeX package with every "
        "[number, table and figure](keys.md) by key.\n"
        f"- {render_link(directory / 'values.json')} has every number, for Markdown, Word or a "
        "program. [Each table](keys.md#tables) comes as CSV.\n"
        f"- {render_link(directory / 'hotdice.bib')} has a BibTeX entry for the project and for "
        "each figure and table.",
        "[How to cite](docs/citing.md) shows them in use. The project's entry is:",
        f"```bibtex\n{metadata.format_project_entry()}```",
    ]
