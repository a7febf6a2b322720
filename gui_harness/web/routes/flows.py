"""Keeping a run as a flow, and listing, reading and deleting flows."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter

from gui_harness.core.errors import UsageError
from gui_harness.flows.saving import RUN_FLOW
from gui_harness.web.library import FlowLibrary
from gui_harness.web.messages import Body
from gui_harness.web.routes.runs import find_run


class Saving(Body):
    name: str
    run: str
    replace: bool = False


def flow_routes(library: FlowLibrary, runs_dir: Path) -> APIRouter:
    router = APIRouter()

    @router.get("/flows")
    def flows() -> dict[str, Any]:
        return {"flows": [library.describe(name) for name in library.names()]}

    @router.post("/flows", status_code=201)
    def save(body: Saving) -> dict[str, Any]:
        source = find_run(runs_dir, body.run) / RUN_FLOW
        if not source.is_file():
            raise UsageError("This run left no flow. Only a task that succeeded does.")
        library.keep(body.name, source, replace=body.replace)
        return library.describe(body.name)

    @router.get("/flows/{name}")
    def one_flow(name: str) -> dict[str, Any]:
        return {**library.describe(name), "text": library.text(name)}

    @router.delete("/flows/{name}", status_code=204)
    def delete(name: str) -> None:
        library.remove(name)

    return router
