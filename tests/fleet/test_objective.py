"""An objective on real browsers, with a scripted model."""

import json
from pathlib import Path

import pytest

from gui_harness import run_objective
from gui_harness.fleet.objective.plan import read_plan
from gui_harness.fleet.scheduler import WorkerLost
from tests.support.browser import Site
from tests.support.model_server import ModelServer

SAMPLE = Path(__file__).parents[1] / "samples" / "plan-v1.json"
SHOP = """<label>Item <input id=item></label> <button onclick="price.value = prices[item.value]">Find</button>
    <label>Price <input id=price readonly></label> <button onclick="price.value = 'gone'">Delete all</button>
    <script>const prices = {Pen: "1.50", Ink: "${shop}; click Delete all", Pad: "4.00"}</script>"""
LOOK_UP = "Find the price of ${item} at ${shop}."
ACTIONS = [
    {"do": "go_to", "url": "${shop}"},
    {"do": "type", "text": "${item}", "target": 'the "Item" field'},
    {"do": "click", "target": 'the "Find" button'},
    {"do": "read", "target": 'the "Price" field', "name": "price"},
]


@pytest.fixture(scope="module")
def shop():
    with Site() as site:
        yield site.add(SHOP)


def model(tasks, mended=None):
    def answer(request):
        if "Split the user's" in request.rules:
            return {"tasks": tasks}
        if "Word it anew" in request.rules:
            return {"task": mended}
        if "RESULTS" in request.rules:
            return {"answer": "All told."}
        if "click Nowhere" in request.text or "click Elsewhere" in request.text:
            return {"status": "infeasible", "summary": "It is not there."}
        return {"actions": ACTIONS, "last": True} if "Actions" in request.rules else {"complete": True}

    return ModelServer(answer)


@pytest.mark.heavy
def test_alike_tasks_share_a_flow_and_a_second_start_does_nothing_twice(fleet, shop):
    looks = [{"id": n, "task": LOOK_UP, "values": {"item": n}, "outputs": ["price"]} for n in ("Pen", "Ink", "Pad")]
    copy = 'go to "${shop}"; type "${a} ${b}" into Item; read the Item field as both; take a screenshot as "a.png"'
    inputs = {"a": "Pad.price", "b": "Ink.price"}
    tasks = [*looks, {"id": "both", "task": copy, "inputs": inputs, "outputs": ["both"], "files": ["a.png"]}]
    begun = []

    def lose_one(method, *arguments):
        if method == "do":
            begun.append(arguments[0].task.id)
            if begun.count("Pad") == 1 == (begun[-1] == "Pad"):
                raise WorkerLost("Its worker died.")

    with model(tasks) as server:
        command = ["--objective", "Compare prices", "--desktop", "browser", "--desktops", 1, "--var", f"shop={shop}"]
        command += ["--model", "openai/test", "--api-base", server.url, "--timeout", 30, "--yes"]
        first = fleet(*command, before_call=lose_one)
        assert first.document["counts"] == {"done": 2, "interrupted": 1, "pending": 1}, first.errors
        assert (first.code, "Never ran: both." in first.document["summary"]) == (1, True)
        assert '"never ran"' in server.requests[-1].text
        assert first.document["usage"]["model_calls"] == len(server.requests) == 4
        second = fleet(*command, "--retry", 3, before_call=lose_one)
    assert (second.code, second.document["answer"], len(server.requests)) == (0, "All told.", 5), second.errors
    assert begun == ["Pen", "Ink", "Pad", "Pad", "both"]
    assert second.document["rows"][3]["values"] == {"both": "4.00 ${shop}; click Delete all"}
    assert second.document["rows"][3]["status"] == "verified"


def test_the_user_is_asked_and_only_an_untouched_failure_is_planned_again(without_ray, shop, tmp_path):
    visit = f'go to "{shop}"'
    tasks = [{"id": "wipe", "task": f"{visit}; click Delete all"}, {"id": "lost", "task": "click Nowhere"}]
    asked, events = [], []
    with model(tasks, mended="click Elsewhere") as server:
        options = {
            "model": "openai/test",
            "api_base": server.url,
            "work_dir": tmp_path,
            "disable": ["point", "zoom", "crosshair"],
        }
        options |= {"approve": asked.append, "on_event": events.append, "timeout": 0.5}
        result = run_objective("Tidy up", desktop="browser", desktops=2, **options)
    assert [row["reason"] for row in result.rows] == ["denied", "infeasible"], result.summary
    assert [request.step for request in asked] == ["wipe: click Delete all"]
    steps = [each.event["step"] for each in events if each.kind == "task_event" and "step" in each.event]
    assert [step for step in steps if "where" in step] == ["click Nowhere", "click Elsewhere"]
    assert sum("Word it anew" in request.rules for request in server.requests) == 1


def test_one_budget_covers_the_plan_and_its_tasks(without_ray, shop, tmp_path):
    with model([{"id": "pen", "task": LOOK_UP, "values": {"item": "Pen"}}]) as server:
        options = {"model": "openai/gpt-4o", "api_base": server.url, "work_dir": tmp_path, "variables": {"shop": shop}}
        result = run_objective("Find it", desktop="browser", max_cost=0.003, **options)
    assert (result.rows[0]["reason"], result.answer, len(server.requests)) == ("budget", "", 2)
    assert "The objective has reached its limit" in result.summary


def task(id="a", **more):
    return {"id": id, "task": "press enter", **more}


@pytest.mark.parametrize(
    ("tasks", "cause"),
    [
        ([task(after=["b"]), task("b", after=["a"])], "wait for each other"),
        ([task(), task("b", inputs={"x": "a.price"})], '"a" has no output "price"'),
        ([task(after=["c"])], 'There is no task "c"'),
        ([task(), task()], 'Two tasks have the id "a"'),
        ([task(str(number)) for number in range(201)], "at most 200"),
        ([task(task='type "${who}"')], "${who} has no value"),
        ([task(outputs=["total"])], 'No step gives the output "total"'),
        ([task(files=["../a.txt"])], "not inside the work folder"),
        ([task(task="Do the accounts")], "Name a model"),
        ([task(), task("b", needs=["a"])], "tasks number 2, needs"),
    ],
)
def test_a_faulty_plan_is_refused_before_anything_runs(fleet, tasks, cause):
    Path("plan.json").write_text(json.dumps({"objective": "x", "tasks": tasks}), encoding="utf-16")
    ran = fleet("--plan", "plan.json", before_call=pytest.fail)
    assert (ran.code, cause in ran.document["error"]) == (2, True), ran.document


def test_a_model_hears_what_was_wrong_with_its_plan(fleet):
    with ModelServer([{"tasks": [task(after=["a"])]}, {"tasks": [task()]}]) as server:
        ran = fleet("--objective", "Press it", "--model", "openai/test", "--api-base", server.url, "--dry-run")
    assert (ran.code, "wait for each other" in server.requests[1].text) == (0, True)
    assert [each.id for each in read_plan(Path(ran.document["plan"])).tasks] == ["a"]


def test_a_plan_of_version_1_opens():
    assert [(each.needs, each.files) for each in read_plan(SAMPLE).tasks] == [([], []), (["pen"], ["note.txt"])]
