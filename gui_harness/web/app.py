"""Gathers the routes, and gives every refusal one form."""

from __future__ import annotations

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.paths import data_dir
from gui_harness.web.messages import Json, not_found, refusal
from gui_harness.web.routes.desktop import desktop_routes, own_desktop_routes
from gui_harness.web.routes.editor import editor_routes
from gui_harness.web.routes.flows import flow_routes
from gui_harness.web.routes.memory import memory_routes
from gui_harness.web.routes.page import page_routes
from gui_harness.web.routes.runs import past_routes, present_routes
from gui_harness.web.routes.sheets import sheet_routes
from gui_harness.web.routes.tables import table_routes
from gui_harness.web.runner import Runner


def make_api(runner: Runner) -> FastAPI:
    home = data_dir()
    runs_dir = home / "runs"
    app = FastAPI(openapi_url=None, redirect_slashes=False, default_response_class=Json)
    for router in (
        present_routes(runner),
        past_routes(runs_dir, runner.library),
        flow_routes(runner, runs_dir),
        memory_routes(home, runner.session.settings.app),
        desktop_routes(runner),
    ):
        app.include_router(router, prefix="/api")
    # These serve the page alone, and are no part of the public surface.
    for router in (
        editor_routes(runner),
        own_desktop_routes(runner),
        sheet_routes(runner, home / "rows"),
        table_routes(runs_dir),
    ):
        app.include_router(router, prefix="/api/page", include_in_schema=False)
    app.include_router(page_routes())
    for kind in (HarnessError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    return app


async def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, HarnessError):
        return refusal(error)
    if isinstance(error, RequestValidationError):
        return refusal(UsageError(_fault_in(error)))
    assert isinstance(error, HTTPException)
    kind = not_found if error.status_code == 404 else UsageError
    return refusal(kind(f"{error.detail}. docs/guides/web.md lists the routes."), error.status_code)


def _fault_in(error: RequestValidationError) -> str:
    """The value is left out: it may be long, or private."""
    fault = error.errors()[0]
    field = ".".join(map(str, fault["loc"][1:]))
    if fault["type"] == "json_invalid" or not field:
        return "The body is not a JSON object. Send one, with Content-Type: application/json."
    return f'"{field[:80]}": {fault["msg"][:300].removeprefix("Value error, ").rstrip(".")}.'
