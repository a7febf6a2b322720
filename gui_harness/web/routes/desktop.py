"""Watching the desktop, taking over its mouse and keyboard, and starting it afresh."""

from typing import Annotated, Any

from fastapi import APIRouter, Header
from starlette.responses import Response

from gui_harness.web.inputs import Input
from gui_harness.web.recording import recorded
from gui_harness.web.runner import Runner


def desktop_routes(runner: Runner) -> APIRouter:
    router = APIRouter()

    @router.get("/screen")
    def screen(if_none_match: Annotated[str | None, Header()] = None) -> Response:
        jpeg, tag = runner.live.picture()
        if tag == if_none_match:
            return Response(status_code=304, headers={"ETag": tag})
        return Response(jpeg, media_type="image/jpeg", headers={"ETag": tag})

    @router.post("/input", status_code=204)
    def send_input(body: Input) -> None:
        with runner.taken_over() as desktop:
            runner.inspector.forget()
            for action in body.actions:
                action.send(desktop)

    return router


def own_desktop_routes(runner: Runner) -> APIRouter:
    router = APIRouter()

    @router.post("/record")
    def record(body: Input) -> dict[str, Any]:
        with runner.taken_over() as desktop:
            return {"recorded": list(recorded(body.actions, desktop, runner.inspector, runner.session.redact))}

    @router.get("/probe", status_code=204)
    def probe() -> None:
        runner.probe()

    @router.post("/reset", status_code=204)
    def reset() -> None:
        runner.reset()

    return router
