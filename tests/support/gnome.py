"""A Wayland login with no screen: GNOME's compositor, PipeWire, and the real portals."""

import contextlib
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from gui_harness.core.desktop import Program
from gui_harness.desktops.sandbox import profile
from gui_harness.desktops.sandbox.keeper import Keeper
from gui_harness.desktops.sandbox.settings import read_settings
from tests.support.desktop import wait_until
from tests.support.screens import SCREENS

# mutter gives its Xwayland's address only to what it starts itself.
_NOTE = 'printf \'["%s", "%s"]\' "$DISPLAY" "$XAUTHORITY" >"$0.new"; mv "$0.new" "$0"; exec sleep infinity'


class Login:
    def __init__(self, keeper, work_dir):
        self._keeper, self.folder = keeper, keeper.folder
        profile.write_home(keeper.folder / "home", work_dir)
        self.variables = profile.variables_for(keeper.folder, keeper.folder / "home", read_settings({}), ()) | {
            "XDG_SESSION_TYPE": "wayland",
            "XDG_CURRENT_DESKTOP": "GNOME",
            "GSK_RENDERER": "cairo",
        }
        for name in ("GDK_SCALE", "QT_SCALE_FACTOR"):
            del self.variables[name]

    def start(self, *command):
        with (self.folder / "log").open("ab") as log:
            return self._keeper.spawn(list(map(str, command)), self.variables, self.folder, log.fileno())

    def run(self, *command):
        return subprocess.run(command, env=self.variables, capture_output=True, text=True, timeout=60, check=False)

    def call(self, name, path, method, *arguments):
        return self.run("gdbus", "call", "--session", "-d", name, "-o", path, "-m", method, *arguments)

    @contextlib.contextmanager
    def answering(self, *buttons):
        """Press these in the portal's own dialog, if it appears."""
        process = self.start("/usr/bin/python3", SCREENS / "answer.py", *buttons)
        try:
            yield process
        finally:
            if process.poll() is None:
                os.kill(process.pid, signal.SIGTERM)

    def arrange(self, *monitors):
        """Each is a name, the place of its left edge, and a scale. The first is the primary one."""
        config = "org.gnome.Mutter.DisplayConfig", "/org/gnome/Mutter/DisplayConfig"
        state = self.call(*config, f"{config[0]}.GetCurrentState").stdout
        modes = dict(re.findall(r"\(\('(Meta-\d)'.*?\[\('([^']+)'", state))
        wanted = ", ".join(
            f"({x}, 0, {scale}.0, 0, {str(not index).lower()}, [('{name}', '{modes[name]}', {{}})])"
            for index, (name, x, scale) in enumerate(monitors)
        )
        serial = re.search(r"uint32 (\d+)", state)[1]
        done = self.call(*config, f"{config[0]}.ApplyMonitorsConfig", serial, "1", f"[{wanted}]", "{}")
        assert not done.returncode, done.stderr

    def chromium(self):
        return profile.adapt(Program("Chromium", ("chromium",), True), self.folder / "home", read_settings({})).command

    def await_name(self, name):
        wait_until(
            lambda: "true" in self.call("org.freedesktop.DBus", "/", "org.freedesktop.DBus.NameHasOwner", name).stdout,
            90,
        )


@contextlib.contextmanager
def gnome(work_dir, monitors=("1000x700",), *, logical=False):
    """While it is entered, this process's variables are those of the login."""
    with contextlib.closing(Keeper(work_dir)) as keeper, pytest.MonkeyPatch.context() as patch:
        login = Login(keeper, work_dir)
        run, variables = keeper.folder / "run", login.variables
        # The document portal would leave a mount behind.
        services = keeper.folder / "home/.local/share/dbus-1/services"
        services.mkdir(parents=True)
        (services / "org.freedesktop.portal.Documents.service").write_text(
            "[D-BUS Service]\nName=org.freedesktop.portal.Documents\nExec=/bin/false\n"
        )
        with (keeper.folder / "home/.config/glib-2.0/settings/keyfile").open("a") as settings:
            print(f"[org/gnome/mutter]\nexperimental-features={['scale-monitor-framebuffer'] * logical}", file=settings)
        variables["WAYLAND_DISPLAY"] = "wayland-0"
        login.start("dbus-daemon", "--session", "--nofork", f"--address={variables['DBUS_SESSION_BUS_ADDRESS']}")
        login.start("pipewire")
        wait_until(lambda: (run / "bus").exists() and (run / "pipewire-0").exists())
        login.start("wireplumber")
        screens = [word for size in monitors for word in ("--virtual-monitor", size)]
        login.start("mutter", "--headless", "--wayland", *screens, "--", "sh", "-c", _NOTE, run / "x11")
        wait_until((run / "x11").exists, 90)
        variables["DISPLAY"], variables["XAUTHORITY"] = json.loads(Path(run / "x11").read_text())
        login.await_name("org.gnome.Mutter.RemoteDesktop")
        login.start("/usr/libexec/xdg-desktop-portal-gnome")
        login.await_name("org.freedesktop.impl.portal.desktop.gnome")
        for name, value in variables.items():
            patch.setenv(name, value)
        yield login
