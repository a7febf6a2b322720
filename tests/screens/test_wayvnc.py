"""The `vnc` desktop against wayvnc, which drops every key that its layout lacks and may draw the pointer in."""

import contextlib
import os
import shutil

import pytest

from gui_harness.desktops.sandbox.keeper import Keeper
from tests.support.desktop import wait_until
from tests.support.gnome import Login
from tests.support.screens import FORM, await_listener, free_port, record_a_visit

pytestmark = pytest.mark.heavy
_NOBODY = 65534


@pytest.mark.parametrize("flags", [[], ["--render-cursor"]])
def test_the_flow_passes(tmp_path, flags):
    with contextlib.closing(Keeper(tmp_path)) as keeper:
        login, port, folder = Login(keeper, tmp_path), free_port(), keeper.folder
        login.variables |= {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
        (folder / "sway").write_text(
            'xwayland disable\noutput * resolution 1000x700\nfor_window [title="."] floating enable\n'
        )
        # sway does not run as root.
        user = ["setpriv", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"] * (os.geteuid() == 0)
        for owned in (folder, folder / "run") if user else ():
            shutil.chown(owned, _NOBODY)
        login.start(*user, "sway", "--config", folder / "sway")
        login.variables["WAYLAND_DISPLAY"] = wait_until(lambda: next(folder.glob("run/wayland-?"), None), 90).name
        login.start("wayvnc", *flags, "127.0.0.1", port)
        await_listener(port)
        login.start(*FORM, tmp_path / "visit.json")
        record_a_visit(f"vnc:127.0.0.1:{port}", tmp_path / "visit.json")
