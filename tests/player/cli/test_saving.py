"""--save replaces a file only with --force, and never replaces an input file."""

import os
import stat
from pathlib import Path

import pytest

from hotdice import Farkle, InputError

SAVE_CARD_COMMAND = "farkle card head --rules facebook --save"
requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


@pytest.mark.parametrize(
    "command",
    [
        f"{SAVE_CARD_COMMAND} mine.toml",
        "yahtzee card four-rules --save mine.toml",
        "farkle chart --save mine.pdf",
        "page --rules short.toml --save mine.html",
    ],
)
def test_save_replaces_file_only_with_force(hotdice, command):
    Path("short.toml").write_text('base = "plain"\nboxes = ["chance"]')
    output_path = Path(command.split()[-1])
    output_path.write_text("edited by hand")
    assert "--force" in hotdice.run_failing(command)
    assert output_path.read_text() == "edited by hand"
    assert f"Saved {output_path}" in hotdice.run_text(f"{command} --force")
    saved_bytes = output_path.read_bytes()
    assert saved_bytes != b"edited by hand"
    assert (
        str(output_path) in hotdice.run_json(command).values()
        and output_path.read_bytes() == saved_bytes
    )


@requires_posix
@pytest.mark.parametrize("force", ["", "--force"])
@pytest.mark.parametrize(
    "command",
    [
        "farkle card --rules farkle-house.toml --save farkle-house.toml",
        "farkle card --rules farkle-house.toml --save link.toml",
        "farkle card farkle-card.toml --save ./farkle-card.toml",
        "yahtzee card --rules yahtzee-house.toml --save yahtzee-house.toml",
        "farkle chart --rules link.toml --save link.pdf",
        "page --rules farkle-house.toml --save link.html",
    ],
)
def test_save_never_overwrites_input(hotdice, command, force):
    for suffix in ("toml", "pdf", "html"):
        Path(f"link.{suffix}").symlink_to("farkle-house.toml")
    original_contents = {file: file.read_bytes() for file in Path().iterdir()}
    assert "was read" in hotdice.run_failing(f"{command} {force}")
    assert {file: file.read_bytes() for file in Path().iterdir()} == original_contents


@requires_posix
def test_save_follows_symlink_and_preserves_mode(hotdice):
    Path("real.toml").write_text("old")
    Path("real.toml").chmod(0o600)
    Path("link.toml").symlink_to("real.toml")
    hotdice.run_text(f"{SAVE_CARD_COMMAND} link.toml --force")
    assert Path("link.toml").is_symlink() and "bank" in Path("real.toml").read_text()
    assert stat.S_IMODE(Path("real.toml").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "output_path", ["farkle.txt/card.toml", "directory.toml", "x" * 300 + ".toml"]
)
def test_unwritable_path_exits_with_status_1(hotdice, output_path):
    Path("directory.toml").mkdir()
    status, stdout, stderr = hotdice.run(f"{SAVE_CARD_COMMAND} {output_path} --force")
    assert (status, stdout) == (1, "") and "cannot write it" in stderr


def test_force_requires_save(hotdice):
    assert "needs --save" in hotdice.run_failing("farkle chart --force")


def test_distribution_save_requires_csv_and_replace_for_different_content(tmp_path):
    distribution, output_path = Farkle("facebook").distribution(), tmp_path / "t.csv"
    with pytest.raises(InputError, match=r"saved as \.csv"):
        distribution.save(tmp_path / "t.xlsx")
    output_path.write_text("mine")
    with pytest.raises(InputError, match="replace=True"):
        distribution.save(output_path)
    distribution.save(output_path, replace=True)
    distribution.save(output_path)
    assert [*tmp_path.iterdir()] == [output_path] and output_path.read_text().startswith(
        "score,chance\n"
    )
