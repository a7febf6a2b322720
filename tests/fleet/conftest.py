"""`gui-agent fleet` in this process and without Ray. Every call is pickled both ways."""

import pickle
import signal
import sys
from contextlib import nullcontext

import pytest

from gui_harness.cli.app import main
from gui_harness.fleet import running
from gui_harness.fleet.worker import Worker
from tests.support import small_sets


class Hand:
    def __init__(self, before_call):
        self._worker, self._before_call = Worker(), before_call

    def call(self, method, *arguments):
        self._before_call(method, *arguments)
        return pickle.loads(pickle.dumps(getattr(self._worker, method)(*pickle.loads(pickle.dumps(arguments)))))

    def stop(self):
        self._worker.stop()

    def kill(self):
        pass


@pytest.fixture
def without_ray(monkeypatch):
    def use(before_call=lambda *_: None):
        monkeypatch.setattr(running, "open_cluster", lambda *_: nullcontext(lambda: Hand(before_call)))

    use()
    return use


@pytest.fixture
def fleet(without_ray, monkeypatch, capsys, tmp_path):
    def run(*arguments, before_call=lambda *_: None):
        without_ray(before_call)
        monkeypatch.setattr(sys, "argv", ["gui-agent", "fleet", *map(str, arguments), "--json"])
        on_termination = signal.getsignal(signal.SIGTERM)
        with pytest.raises(SystemExit) as ended:
            main()
        signal.signal(signal.SIGTERM, on_termination)
        return small_sets.Ran(ended.value.code, *capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return run
