"""Workers as Ray actors."""

from __future__ import annotations

import logging
import os
import re
import signal
import socket
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from typing import Any

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.fleet.local_cluster import LOOPBACK, NO_REPORTS, local_cluster
from gui_harness.fleet.scheduler import WorkerHandle, WorkerLost, unless_hung
from gui_harness.fleet.worker import Answer, Worker

_ADDRESS = re.compile(r"(\[[0-9a-fA-F:]+\]|[\w.-]+):(\d{1,5})")
_CONNECT_SECONDS = 20
# Ray would kill the process that tidies a sandbox away before it could.
_WORKER_ENVIRONMENT = {"RAY_kill_child_processes_on_worker_exit": "false"}


def require_cluster(address: str) -> None:
    """Ray itself would try for many minutes."""
    found = _ADDRESS.fullmatch(address)
    if not found or not 0 < int(found[2]) < 2**16:
        raise UsageError("--address takes the HOST:PORT of a Ray cluster's head, such as 10.0.0.5:6379.")
    try:
        socket.create_connection((found[1].strip("[]"), int(found[2])), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise UsageError(
            f"No Ray cluster answers at {address}: {getattr(error, 'strerror', None) or error}. "
            "Start one, or leave out --address to work on this machine."
        ) from None


@contextmanager
def open_cluster(address: str | None, variables: Mapping[str, str]) -> Iterator[Callable[[], WorkerHandle]]:
    """A way to spawn workers, whose environment gets `variables`. Ray logs those, so they hold nothing secret.

    Ray reads its settings from the environment as it is imported, so they stay the same for a process.
    """
    with ExitStack() as held:
        if address is None:
            address, environment = held.enter_context(local_cluster())
        else:
            on_loopback = address.startswith(("127.", "localhost:", "[::1]"))
            environment = {**NO_REPORTS, **(LOOPBACK if on_loopback else {})}
        os.environ.update(environment)
        import ray

        held.callback(ray.shutdown)
        _connect(address)
        yield _Placer({**variables, **_WORKER_ENVIRONMENT}).spawn


def _connect(address: str) -> None:
    import ray

    on_termination = signal.getsignal(signal.SIGTERM)
    try:
        # Ray has every worker import from the driver's folder, where a user's csv.py would hide Python's.
        with chdir(Path(__file__).anchor):
            ray.init(address, log_to_driver=False, logging_level=logging.CRITICAL)
    except ray.exceptions.AuthenticationError:
        raise UsageError(
            f"The Ray cluster at {address} refused this machine. Set RAY_AUTH_MODE=token, and RAY_AUTH_TOKEN to "
            "the cluster's token."
        ) from None
    except (ray.exceptions.RayError, OSError, RuntimeError, ValueError) as error:
        raise UsageError(
            f"Cannot join the Ray cluster at {address}: {error.__cause__ or error}\n"
            "Run this command on one of its nodes, with the same versions of Python and Ray."
        ) from None
    finally:
        signal.signal(signal.SIGTERM, on_termination)


class _Placer:
    """Puts each new worker on the node that has the fewest for its processors."""

    def __init__(self, variables: dict[str, str]) -> None:
        import ray

        self._actor: Any = ray.remote(Worker)
        self._variables = variables
        self._lock = threading.Lock()
        self._workers: list[_RayWorker] = []

    def spawn(self) -> WorkerHandle:
        import ray
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        with self._lock:
            self._workers = [worker for worker in self._workers if not worker.killed]
            load = Counter(worker.node for worker in self._workers)
            nodes = ray.nodes()  # type: ignore[no-untyped-call]
            cores = {node["NodeID"]: node["Resources"].get("CPU") for node in nodes if node["Alive"]}
            if not any(cores.values()):
                raise HarnessError("No node of the Ray cluster offers a processor. Add one with --num-cpus above 0.")
            node = min(filter(cores.get, cores), key=lambda node: (load[node] + 1) / cores[node])
            actor = self._actor.options(
                # A desktop mostly waits, so it reserves no processor.
                num_cpus=0,
                # Ray never repeats anything: that is the scheduler's to decide.
                max_restarts=0,
                max_task_retries=0,
                # The second thread hears `stop` and `silence`.
                max_concurrency=2,
                # Ray ignores a soft wish for an actor that reserves nothing.
                scheduling_strategy=NodeAffinitySchedulingStrategy(node, soft=False),
                runtime_env={"env_vars": self._variables},
            ).remote()
            self._workers.append(_RayWorker(actor, node))
            return self._workers[-1]


class _RayWorker:
    def __init__(self, actor: Any, node: str) -> None:
        self._actor, self.node = actor, node
        self.killed = False

    def call(self, method: str, *arguments: Any) -> Answer:
        import ray

        if self.killed:
            raise WorkerLost("Its worker was ended.")
        try:
            call = getattr(self._actor, method).remote(*arguments).future()
            # Until it has answered once, a worker may still be waiting for Ray to start it.
            answer: Answer = (
                call.result()
                if method == "assign"
                else unless_hung(call, lambda: self._actor.silence.remote().future())
            )
        except (ray.exceptions.RayError, WorkerLost) as error:
            # One that is only out of reach must not go on beside its replacement.
            self.kill()
            raise (error if isinstance(error, WorkerLost) else WorkerLost(_cause(error))) from None
        return answer

    def stop(self) -> None:
        if not self.killed:
            self._actor.stop.remote()

    def kill(self) -> None:
        import ray

        if not self.killed:
            self.killed = True
            ray.kill(self._actor, no_restart=True)


def _cause(error: Exception) -> str:
    import ray

    if missing := re.search(r"(?:ModuleNotFound|Import)Error: .*", str(error)):
        return f"Its worker did not start ({missing[0]}). Install the same gui-harness on every node."
    if isinstance(error, ray.exceptions.OutOfMemoryError):
        return "Its worker ran out of memory. Use fewer desktops."
    if isinstance(error, ray.exceptions.ActorDiedError):
        return "Its worker died."
    return f"Its worker was lost ({type(error).__name__})."
