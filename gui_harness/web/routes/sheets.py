"""The page's own routes for running a flow over an uploaded sheet."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter
from pydantic import Base64Bytes, Field
from starlette.responses import Response

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.result import RowsResult
from gui_harness.flows.journal import JobChanged
from gui_harness.harness import Harness
from gui_harness.session.rows import RowsJob
from gui_harness.web.messages import Body
from gui_harness.web.runner import Runner
from gui_harness.web.sheets import Sheet, sheet_names


class Upload(Body):
    data: Base64Bytes = Field(strict=False)
    replace: bool = False


class Start(Body):
    variables: dict[str, str] = {}  # noqa: RUF012 - pydantic copies a default
    resume: bool = False
    strict: bool | None = None
    # That row alone.
    row: int | None = None


def sheet_routes(runner: Runner, folder: Path) -> APIRouter:
    router = APIRouter(prefix="/flows/{flow}/sheets")
    # Why each sheet's last sitting ended early.
    endings: dict[tuple[str, str], str] = {}

    def find(flow: str, name: str) -> Sheet:
        described = runner.library.describe(flow, runner.session)
        if described["error"]:
            raise UsageError(described["error"])
        return Sheet(folder / flow, name, described["variables"], runner.session)

    @router.get("")
    def sheets(flow: str) -> dict[str, list[str]]:
        runner.library.find(flow)
        return {"sheets": sheet_names(folder / flow)}

    @router.put("/{name}", status_code=204)
    def upload(flow: str, name: str, body: Upload) -> None:
        runner.require_idle((flow, name))
        find(flow, name).store(body.data, replace=body.replace)

    @router.get("/{name}")
    def one_sheet(flow: str, name: str) -> dict[str, Any]:
        described = find(flow, name).describe(running=runner.sheet == (flow, name))
        return {**described, "ending": endings.get((flow, name), "")}

    @router.delete("/{name}", status_code=204)
    def delete(flow: str, name: str) -> None:
        runner.require_idle((flow, name))
        find(flow, name).remove()
        endings.pop((flow, name), None)

    @router.get("/{name}/results")
    def results(flow: str, name: str) -> Response:
        return Response(find(flow, name).results_now(), media_type="text/csv")

    @router.post("/{name}/run", status_code=204)
    def run(flow: str, name: str, body: Start) -> None:
        sheet, path = find(flow, name), runner.library.find(flow)
        rows, retry = sheet.path, () if body.row is None else (body.row,)

        def work(gui: Harness) -> RowsResult:
            endings.pop((flow, name), None)
            job = RowsJob(gui.session, rows, sheet.results, body.variables, (), retry, body.resume, only=bool(retry))
            try:
                result = gui.run_job(path, job, strict=body.strict)
            except JobChanged as doubt:
                raise HarnessError(str(doubt).replace(str(rows), name), reason="changed") from None
            # Its first line is the tally, which the page has.
            endings[flow, name] = result.summary.partition("\n")[2]
            return result

        runner.start(work, sheet=(flow, name))
        sheet.keep_values(body.variables)

    return router
