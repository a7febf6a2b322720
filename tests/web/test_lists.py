"""The routes for runs, flows and memory, and bad input to them."""

import shutil
from contextlib import closing

import pytest

from gui_harness.memory.store import Store
from tests.support.components import component


@pytest.fixture(scope="module")
def run_id(still):
    return still.run("wait 0.01 seconds")["id"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"{", "not a JSON object"),
        (b"[]", "not a JSON object"),
        (b"\xff\xfe\xfd", "body"),
        (b"[" * 100_000, "body"),
        (b"{}", '"task"'),
        (b'{"task": " "}', "empty"),
        (b'{"task": "frobnicate it"}', "is not a step"),
        (b'{"task": "type \\"\\ud800\\""}', "not text"),
        (b'{"task": "type ${name}"}', "${name} has no value"),
        (b'{"task": "press a", "dryrun": true}', '"dryrun"'),
        (b'{"task": "press a", "max_seconds": -1}', "max_seconds"),
        (b'{"task": "press a", "max_cost": NaN}', "max_cost"),
        (b'{"task": "press a", "variables": {"a": 1}}', '"variables.a"'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_task_that_cannot_start_is_told_why(still, body, words):
    reply = still.api.post("runs", content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, reply.json()["reason"]) == (400, "usage")
    assert words in reply.json()["error"]
    assert "Traceback" not in still.log()


def test_runs_come_a_page_at_a_time(still):
    made = [still.run("wait 0.01 seconds")["id"] for _ in range(3)]
    first = still.get("runs", limit=2)
    assert ([run["id"] for run in first["runs"]], first["more"]) == (made[:0:-1], True)
    assert still.get("runs", limit=2, before=made[1])["runs"][0]["id"] == made[0]
    assert still.get("runs", before="0") == {"runs": [], "more": False}


def test_an_id_or_a_file_is_not_a_path(still, run_id):
    shutil.copytree(still.home / "runs" / run_id, still.home / "runs" / "kept")
    (still.home / "runs" / run_id / "0123456789abcdef.jpg").symlink_to(still.home / "runs" / run_id / "trace.jsonl")
    shot = still.get(f"runs/{run_id}")["steps"][0]["after"]["file"]
    assert still.api.get(f"runs/{run_id}/screenshots/{shot}").content.startswith(b"\xff\xd8")
    for name in ("%2e%2e", "kept", f"..%2fruns%2f{run_id}", "%00", "x" * 5000):
        assert still.api.get(f"runs/{name}").status_code == 404
        assert still.api.post("flows", json={"name": "a", "run": name}).status_code == 404
    for name in ("trace.jsonl", "%2e%2e", "0123456789abcdef.jpg", "%00"):
        assert still.api.get(f"runs/{run_id}/screenshots/{name}").status_code == 404


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", "a\\b", "C:a", ".hidden", "NUL", "a\0", "a\n", "x" * 300])
def test_a_flows_name_is_not_a_path(still, run_id, name):
    before = set(still.home.rglob("*.flow"))
    reply = still.api.post("flows", json={"name": name, "run": run_id})
    assert (reply.status_code, set(still.home.rglob("*.flow"))) == (400, before)
    assert "not a path" in reply.json()["error"]


def test_a_flow_is_replaced_only_when_asked_and_can_be_deleted(still, run_id):
    saving = {"name": "Rapport d'été 1.2", "run": run_id}
    assert still.api.post("flows", json=saving).status_code == 201
    assert still.api.post("flows", json=saving).json()["reason"] == "exists"
    assert still.api.post("flows", json={**saving, "replace": True}).status_code == 201
    path = f"flows/{saving['name']}"
    assert "wait 0.01 seconds" in still.get(path)["text"]
    assert still.finished(still.api.post(f"{path}/replay").json()["id"])["status"] == "done"
    assert [still.api.delete(path).status_code for _ in range(2)] == [204, 404]


def test_the_longest_name_in_the_widest_letters_is_kept(still, run_id):
    assert still.api.post("flows", json={"name": "𝄞" * 60, "run": run_id}).status_code == 201


def test_flows_put_there_by_hand_are_listed_even_when_broken(still):
    folder = still.home / "flows"
    folder.mkdir(exist_ok=True)
    (folder / "wide.flow").write_text("read Total as sum\r\ntype ${sum}\r\ntype ${who}\r\n", encoding="utf-16")
    (folder / "broken.flow").write_text("frobnicate it")
    (folder / "binary.flow").write_bytes(b"\0\1")
    flows = {flow["name"]: flow for flow in still.get("flows")["flows"]}
    assert (flows["wide"]["steps"], flows["wide"]["variables"]) == (3, ["who"])
    assert "line 1" in flows["broken"]["error"]
    assert "not plain text" in still.get("flows/binary")["error"]
    assert still.api.post("flows/broken/replay").status_code == 400


def test_memory_is_listed_and_pruned(still):
    with closing(Store(still.home, "mail")) as store:
        for seed, name in enumerate(("Send", "Reply", "Archive")):
            store.remember(component(name, seed=seed, learned=seed + 1.0))

    def forget(**body):
        return still.api.post("memory/forget", json={"app": "mail", **body})

    memory = still.get("memory", app="mail")
    assert memory["apps"] == ["desktop", "mail"]
    assert forget(keys=[memory["components"][0]["key"], "unknown"]).json() == {"forgotten": 1}
    assert [forget().status_code, forget(keys=[]).status_code, forget(app="../mail", all=True).status_code] == [400] * 3
    assert [each["name"] for each in still.get("memory", app="mail")["components"]] == ["Reply", "Send"]
    assert forget(all=True).json() == {"forgotten": 2}


def test_a_desktop_that_we_did_not_start_takes_no_input(still):
    assert still.get("state")["can_take_over"] is False
    assert still.api.post("input", json={"actions": [{"do": "press", "keys": "a"}]}).status_code == 403


def test_an_unchanged_screen_is_not_sent_again(still):
    tag = still.api.get("screen").headers["ETag"]
    assert still.api.get("screen", headers={"If-None-Match": tag}).status_code == 304
