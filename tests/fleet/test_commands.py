"""The commands with real workers and desktops."""

import csv
import json
from contextlib import closing
from pathlib import Path

import pytest

from gui_harness.fleet import local_cluster
from gui_harness.fleet.scheduler import WorkerLost
from gui_harness.fleet.task_file import read_tasks
from gui_harness.memory.store import Store
from tests.support import small_sets
from tests.support.browser import Site, free_port
from tests.support.fleet import OPEN_FORM
from tests.support.flows import order_form
from tests.support.model_server import ModelServer
from tests.support.osworld_server import OSWorldServer

PATIENT = ("--timeout", 90)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_a_flow_travels_and_what_a_model_found_goes_round(fleet, home, tmp_path, monkeypatch):
    with order_form(tmp_path) as form:
        form.reopen()
        star = form.star
    monkeypatch.setenv("PIN", "tr0ub4dor-93")
    steps = (
        'type "${name}" into the Name field\ntype "${PIN}" into the Password field\nclick the star icon\nclick Add\n'
    )
    flow = steps + 'expect the text "Added ${name}"'
    command = ["replay", "a.flow", "--each", "rows.csv", "--desktops", 1, "--setup", OPEN_FORM, "--secret", "PIN"]
    command += ["--set", "sandbox.size=1024x700", "--disable", "icon"]

    def lose_the_flow_and_a_worker(method, *arguments):
        Path("a.flow").unlink(missing_ok=True)
        if method == "do" and arguments[0].cells == ("Bo",):
            raise WorkerLost("Its worker died.")

    write("a.flow", flow)
    write("rows.csv", "name\nAda\nBo\nCy\n")
    with ModelServer(lambda _: json.dumps({"point": star})) as server:
        model = ("--model", "openai/test", "--api-base", server.url, "--disable", "zoom")
        first = fleet(*command, *model, *PATIENT, before_call=lose_the_flow_and_a_worker)
    assert first.document["counts"] == {"verified": 2, "interrupted": 1}, first.errors
    assert len(server.requests) == 1
    with closing(Store(home, "desktop")) as store:
        assert store.named(["the star icon", "star icon"])

    write("a.flow", flow)
    second = fleet(*command, "--safe-to-repeat", *PATIENT)
    assert (second.code, second.document["counts"]) == (0, {"verified": 3})
    assert Path("orders.txt").read_text().split() == [f"{name}|tr0ub4dor-93|star" for name in ("Ada", "Cy", "Bo")]
    kept = [path for folder in (home, tmp_path) for path in folder.rglob("*") if path.is_file()]
    assert [path.name for path in kept if b"tr0ub4dor" in path.read_bytes()] == ["orders.txt"]
    assert "tr0ub4dor" not in first.out + first.errors + second.out + second.errors


def test_each_task_has_a_desktop_of_its_own_and_is_run_once(fleet):
    with Site() as site:
        page = site.add(
            "<label>Visits <input id=n></label><script>n.value = localStorage.n = +(localStorage.n || 0) + 1</script>"
        )
        visit = f'go to "{page}"; read the Visits field as visits'
        write("tasks.txt", f"# Three tasks\n{visit}\n\nopen no-such-program\n{visit}\n")
        command = ("run", "tasks.txt", "--desktop", "browser", "--desktops", 1, "--set", "browser.timeout=90")
        assert fleet(*command, *PATIENT).code == 1
        assert fleet(*command, *PATIENT).document["counts"] == {"done": 2, "failed": 1}
        assert site.requests.count("/0") == 2
    with Path("tasks.results.csv").open(encoding="utf-8-sig") as file:
        assert [(row["visits"], row["reason"]) for row in csv.DictReader(file)] == [("1", ""), ("", "usage"), ("1", "")]


def test_rows_go_to_the_vm_that_answers(fleet, tmp_path):
    write("rows.csv", "name\nAda\nBo\n")
    with order_form(tmp_path) as form, OSWorldServer(form.desktop) as vm, Site() as no_vm:
        form.reopen()
        write("a.flow", 'type "${name}" into the Name field\nclick Add\nexpect the text "Added ${name}"')
        ran = fleet("replay", "a.flow", "--each", "rows.csv", "--vm", f"{no_vm.url},{vm.url}", *PATIENT)
        assert (ran.code, form.orders) == (0, ["Ada", "Bo"]), ran.errors


