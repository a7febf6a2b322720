"""The package as users get it: a wheel, installed away from the checkout beside borrowed dependencies."""

import os
import shutil
import subprocess
import venv
from pathlib import Path

import pytest

from tests.support.plugins import pip_install

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A virtual environment's folder of packages."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=True)
    site = next(folder.glob("lib/*/site-packages"))
    pip_install(ROOT, site)
    # The .pth files of a folder that is added this way are not read, so the checkout stays out of reach.
    (site / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    _, script = (site / "bin" / "gui-agent").read_text().split("\n", 1)
    shutil.rmtree(site / "bin")
    (folder / "bin" / "gui-agent").write_text(f"#!{folder}/bin/python\n{script}")
    (folder / "bin" / "gui-agent").chmod(0o755)
    return site


@pytest.fixture
def shell(installed, tmp_path):
    """Runs a script in an empty folder, with the installed `gui-agent` and `python`."""

    def run(script):
        path = f"{installed.parents[2] / 'bin'}:{os.environ['PATH']}"
        variables = {**os.environ, "PATH": path, "PYTHONPATH": "", "GUI_AGENT_TIMEOUT": "60"}
        options = {"cwd": tmp_path, "env": variables, "stdin": subprocess.DEVNULL}
        ran = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, **options)
        assert ran.returncode == 0, f"{script}\n{ran.stdout}\n{ran.stderr}"
        return ran.stdout

    return run
