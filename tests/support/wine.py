"""Windows's own Python under Wine, on a sandbox's display. What is downloaded is kept in .venv/wine."""

import contextlib
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.support.desktop import open_sandbox

ROOT = Path(__file__).parents[2]
_KEPT = ROOT / ".venv" / "wine"
_PYTHON = _KEPT / "python"


def _install():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    stamp = _KEPT / hashlib.sha256(repr(needs).encode()).hexdigest()[:12]
    if stamp.exists():
        return
    _KEPT.mkdir(exist_ok=True)
    if not (_PYTHON / "python.exe").exists():
        assert shutil.which("micromamba"), "Python for Windows comes from conda-forge. Install micromamba."
        create = "micromamba create -qy --platform win-64 -c conda-forge python=3.11 tk -p".split()
        subprocess.run([*create, _PYTHON], check=True)
    uv = shutil.which("uv", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    target = "--python-platform x86_64-pc-windows-msvc --python-version 3.11 --target".split()
    install = [uv, "pip", "install", "-q", "-c", ROOT / "constraints.txt", *target, _PYTHON / "Lib/site-packages"]
    subprocess.run([*install, *needs, "pytest"], check=True)
    stamp.touch()


def _add_random_numbers(system):
    """Wheels that are written in Rust call ProcessPrng, which Wine has only from version 9."""
    if not (system / "bcryptprimitives.dll").exists():
        (system / "prng.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        link = "x86_64-w64-mingw32-ld --dll -e 0 -o bcryptprimitives.dll prng.def"
        subprocess.run(link.split(), cwd=system, check=True)


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    def __init__(self, sandbox, folder):
        self.sandbox, self.folder = sandbox, folder
        self.variables = {
            **sandbox.environment,
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(_KEPT / "prefix"),
            "WINEDEBUG": "-all",
            # numpy needs more of the C library than Wine's own has.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b",
            "WINEPATH": windows_path(_PYTHON / "Library/bin"),
            "TCL_LIBRARY": windows_path(next(_PYTHON.glob("Library/lib/tcl*/init.tcl")).parent),
            "PYTHONPATH": windows_path(ROOT),
            "PYTHONPYCACHEPREFIX": windows_path(_KEPT / "bytecode"),
            "GUI_AGENT_HOME": windows_path(folder / "home"),
        }

    def run(self, *command, **how):
        how = {"stdin": subprocess.DEVNULL, "capture_output": True, "timeout": 420, "check": False, **how}
        return subprocess.run(command, env=self.variables, cwd=self.folder, **how)

    def python(self, *arguments):
        """With its output piped, and so in the code page 1252."""
        # Wine hands its own standard error to each program that is opened, which would hold a pipe open.
        with tempfile.TemporaryFile("w+", encoding="cp1252", errors="replace") as errors:
            streams = {"capture_output": False, "stdout": subprocess.PIPE, "stderr": errors}
            done = self.run("wine", _PYTHON / "python.exe", *arguments, encoding="cp1252", errors="replace", **streams)
            errors.seek(0)
            done.stderr = errors.read()
        return done


@contextlib.contextmanager
def windows(folder):
    _install()
    with open_sandbox(folder) as sandbox:
        wine = Wine(sandbox, folder)
        quietly = {"capture_output": False, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
        (_KEPT / "prefix").mkdir(exist_ok=True)
        try:
            # Wine's own services would hold open the pipe of whichever command starts them.
            wine.run("wineserver", "--persistent", **quietly)
            wine.run("wine", "winecfg", "-v", "win10", **quietly)
            _add_random_numbers(_KEPT / "prefix/drive_c/windows/system32")
            yield wine
        finally:
            wine.run("wineserver", "--kill")
