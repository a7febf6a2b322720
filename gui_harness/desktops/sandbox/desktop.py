"""The `sandbox` desktop. It keeps displays apart, and is no security boundary."""

from collections.abc import Mapping, Sequence

from gui_harness.core.desktop import DesktopOptions, Launched, Program
from gui_harness.core.errors import PluginUnavailable, UsageError
from gui_harness.core.paths import require_writable
from gui_harness.desktops.requirements import sandbox_problem
from gui_harness.desktops.sandbox import profile
from gui_harness.desktops.sandbox.keeper import Keeper
from gui_harness.desktops.sandbox.services import start_services
from gui_harness.desktops.sandbox.settings import read_settings
from gui_harness.desktops.x11.desktop import X11Desktop


class SandboxDesktop(X11Desktop):
    def __init__(self, options: DesktopOptions) -> None:
        if options.argument:
            raise UsageError('"sandbox" takes nothing after it. Give its size as in --set sandbox.size=1920x1080.')
        if problem := sandbox_problem():
            raise PluginUnavailable(problem)
        require_writable(options.work_dir, "the work folder", "--work-dir")
        self._settings = read_settings(options.settings)
        self._keeper = keeper = Keeper(options.work_dir)
        try:
            profile.write_home(keeper.folder, options.work_dir.absolute())
            variables = profile.variables_for(keeper.folder, self._settings, options.hidden_variables)
            address = start_services(keeper, variables, self._settings)
            super().__init__(options, address, variables, keeper.spawn)
        except BaseException:
            keeper.close()
            raise

    @property
    def environment(self) -> Mapping[str, str]:
        port = self._settings.cdp_port
        return {**super().environment, **({"GUI_AGENT_CDP_URL": f"http://127.0.0.1:{port}"} if port else {})}

    def launch(self, program: Program, arguments: Sequence[str] = ()) -> Launched:
        return super().launch(profile.adapt(program, self._keeper.folder, self._settings), arguments)

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._keeper.close()
