"""Keeping a run as a flow, and listing, reading and deleting flows."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter

from gui_harness.core.errors import UsageError
from gui_harness.flows.saving import RUN_FLOW
from gui_harness.web.messages import Body
from gui_harness.web.routes.runs import find_run
from gui_harness.web.runner import Runner


class Saving(Body):
    name: str
    run: str
    replace: bool = False


def flow_routes(runner: Runner, runs_dir: Path) -> APIRouter:
    router, library = APIRouter(), runner.library

    @router.get("/flows")
    def flows() -> dict[str, Any]:
        return {"flows": [library.describe(name, runner.session) for name in library.names()]}

    @router.post("/flows", status_code=201)
    def save(body: Saving) -> dict[str, Any]:
        source = find_run(runs_dir, body.run) / RUN_FLOW
        if not source.is_file():
            raise UsageError("This run left no flow. Only a task that succeeded does.")
        library.write(body.name, source.read_text("utf-8"), library.revision(body.name) if body.replace else None)
        return library.describe(body.name, runner.session)

    @router.get("/flows/{name}")
    def one_flow(name: str) -> dict[str, Any]:
        # The revision first: if the file changes in between, a save is refused and loses nothing.
        return {
            "revision": library.revision(name),
            **library.describe(name, runner.session),
            "text": library.text(name),
        }

    @router.delete("/flows/{name}", status_code=204)
    def delete(name: str) -> None:
        library.remove(name)

    return router
