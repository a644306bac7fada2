import json
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock

from pipeline import site
from pipeline.paper import citation


class BuiltSite(NamedTuple):
    directory: Path
    broken_links: list[str]


@pytest.fixture(scope="session")
def built_site(tmp_path_factory, request):
    """The site, built with no public URL. All xdist workers share one build."""
    shared_directory = tmp_path_factory.getbasetemp()
    if hasattr(request.config, "workerinput"):
        shared_directory = shared_directory.parent
    directory, report_path = shared_directory / "site", shared_directory / "broken-links.json"
    with FileLock(shared_directory / "site.lock"), pytest.MonkeyPatch.context() as patch:
        patch.delenv(citation.SITE_URL_VARIABLE, raising=False)
        if not report_path.exists():
            report_path.write_text(json.dumps(site.build_unchecked_site(directory)))
    return BuiltSite(directory, json.loads(report_path.read_text()))


@pytest.fixture
def site_directory(built_site):
    return built_site.directory
