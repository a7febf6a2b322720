"""The page's own route for the tables that a run read."""

from pathlib import Path
from typing import Literal

from fastapi import APIRouter
from starlette.responses import Response

from gui_harness.core.table import TextTable
from gui_harness.documents.tables import writer_for
from gui_harness.engine.trace import read_run
from gui_harness.web.messages import Json, not_found
from gui_harness.web.routes.runs import find_run


def table_routes(runs_dir: Path) -> APIRouter:
    router = APIRouter()

    @router.get("/runs/{run_id}/table")
    def one_table(run_id: str, name: str, kind: Literal["csv", "xlsx", "json"] | None = None) -> Response:
        """As a file of that `kind`. With none, as lists: a script would reorder keys that are numbers."""
        records = read_run(find_run(runs_dir, run_id))["tables"].get(name)
        if records is None:
            raise not_found("The run read no such table.")
        table = TextTable.from_records(records)
        if kind is None:
            return Json(vars(table))
        return Response(writer_for(f"table.{kind}")(table), media_type="application/octet-stream")

    return router
