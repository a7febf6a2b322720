"""Processes come and go while they are looked at."""

import os
from contextlib import suppress

import psutil


def below(pid=None):
    return psutil.Process(pid or os.getpid()).children(recursive=True)


def living(processes, name=""):
    found = []
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE and process.name().startswith(name):
                found.append(process)
    return found
