"""The command on real Ray clusters, judged by the form's own record of orders."""

import ipaddress
import json
import os
import signal
import subprocess
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from gui_harness.fleet.local_cluster import local_cluster
from tests.support.desktop import wait_until
from tests.support.fleet import FLEET, OPEN_FORM, orders
from tests.support.processes import below, living

pytestmark = pytest.mark.timeout(1200)
PATIENCE = 600
# A row waits after its order until the file in its second column exists.
FLOW = f'type "${{name}}" into the Name field\nclick Add\nexpect the file "${{gate}}" within {PATIENCE} seconds\n'


@contextmanager
def replaying(folder, count, held, *flags, environment=()):
    rows = (f"n{number},{'gate' if number in held else 'rows.csv'}\n" for number in range(1, count + 1))
    (folder / "rows.csv").write_text("name,gate\n" + "".join(rows))
    (folder / "a.flow").write_text(FLOW)
    command = [*FLEET, "replay", "a.flow", "--each", "rows.csv", "--setup", OPEN_FORM, "--timeout", "120", "--json"]
    options = {"cwd": folder, "env": {**os.environ, **dict(environment)}, "start_new_session": True}
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, **options) as driver:
        try:
            wait_until(lambda: driver.poll() is not None or {f"n{n}" for n in held} <= set(orders(folder)), PATIENCE)
            assert driver.poll() is None, driver.stdout.read()
            yield driver
        finally:
            driver.kill()


def listening(processes):
    addresses = []
    for process in processes:
        with suppress(psutil.Error):
            addresses += [each.laddr.ip for each in process.net_connections() if each.status in ("LISTEN", "NONE")]
    return [getattr(address, "ipv4_mapped", None) or address for address in map(ipaddress.ip_address, addresses)]


@pytest.mark.heavy
@pytest.mark.parametrize("count", [12, 100])
def test_each_row_is_accounted_for_once_on_two_nodes_though_a_worker_is_killed(tmp_path, count):
    before, held = set(below()), (count // 2, count // 2 + 1)

    def ours(name=""):
        return living(set(below()) - before, name)

    with local_cluster(nodes=2) as cluster:
        flags = ("--address", cluster.address, "--desktops", "2")
        with replaying(tmp_path, count, held, *flags, environment=cluster.environment) as driver:
            workers, everything = ours("ray::Worker"), ours()
            assert len({worker.ppid() for worker in workers}) == len(ours("raylet")) == 2, everything
            workers[0].kill()
            wait_until(lambda: f"n{held[1] + 1}" in orders(tmp_path), PATIENCE)
            (tmp_path / "gate").touch()
            report = json.loads(driver.communicate(timeout=PATIENCE)[0])
    assert Counter(orders(tmp_path)) == {f"n{number}": 1 for number in range(1, count + 1)}
    assert [row["row"] for row in report["rows"]] == list(range(1, count + 1))
    (unknown,) = [row for row in report["rows"] if row["status"] not in ("done", "verified")]
    assert (unknown["row"] in held, unknown["status"], unknown["reason"]) == (
        True,
        "interrupted",
        "unknown_outcome",
    )
    assert driver.returncode == 1
    wait_until(lambda: not living(everything), 120)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_local_cluster_is_private_and_leaves_nothing(tmp_path, ending):
    secret = {"PIN": "tr0ub4dor-93", "OPENAI_API_KEY": "sk-tr0ub4dor-key"}
    with replaying(tmp_path, 3, (2,), "--desktops", "1", "--secret", "PIN", environment=secret) as driver:
        started = below(driver.pid)
        (server,) = living(started, "gcs_server")
        folder = Path(server.environ()["TMPDIR"])
        addresses = listening([psutil.Process(driver.pid), *started])
        assert addresses and all(address.is_loopback for address in addresses)
        assert server.environ()["RAY_AUTH_MODE"] == "token"
        logs = [path for path in folder.glob("session_latest/logs/**/*") if path.is_file()]
        assert "gcs_server.out" in {path.name for path in logs}
        assert "dashboard.log" not in {path.name for path in logs}
        assert not [path for path in logs if b"tr0ub4dor" in path.read_bytes()]
        # As a terminal does, to the whole group.
        os.killpg(driver.pid, ending)
        output = driver.communicate(timeout=PATIENCE)[0]
    wait_until(lambda: not living(started) and not folder.exists(), 120)
    assert orders(tmp_path) == ["n1", "n2"]
    if ending == signal.SIGINT:
        report = json.loads(output)
        assert (driver.returncode, [row["status"] for row in report["rows"]][1:]) == (130, ["interrupted", "pending"])
        assert report["rows"][1]["run_dir"]
