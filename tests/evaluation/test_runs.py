import json
import signal
import subprocess
import threading
import time
from collections import Counter

import pytest

from gui_harness.desktops import image
from gui_harness.evaluation.job import Job
from gui_harness.evaluation.log import open_log
from gui_harness.evaluation.suite import Choices
from gui_harness.grounding.point import PointGrounder
from gui_harness.memory.store import Store
from gui_harness.perception.engines.rapid import RapidEngine
from tests.support import small_sets
from tests.support.command import COMMAND
from tests.support.model_server import STALL, Failure
from tests.support.small_sets import aiming, logged, with_model

SCORES = ("samples", "hit", "wrong", "refused", "error", "accuracy", "interval", "breakdowns", "usage", "complete")


@pytest.fixture
def data(tmp_path):
    return small_sets.numbered(tmp_path / "data", 20)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def run(evaluate, server, data, out):
    def start(*more, model="openai/test", out=out):
        return evaluate(
            "screenspot-pro", "--data", data, "--out", out, "--json", *with_model(server, model=model), *more
        )

    return start


def counts(document):
    return [document[name] for name in SCORES[:5]]


def test_errors_and_refusals_stay_in_the_denominator(evaluate, server, tmp_path, out):
    row = {"instruction": "aim 20 20", "bbox": [10, 10, 60, 60]}
    others = ["aim 300 20", "unseen", "twins", "babble", "outage", "", "x" * 2000]
    rows = [row, row | {"img_filename": "gone.png"}, *(row | {"instruction": text} for text in others)]
    answers = {"twins": {"answer": "several"}, "babble": "Well.", "outage": Failure(401)}
    server.script = lambda request: next((answers[key] for key in answers if key in request.text), aiming(request))
    data = small_sets.screenspot_pro(tmp_path / "data", rows)
    ran = evaluate("screenspot-pro", "--data", data, "--out", out, "--json", *with_model(server))
    assert (ran.code, counts(ran.document), ran.document["accuracy"]) == (0, [9, 1, 1, 2, 5], 1 / 9)
    assert ran.document["kinds"] == {"bad_sample": 3, "model_error": 1, "parse_failure": 1, "tie": 1}
    assert ran.document["unusable_replies"] == 3
    assert ran.document["usage"]["model_calls"] == 7
    assert ran.document["usage"]["input_tokens"] == 7000


