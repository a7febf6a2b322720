"""Starting, following, answering and stopping a run, and reading past ones."""

from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from starlette.responses import FileResponse, StreamingResponse

from gui_harness.engine.trace import folders, list_runs, read_run
from gui_harness.flows.saving import RUN_FLOW
from gui_harness.web.library import FlowLibrary
from gui_harness.web.messages import Body, not_found
from gui_harness.web.runner import Runner


class Replay(Body):
    variables: dict[str, str] = {}  # noqa: RUF012 - pydantic copies a default
    expect: list[str] = []  # noqa: RUF012
    max_seconds: float | None = None
    max_cost: float | None = None
    dry_run: bool = False
    strict: bool | None = None


class Task(Replay):
    task: str
    planner: Literal["steps", "model"] | None = None
    max_steps: int | None = None


class Approval(Body):
    approve: bool


class Answer(Body):
    answer: str | None


def find_run(runs_dir: Path, run_id: str) -> Path:
    """An id is looked for among the runs, and is never made into a path."""
    for folder in folders.run_folders(runs_dir):
        if folder.name == run_id and folders.holds_trace(folder):
            return folder
    raise not_found("There is no such run. Old runs are deleted after a while.")


def present_routes(runner: Runner) -> APIRouter:
    router = APIRouter()

    @router.get("/state")
    def state() -> dict[str, Any]:
        return runner.state()

    @router.get("/events")
    async def events() -> StreamingResponse:
        return StreamingResponse(runner.feed.stream(), media_type="text/event-stream")

    @router.post("/runs", status_code=202)
    def run(body: Task) -> dict[str, str]:
        return {"id": runner.start(lambda gui: gui.run(**dict(body)))}

    @router.post("/flows/{name}/replay", status_code=202)
    def replay(name: str, body: Replay | None = None) -> dict[str, str]:
        path = runner.library.find(name)
        return {"id": runner.start(lambda gui: gui.replay(path, **dict(body or Replay())))}

    # These take no worker thread, so that they get through however busy the others are.
    @router.post("/stop", status_code=204)
    async def stop() -> None:
        runner.stop()

    @router.post("/approvals/{question}", status_code=204)
    async def approve(question: str, body: Approval) -> None:
        runner.answer("approval", question, body.approve)

    @router.post("/answers/{question}", status_code=204)
    async def answer(question: str, body: Answer) -> None:
        runner.answer("question", question, body.answer)

    return router


def past_routes(runs_dir: Path, library: FlowLibrary) -> APIRouter:
    router = APIRouter()

    @router.get("/runs")
    def runs(limit: Annotated[int, Query(ge=1, le=1000)] = 50, before: str | None = None) -> dict[str, Any]:
        found = list_runs(runs_dir, limit=limit + 1, before=before)
        return {"runs": found[:limit], "more": len(found) > limit}

    @router.get("/runs/{run_id}")
    def one_run(run_id: str) -> dict[str, Any]:
        folder = find_run(runs_dir, run_id)
        run = read_run(folder)
        return {**run, "has_flow": (folder / RUN_FLOW).is_file(), "flow": library.replayed_by(run["task"])}

    @router.get("/runs/{run_id}/screenshots/{file}")
    def screenshot(run_id: str, file: str) -> FileResponse:
        path = find_run(runs_dir, run_id) / file
        if not folders.SCREENSHOT.fullmatch(file) or path.is_symlink() or not path.is_file():
            raise not_found("The run has no such screenshot.")
        return FileResponse(path, media_type="image/jpeg")

    return router