def test_an_evaluation_scores_as_it_does_on_one_desktop(fleet, capsys, tmp_path):
    data, deaths = small_sets.numbered(tmp_path / "data", 10), iter([False, False, True])

    def die_once(method, *_):
        if method == "do" and next(deaths, False):
            raise WorkerLost("Its worker died.")

    with ModelServer(small_sets.aiming) as server:
        flags = ("screenspot-pro", "--data", data, *small_sets.with_model(server))
        alone = small_sets.run_eval(capsys, *flags, "--json").document
        assert small_sets.run_eval(capsys, *flags, "--limit", 3, "--out", "out").code == 0
        spread = fleet("eval", *flags, "--desktops", 2, "--out", "out", before_call=die_once).document
    assert [spread[name] for name in ("hit", "wrong", "refused", "error")] == [alone["hit"], alone["wrong"], 1, 0]
    assert len(small_sets.logged(tmp_path / "out")) == 10


def test_an_episode_whose_worker_died_is_an_error_in_the_score(fleet, tmp_path):
    deaths = iter([False, True])

    def die_once(method, *_):
        if method == "do" and next(deaths, False):
            raise WorkerLost("Its worker died.")

    flags = ("--task", "focus-text", "--episodes", 2, "--desktops", 1, "--set", "browser.timeout=90", *PATIENT)
    fleet("eval", "miniwob", *flags, "--out", "out", before_call=die_once)
    entries = [(entry["outcome"], entry.get("kind")) for entry in small_sets.logged(tmp_path / "out")]
    assert entries == [("hit", None), ("error", "unknown_outcome")]


@pytest.mark.parametrize(
    ("tasks", "flags", "said"),
    [
        ("press enter\nmake it nice", (), "tasks.txt, line 2"),
        ('type "${name}"', (), "--var"),
        ("# none\n", (), "has no tasks"),
        ("press enter", ("--setup", "make it nice"), "--setup"),
        ("press enter", ("--desktop", "local"), "cannot use"),
        ("press enter", ("--desktops", 1000), "limit of 256"),
        ("press enter", ("--vm", "http://127.0.0.1:1", "--desktops", 2), "not both"),
        ("press enter", ("--vm", "http://127.0.0.1:1,127.0.0.1:1/"), "named twice"),
        ("press enter", ("--address", "http://head"), "HOST:PORT"),
        ("press enter", ("--address", "CLOSED"), "No Ray cluster answers"),
    ],
)
def test_bad_input_is_refused_before_anything_starts(fleet, tmp_path, tasks, flags, said):
    flags = [f"127.0.0.1:{free_port()}" if flag == "CLOSED" else flag for flag in flags]
    ran = fleet("run", write("tasks.txt", tasks), *flags, before_call=pytest.fail)
    assert (ran.code, said in ran.errors) == (2, True), ran.errors
    assert [path.name for path in tmp_path.iterdir()] == ["tasks.txt"]


def test_a_missing_extra_names_its_command(fleet, monkeypatch):
    monkeypatch.setattr(local_cluster, "find_spec", lambda _: None)
    assert 'pip install "gui-harness[fleet]"' in fleet("run", write("tasks.txt", "press enter")).errors


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_tasks_are_read_as_people_save_them(tmp_path, encoding):
    (tmp_path / "t.txt").write_bytes('# note\r\n  type "é, a" \r\n\r\npress enter'.encode(encoding))
    rows = read_tasks(tmp_path / "t.txt").rows
    assert [(row.number, row.line, *row.cells) for row in rows] == [(1, 2, 'type "é, a"'), (2, 4, "press enter")]


@pytest.mark.parametrize("closing_page", ["Bye", "Oops"])
def test_called_flows_travel_and_the_once_only_blocks_run_on_each_desktop(fleet, closing_page):
    called = Path(write("in.flow", 'go to "${url}/in"\nread the Key field as key'))
    flow = """before the first row:
      do "in.flow"
    if ${n} is less than 4:
      reject the row because "too small"
    go to "${url}/row?${key}${n}"
    after the last row:
      go to "${url}/out"
      expect "Bye" within 1 second
    """.replace("\n    ", "\n")
    with Site() as site:
        for path, body in {"/in": "<label>Key <input value=k>", "/row": "Done", "/out": closing_page}.items():
            site.add(body, path)
        rows = ("--each", write("rows.csv", "n\n1\n2\n3\n4\n5"), "--var", f"url={site.url}", *PATIENT)
        gone = {"before_call": lambda *_: called.unlink(missing_ok=True)}
        ran = fleet("replay", write("a.flow", flow), *rows, "--desktop", "browser", "--desktops", 1, **gone)
    report = ran.document
    assert [path for path in site.requests if "favicon" not in path] == ["/in", "/row?k4", "/row?k5", "/out"], report
    assert report["counts"] == {"rejected": 3, "done": 2}
    assert report["reason"] == ("rows" if closing_page == "Bye" else "closing")
