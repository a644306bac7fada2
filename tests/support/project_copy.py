"""A copy of the checkout, which a test can edit and build."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from compendium.project import ROOT

FAST_NOTEBOOK = "02-three-of-a-kind"  # a real notebook that solves no table


class ProjectCopy:
    """A copy in `root`, with its own code and cache. Paths are relative to `root`."""

    def __init__(self, root):
        self.root = root
        # An edited library would delete other tests' tables from a shared cache, as stale.
        self.environment = {"PYTHONPATH": str(root / "src"), "HOTDICE_CACHE": str(root / "cache")}
        for directory in ("src", "pipeline", "notebooks", "paper", "figures"):
            shutil.copytree(ROOT / directory, root / directory)
        for path in filter(Path.is_file, ROOT.glob("[!.]*")):
            shutil.copy(path, root)

    def replace_text(self, path, old, new):
        text = (self.root / path).read_text("utf-8")
        assert old in text
        (self.root / path).write_text(text.replace(old, new), "utf-8")

    def append_text(self, path, text):
        """Append `text` to the file at `path`, which must exist."""
        with open(self.root / path, "r+b") as file:
            file.seek(0, os.SEEK_END)
            file.write(text.encode())

    def read_line(self, path, line_number):
        return (self.root / path).read_text("utf-8").splitlines()[int(line_number) - 1]

    def write_trial_notebook(self, *cells):
        """Write notebooks/50-trial.py: a cell that creates `nb`, and then `cells`."""
        first_cell = 'from compendium.notebook import Notebook\nnb = Notebook("50-trial")'
        text = "".join(f"# %%\n{cell}\n\n" for cell in [first_cell, *cells])
        (self.root / "notebooks/50-trial.py").write_text(text)

    def start_python(self, *arguments):
        """Start Python in its own process group, with standard error merged into its output."""
        return subprocess.Popen(
            [sys.executable, *arguments],
            cwd=self.root,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run_python(self, *arguments, expected_status=0):
        process = self.start_python(*arguments)
        output, _ = process.communicate()
        assert process.returncode == expected_status, output
        return output

    def run_command(self, *arguments, expected_status=0):
        """Run the equivalent of `./run ARGUMENTS`, and return its output."""
        output = self.run_python("-m", "compendium", *arguments, expected_status=expected_status)
        assert "Traceback" not in output
        return output

    def run_failing(self, *arguments):
        """Run a command that must exit with status 1, and return its output."""
        return self.run_command(*arguments, expected_status=1)