def test_a_grounder_that_breaks_costs_only_its_sample(run, monkeypatch):
    ground = PointGrounder.ground
    monkeypatch.setattr(
        PointGrounder,
        "ground",
        lambda self, target, scene: ground(self, target, scene) if "aim" in target.text else 1 / 0,
    )
    document = run().document
    assert (counts(document), document["kinds"]) == ([20, 12, 6, 0, 2], {"crash": 2})


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_a_run_killed_halfway_and_resumed_gives_the_same_scores(run, server, data, out, tmp_path, sent, code):
    whole = run(out=tmp_path / "whole").document
    server.requests.clear()
    server.script = [aiming] * 10 + [STALL] * 4
    command = [*COMMAND, "eval", "screenspot-pro", "--data", data, "--out", out, "--json", *with_model(server)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while len(server.requests) < 14 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(sent)
        printed, errors = process.communicate(timeout=60)
    assert (process.returncode, len(logged(out))) == (code, 10), errors
    if sent == signal.SIGINT:
        assert (json.loads(printed)["complete"], json.loads(printed)["samples"]) == (False, 10)
    with (out / "log.jsonl").open("a") as log:
        log.write('{"id": "cad:cad_1", "outco')
    server.requests.clear()
    server.script = aiming
    resumed = run().document
    assert len(server.requests) == 10
    assert {name: resumed[name] for name in SCORES} == {name: whole[name] for name in SCORES}
    assert counts(resumed) == [20, 12, 6, 2, 0]
    assert set(Counter(line["id"] for line in logged(out)).values()) == {1}


def test_resuming_refuses_other_settings_or_data(run, data, out, monkeypatch):
    run("--limit", 4)
    before = (out / "log.jsonl").read_bytes()
    assert 'model was "openai/test", and is now "openai/other"' in run("--limit", 4, model="openai/other").errors
    assert "seed was 0, and is now 1" in run("--limit", 4, "--seed", 1).errors
    assert "beyond --limit 2" in run("--limit", 2).errors
    with monkeypatch.context() as patch:
        patch.setenv("GUI_AGENT_SET", "zoom.rounds=2")
        assert "zoom.rounds was null" in run("--limit", 4).errors
    file = data / "annotations" / "cad.json"
    file.write_text(file.read_text().replace("60, 60]", "61, 60]", 1))
    ran = run("--limit", 4)
    assert (ran.code, "labels differ" in ran.errors) == (2, True)
    assert (out / "log.jsonl").read_bytes() == before


def test_a_subset_is_seeded_and_can_grow(run, server, tmp_path, out):
    def chosen(name, *flags):
        run("--limit", 6, *flags, out=tmp_path / name)
        return {line["id"] for line in logged(tmp_path / name)}

    assert chosen("run") == chosen("again") != chosen("other", "--seed", 1)
    server.requests.clear()
    assert (run().document["samples"], len(server.requests)) == (20, 14)


def test_workers_ask_at_once_even_about_one_screenshot(evaluate, server, tmp_path):
    together = threading.Barrier(4, timeout=60)
    server.script = lambda request: (together.wait(), aiming(request))[1]
    data = small_sets.screenspot_pro(tmp_path, [{"instruction": "aim 20 20", "bbox": [10, 10, 60, 60]}] * 8)
    assert evaluate("screenspot-pro", "--data", data, "--json", *with_model(server)).document["hit"] == 8


def test_the_rate_holds_over_all_workers(run, server):
    started = time.monotonic()
    run("--limit", 6, "--rate", 240)
    arrivals = sorted(request.received - started for request in server.requests)
    assert len(arrivals) == 6
    assert all(seconds >= 0.25 * place for place, seconds in enumerate(arrivals))


def test_the_cost_limit_covers_every_sitting(run):
    priced = {"model": "openai/gpt-4o"}
    each = run("--limit", 1, **priced).document["usage"]["cost"]
    stopped = run("--max-cost", 4.5 * each, "--workers", 1, **priced)
    assert (stopped.code, stopped.document["samples"], stopped.document["reason"]) == (1, 5, "budget")
    assert "--max-cost" in stopped.errors
    assert run("--max-cost", 4.5 * each, **priced).document["samples"] == 5
    assert run("--max-cost", 19.5 * each, "--workers", 1, **priced).code == 0


def test_an_unknown_price_is_said_once(run):
    assert run("--max-cost", 1).errors.count("price is unknown") == 1


def test_an_outage_stops_the_run_and_its_samples_can_be_retried(run, server, monkeypatch, out):
    monkeypatch.setenv("OPENAI_API_KEY", "a-very-private-key")
    server.script = lambda request: Failure(401, message="a-very-private-key is wrong")
    stopped = run("--workers", 1, "--set", "zoom.api_key=another-private-one", "--disable", "zoom")
    assert (stopped.code, counts(stopped.document)) == (1, [10, 0, 0, 0, 10])
    assert "--retry-errors" in stopped.errors
    server.script = aiming
    same = "--set", "zoom.api_key=a-new-private-one", "--disable", "zoom"
    assert run(*same).document["error"] == 10
    assert counts(run(*same, "--retry-errors").document) == [20, 12, 6, 2, 0]
    assert not any(b"private" in file.read_bytes() for file in out.glob("*.*"))


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--grounder", "pont"), "pont"),
        (("--grounder", "zoom"), "needs a model"),
        (("--model", "anthropic/claude-opus-4-7", "--api-base", "nowhere"), "not a web address"),
        (("--rate", "0"), "above 0"),
        (("--max-cost", "nan"), "above 0"),
        (("--limit", "0"), "--limit"),
        (("--label-feedback",), "No such option"),
    ],
)
def test_wrong_usage_leaves_nothing_behind(evaluate, data, out, flags, said):
    ran = evaluate("screenspot-pro", "--data", data, "--out", out, *flags)
    assert (ran.code, said in ran.errors, out.exists()) == (2, True, False)


def test_one_folder_takes_one_evaluation_at_a_time(run, data, out):
    with open_log(out, Job("screenspot-pro", Choices(data=data))):
        assert "Another evaluation is running" in run().errors


def test_files_of_others_are_not_overwritten(run, out):
    out.mkdir()
    for name in ("report.html", "log.jsonl"):
        (out / name).write_text("mine\n")
        assert (run().code, (out / name).read_text()) == (2, "mine\n")
    assert "Cannot write" in run(out=out / "log.jsonl").errors


def test_each_screenshot_and_the_engine_are_loaded_once_and_no_memory_is(evaluate, data, monkeypatch, home):
    calls = {}

    def spy(owner, name):
        real, seen = getattr(owner, name), calls.setdefault(owner, [])
        monkeypatch.setattr(owner, name, lambda *arguments: (seen.append(arguments), real(*arguments))[1])

    for owner, name in ((image, "read_image"), (RapidEngine, "__init__"), (Store, "components")):
        spy(owner, name)
    monkeypatch.setenv("GUI_AGENT_APP", "mine")
    assert evaluate("screenspot-pro", "--data", data, "--json").document["refused"] == 20
    assert (len(calls[image]), len(calls[RapidEngine])) == (4, 1)
    assert {store.app.partition("-")[0] for (store,) in calls[Store]} == {"evaluation"}
    assert not (home / "memory").exists()
