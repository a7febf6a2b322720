"""The `local` desktop: the screen that the user is logged in at."""

import sys

from gui_harness.core.desktop import Desktop, DesktopOptions
from gui_harness.core.errors import PluginUnavailable, UsageError
from gui_harness.desktops.requirements import on_wayland, portable_problem


def open_local(options: DesktopOptions) -> Desktop:
    if options.argument:
        raise UsageError('"local" takes nothing after it. Name another X display as in --desktop x11::1.')
    if sys.platform == "linux" and on_wayland():
        from gui_harness.desktops.wayland.desktop import WaylandDesktop

        return WaylandDesktop(options)
    if sys.platform == "linux":
        from gui_harness.desktops.x11.existing import ExistingDisplay

        return ExistingDisplay(options)
    if problem := portable_problem():
        raise PluginUnavailable(f"The local desktop cannot be used. {problem}")
    from gui_harness.desktops.portable.desktop import PortableDesktop

    return PortableDesktop(options)
