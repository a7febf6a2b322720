"""For pytest: the `gui` fixture, and `test_*.flow` files as tests. Every pytest loads this, so it imports little."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from gui_harness.core.events import Event
    from gui_harness.core.result import Result
    from gui_harness.harness import Harness

_RESULTS = pytest.StashKey[list["Result"]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("gui-harness").addoption(
        "--gui-desktop", default="sandbox", metavar="SPEC", help="The desktop for flows and `gui` (default: sandbox)."
    )


@pytest.fixture
def gui_options() -> Mapping[str, Any]:
    """Arguments for each test's `Harness`. Override it in conftest.py."""
    return {}


@pytest.fixture
def gui_variables() -> Mapping[str, str]:
    """The variables of `test_*.flow` files. Override it in conftest.py."""
    return {}


@pytest.fixture
def gui(request: pytest.FixtureRequest, gui_options: Mapping[str, Any], tmp_path: Path) -> Iterator[Harness]:
    """A `Harness` on a fresh desktop, with `tmp_path` as its work folder."""
    from gui_harness.core.events import RunFinished
    from gui_harness.harness import Harness

    options = {"desktop": request.config.getoption("gui_desktop"), "work_dir": tmp_path, **gui_options}
    results = request.node.stash[_RESULTS] = []
    listener = options.pop("on_event", None)

    def keep_results(event: Event) -> None:
        if isinstance(event, RunFinished):
            results.append(event.result)
        if listener:
            listener(event)

    with Harness(**options, on_event=keep_results) as harness:
        yield harness


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    return FlowFile.from_parent(parent, path=file_path) if file_path.match("test_*.flow") else None


class FlowFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        def replay(gui: Harness, gui_variables: Mapping[str, str]) -> None:
            from gui_harness.core.errors import HarnessError

            try:
                result = gui.replay(self.path, variables=gui_variables)
                failure = None if result.success else _account(result)
            except HarnessError as error:
                failure = str(error)
            if failure is not None:
                pytest.fail(failure, pytrace=False)

        # As a function it can use fixtures, and so the user's own.
        yield FlowTest.from_parent(self, name=self.path.stem, callobj=replay)


class FlowTest(pytest.Function):
    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    results = item.stash.get(_RESULTS, [])
    if call.when == "call" and report.failed and results:
        last = next((each for each in reversed(results) if not each.success), results[-1])
        item.user_properties.append(("gui_report", _report_of(last)))
        if not isinstance(item, FlowTest) and (add := getattr(report.longrepr, "addsection", None)):
            add("gui-harness", _account(last))
    return report


def _report_of(result: Result) -> str:
    from gui_harness.engine.trace.folders import REPORT

    return str(Path(result.run_dir, REPORT))


def _account(result: Result) -> str:
    return f"{result.status}: {result.summary}\nReport: {_report_of(result)}"
