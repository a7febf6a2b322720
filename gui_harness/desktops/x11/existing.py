"""The `x11` desktop: a display that was there before us, and will be after us."""

import os
from collections.abc import Mapping

from gui_harness.core.desktop import DesktopOptions
from gui_harness.core.errors import UsageError
from gui_harness.desktops.environment import inheritable_environment
from gui_harness.desktops.requirements import login_problem
from gui_harness.desktops.x11.connection import answer, bytes_of, users_address
from gui_harness.desktops.x11.desktop import X11Desktop

# With these, a program started for another display would hand its work to its twin on the user's own.
_OF_THE_LOGIN = frozenset({"DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"})


class ExistingDisplay(X11Desktop):
    shows_own_terminal = True

    def __init__(self, options: DesktopOptions) -> None:
        if unknown := options.settings.keys() - {"authority"}:
            raise UsageError(f'An X display has no setting "{min(unknown)}". It has: authority.')
        if not options.argument and (problem := login_problem()):
            raise UsageError(problem)
        name = options.argument or os.environ["DISPLAY"]
        address = users_address(f":{name}" if name.replace(".", "").isdigit() else name)
        address = address._replace(authority=options.settings.get("authority", address.authority))
        login = address._replace(name=os.environ.get("DISPLAY", address.name))
        hidden = options.hidden_variables | (set() if login.server == address.server else _OF_THE_LOGIN)
        variables = inheritable_environment(hidden) | {"DISPLAY": address.name, "XAUTHORITY": address.authority}
        super().__init__(options, address, variables)

    @property
    def environment(self) -> Mapping[str, str]:
        """A display that is not the login's names its accessibility bus itself."""
        known = super().environment
        if known.keys() & _OF_THE_LOGIN:
            return known
        with self._x:
            bus = bytes_of(answer(self._x.ask_property(self._x.root.id, "AT_SPI_BUS"))).decode(errors="replace")
        return {**known, "AT_SPI_BUS_ADDRESS": bus} if bus.startswith("unix:") else known
