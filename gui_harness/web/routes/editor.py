"""The page's own routes for writing steps: checking, running and saving them, and naming what is on the screen."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from gui_harness.core.geometry import Point
from gui_harness.core.result import Result
from gui_harness.harness import Harness
from gui_harness.language.blocks import USAGES
from gui_harness.session.drafts import Draft
from gui_harness.web.messages import Body
from gui_harness.web.routes.runs import Replay
from gui_harness.web.runner import Runner

_Pixel = Annotated[int, Query(ge=0, lt=32768)]


class Written(Body):
    text: str
    # The name of the flow whose text this is.
    flow: str | None = None
    expect: list[str] = []  # noqa: RUF012 - pydantic copies a default


class Part(Written, Replay):
    # Where to begin, among the steps that a check lists. With none, all is run.
    step: Annotated[int, Field(ge=0)] | None = None
    alone: bool = False


class Saving(Body):
    text: str
    revision: str | None = None


class Lost(Body):
    target: Annotated[str, Field(max_length=1000)]
    variables: dict[str, str] = {}  # noqa: RUF012


def editor_routes(runner: Runner) -> APIRouter:
    router = APIRouter()

    def draft(body: Written) -> Draft:
        return Draft(runner.session, body.text, None if body.flow is None else runner.library.path(body.flow))

    @router.get("/steps")
    def steps() -> dict[str, Any]:
        forms = [(form.usage, form.help) for form in runner.session.forms]
        return {"forms": [{"usage": usage, "help": about} for usage, about in (*forms, *USAGES.items())]}

    @router.post("/check")
    def check(body: Written) -> dict[str, Any]:
        return draft(body).check(body.expect)

    @router.post("/run", status_code=202)
    def run(body: Part) -> dict[str, str]:
        written = draft(body)

        def work(gui: Harness) -> Result:
            with gui.running(**body.model_dump(include=set(Replay.model_fields))) as run:
                if body.step is None:
                    return run.flow(written.flow())
                return written.run_part(run, body.step, alone=body.alone, earlier=runner.results)

        return {"id": runner.start(work, goes_on=body.step is not None)}

    @router.put("/flows/{name}")
    def save(name: str, body: Saving) -> dict[str, str]:
        return {"name": name, "revision": runner.library.write(name, body.text, body.revision)}

    @router.get("/controls")
    def controls() -> dict[str, Any]:
        with runner.between_runs():
            return {"controls": runner.inspector.controls()}

    @router.get("/control")
    def control(x: _Pixel, y: _Pixel) -> dict[str, Any]:
        with runner.between_runs():
            return {"control": runner.inspector.at(Point(x, y))}

    @router.post("/near")
    def near(body: Lost) -> dict[str, Any]:
        with runner.between_runs():
            return {"controls": runner.inspector.near(body.target, body.variables)}

    return router
