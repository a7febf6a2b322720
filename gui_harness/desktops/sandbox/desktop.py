"""The `sandbox` desktop. It keeps displays apart, and is no security boundary."""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress

from gui_harness.core.desktop import DesktopOptions, Launched, Program, Watched
from gui_harness.core.errors import HarnessError, PluginUnavailable, UsageError
from gui_harness.core.paths import require_writable
from gui_harness.desktops.profiles import Profile
from gui_harness.desktops.requirements import sandbox_problem
from gui_harness.desktops.sandbox import profile
from gui_harness.desktops.sandbox.keeper import Keeper
from gui_harness.desktops.sandbox.services import start_services
from gui_harness.desktops.sandbox.settings import read_settings
from gui_harness.desktops.x11.desktop import X11Desktop

_QUIT_SECONDS = 5.0


class SandboxDesktop(X11Desktop):
    def __init__(self, options: DesktopOptions) -> None:
        if options.argument:
            raise UsageError('"sandbox" takes nothing after it. Give its size as in --set sandbox.size=1920x1080.')
        if problem := sandbox_problem():
            raise PluginUnavailable(problem)
        require_writable(options.work_dir, "the work folder", "--work-dir")
        self._settings = read_settings(options.settings)
        with ExitStack() as held:
            name = self._settings.profile
            kept = held.enter_context(closing(Profile("sandbox", name))) if name else None
            keeper = held.enter_context(closing(Keeper(options.work_dir)))
            home = kept.folder if kept else keeper.folder / "home"
            profile.write_home(home, options.work_dir.absolute())
            variables = profile.variables_for(keeper.folder, home, self._settings, options.hidden_variables)
            address = start_services(keeper, variables, self._settings)
            super().__init__(options, address, variables, keeper.spawn)
            held.callback(super().close)
            if kept:
                held.callback(self._let_programs_quit)
            self._started: list[Launched] = []
            self._held = held.pop_all()

    @property
    def environment(self) -> Mapping[str, str]:
        port = self._settings.cdp_port
        return {**super().environment, **({"GUI_AGENT_CDP_URL": f"http://127.0.0.1:{port}"} if port else {})}

    def launch(self, program: Program, arguments: Sequence[str] = ()) -> Launched:
        self._started = [each for each in self._started if _is_running(each)]
        self._started.append(super().launch(profile.adapt(program, self._home, self._settings), arguments))
        return self._started[-1]

    def _let_programs_quit(self) -> None:
        """They write their settings and logins when they are closed. One that asks a question is not waited for."""
        with suppress(HarnessError):
            for window in (each for each in self.windows() if each.kind == "normal"):
                self.command_window(window.id, "close")
            deadline = time.monotonic() + _QUIT_SECONDS
            while any(map(_is_running, self._started)) and time.monotonic() < deadline:
                if any(each.kind == "dialog" for each in self.windows()):
                    deadline = min(deadline, time.monotonic() + 1)
                time.sleep(0.05)

    def close(self) -> None:
        self._held.close()


def _is_running(program: Launched) -> bool:
    return isinstance(program, Watched) and program.is_running()
