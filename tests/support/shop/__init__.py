"""Django's admin over a table of customers, served on loopback. Its database is the judge of what a flow did."""

import contextlib
import os
import sqlite3
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

USER, PASSWORD = "clerk", "correct-horse-7"


@dataclass
class Shop:
    url: str
    folder: Path

    def query(self, sql, *values):
        with contextlib.closing(sqlite3.connect(self.folder / "shop.sqlite3", timeout=30)) as database, database:
            return database.execute(sql, values).fetchall()


@contextlib.contextmanager
def django_shop(folder):
    command = [sys.executable, "-m", f"{__name__}.server", str(folder)]
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[3])}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Shop(f"http://127.0.0.1:{int(process.stdout.readline())}", Path(folder))
        finally:
            process.kill()
