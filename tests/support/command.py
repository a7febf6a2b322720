"""Runs the command line in a process of its own."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = (sys.executable, "-m", "gui_harness")
# Importing takes longer than most commands, so each is forked from a process that has done only that.
_FORKS = multiprocessing.get_context("forkserver")
_PRELOADED = "cli.tasks cli.looking cli.setup harness session.replay session.rows".split()
_FORKS.set_forkserver_preload([*(f"gui_harness.{name}" for name in _PRELOADED), "pytest", __name__])


def gui_agent(*arguments, env=None, cwd=None):
    """As `subprocess.run` of `COMMAND`, with the output as text."""
    command = ["gui-agent", *map(str, arguments)]
    sys.audit("subprocess.Popen", command[0], command, cwd, env)
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "out"), Path(folder, "err")
        variables = dict(os.environ if env is None else env)
        process = _FORKS.Process(target=_run, args=(command, variables, cwd or Path.cwd(), outputs))
        process.start()
        try:
            process.join()
        finally:
            process.kill()
        return subprocess.CompletedProcess(command, process.exitcode, *(path.read_text() for path in outputs))


def _run(command, variables, folder, outputs):
    from gui_harness.cli import main

    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.path[:0] = filter(None, variables.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv = command
    main()
