"""`--quick`: a test is skipped at the moment when it, or one of its fixtures, would start a program."""

import sys
from pathlib import Path

import pytest

# Libraries ask these for a fact, and they end at once.
_LOOK_UPS = {"ldconfig", "fc-match", "fc-list", "git", "uname"}


class Quick:
    def __init__(self):
        self._refused = None
        # A fixture that several tests share fails once, and pytest gives each of them the same exception.
        self._causes = {}

    def pytest_collection_finish(self):
        sys.addaudithook(self._refuse)

    def _refuse(self, event, arguments):
        if event == "subprocess.Popen" and (name := Path(str(arguments[0])).name) not in _LOOK_UPS:
            self._refused = name
            # A skip would not come back from another thread.
            raise PermissionError(f"--quick does not start {name}")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        error = call.excinfo and call.excinfo.value
        name, self._refused = self._refused or self._causes.get(error), None
        if name and error:
            self._causes[error] = name
            try:
                pytest.skip(f"it starts {name}")
            except pytest.skip.Exception:
                call.excinfo = pytest.ExceptionInfo.from_current()
