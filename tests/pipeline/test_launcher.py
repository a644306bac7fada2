"""`./run` itself, up to the point where it executes the build."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

import pytest

from compendium.project import ROOT


@pytest.fixture
def launcher(tmp_path):
    """`./run` as a module, in a minimal checkout. Its subprocesses are mocked: the module that each
    would run is appended to `calls`, and the one named by `failing_module` fails."""
    checkout = tmp_path / "études"
    checkout.mkdir()
    for name in ("run", ".python-version", "pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / name, checkout)
    module = ModuleType("run")
    module.__file__ = str(checkout / "run")
    exec((ROOT / "run").read_text(), vars(module))
    module.calls, module.failing_module = [], None

    def record_call(command, cwd):
        module.calls.append(command[2])
        return command[2] == module.failing_module

    module.subprocess = SimpleNamespace(call=record_call)
    return module


@pytest.mark.parametrize("minor_version", [11, 14, 99])
def test_other_python_version_prints_the_uv_command(minor_version):
    script = (
        f"import runpy, sys; sys.version_info = (3, {minor_version}); "
        "runpy.run_path('run', {}, '__main__')"
    )
    command = [sys.executable, "-c", script, "report", "my rules.toml"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1
    assert f"needs Python 3.15, and this is 3.{minor_version}." in result.stderr
    assert 'uv run --no-project --python 3.15 python run report "my rules.toml"\n' in result.stderr


def test_launcher_needs_only_old_syntax_and_the_standard_library():
    nodes = list(ast.walk(ast.parse((ROOT / "run").read_text(), feature_version=(3, 4))))
    assert not any(isinstance(node, ast.JoinedStr | ast.ImportFrom) for node in nodes)
    imports = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert imports and imports <= sys.stdlib_module_names


@pytest.mark.parametrize(
    "system, machine, platform_tag, libc, expected",
    [
        ("darwin", "x86_64", "macosx-11.0-universal2", "", "no wheels for Intel Macs"),
        ("win32", "ARM64", "win-arm64", "", "no wheels for Windows on Arm"),
        ("linux", "x86_64", "linux-x86_64", "musl", "no wheels for Linux with musl"),
        ("linux", "armv7l", "linux-armv7l", "glibc", "no wheels for linux-armv7l"),
        ("darwin", "arm64", "macosx-11.0-universal2", "", "supported"),
        ("win32", "AMD64", "win-amd64", "", "supported"),
        ("linux", "aarch64", "linux-aarch64", "glibc", "supported"),
    ],
)
def test_platform_is_checked_first(launcher, system, machine, platform_tag, libc, expected):
    launcher.sys = SimpleNamespace(platform=system, version_info=sys.version_info, exit=sys.exit)
    launcher.platform = SimpleNamespace(machine=lambda: machine, libc_ver=lambda: (libc, ""))
    launcher.sysconfig = SimpleNamespace(get_platform=lambda: platform_tag)
    launcher.ensure_venv = lambda: sys.exit("supported")
    with pytest.raises(SystemExit, match=expected):
        launcher.main()


def test_pip_is_used_if_uv_fails(launcher):
    launcher.failing_module = "uv"
    launcher.ensure_venv()
    assert launcher.calls == ["venv", "pip", "uv", "pip", "pip"]
    assert Path(launcher.STAMP_FILE).read_bytes()


@pytest.mark.parametrize("kind", ["environment", "file", "symlink"])
def test_unmanaged_venv_is_not_modified(launcher, tmp_path, kind):
    venv_path = Path(launcher.VENV)
    user_file = venv_path if kind == "file" else venv_path / "pyvenv.cfg"
    if kind == "symlink":  # even to the .venv of another checkout
        (tmp_path / "hotdice-stamp").write_text("another digest")
        venv_path.symlink_to(tmp_path)
    user_file.parent.mkdir(exist_ok=True)
    user_file.write_text("user content")
    with pytest.raises(SystemExit, match="was not created by ./run"):
        launcher.ensure_venv()
    assert user_file.read_text() == "user content" and launcher.calls == []


def test_venv_is_recreated_after_an_upgrade_or_a_failed_installation(launcher):
    stale_file = Path(launcher.VENV, "lib", "stale.py")
    stale_file.parent.mkdir(parents=True)
    stale_file.touch()
    Path(launcher.STAMP_FILE).write_text("digest of another lock")
    launcher.failing_module = "venv"
    with pytest.raises(SystemExit, match="could not create"):
        launcher.ensure_venv()
    assert not stale_file.exists()
    Path(launcher.VENV, "pyvenv.cfg").touch()
    launcher.failing_module = None
    launcher.ensure_venv()
    assert os.listdir(launcher.VENV) == ["hotdice-stamp"]
    assert Path(launcher.STAMP_FILE).read_bytes()
