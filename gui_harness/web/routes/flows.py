"""Keeping a run as a flow, and listing, reading and deleting flows."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter

from gui_harness.core.errors import UsageError
from gui_harness.flows.saving import RUN_FLOW
from gui_harness.web.messages import Body
from gui_harness.web.routes.runs import find_run
from gui_harness.web.shelf import Shelf


class Saving(Body):
    name: str
    run: str
    replace: bool = False


def flow_routes(shelf: Shelf, runs_dir: Path) -> APIRouter:
    router = APIRouter()

    @router.get("/flows")
    def flows() -> dict[str, Any]:
        return {"flows": [shelf.describe(name) for name in shelf.names()]}

    @router.post("/flows", status_code=201)
    def save(body: Saving) -> dict[str, Any]:
        source = find_run(runs_dir, body.run) / RUN_FLOW
        if not source.is_file():
            raise UsageError("This run left no flow. Only a task that succeeded does.")
        shelf.keep(body.name, source, replace=body.replace)
        return shelf.describe(body.name)

    @router.get("/flows/{name}")
    def one_flow(name: str) -> dict[str, Any]:
        return {**shelf.describe(name), "text": shelf.text(name)}

    @router.delete("/flows/{name}", status_code=204)
    def delete(name: str) -> None:
        shelf.remove(name)

    return router
