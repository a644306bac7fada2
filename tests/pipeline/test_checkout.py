"""Properties of the checkout's committed files."""

import re

from compendium.project import ROOT
from pipeline.checkout import LOCK_FILE, get_version


def test_citation_file_has_project_version():
    assert f"version: {get_version()}\n" in (ROOT / "CITATION.cff").read_text()


def test_generated_files_contain_no_local_path():
    paths = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("paper/generated/*")]
    local_path = re.compile(rf"site-packages|/tmp/[\w-]+/|/home/\w+/|{re.escape(str(ROOT))}/")
    assert [path.name for path in paths if local_path.search(path.read_text("utf-8"))] == []
    assert "://" not in LOCK_FILE.read_text()
