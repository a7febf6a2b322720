"""Registers the built-in desktops."""

from gui_harness.desktops.browser.chromium import playwright_problem
from gui_harness.desktops.requirements import portable_problem, rdp_problem, sandbox_problem, x11_problem
from gui_harness.plugins import Register, hookimpl


@hookimpl
def register_desktops(register: Register) -> None:
    register("local", "gui_harness.desktops.local:open_local", summary="The screen that you are logged in at.")
    register(
        "x11",
        "gui_harness.desktops.x11.existing:ExistingDisplay",
        summary="An X display that is already running, as in x11::1.",
        check=x11_problem,
    )
    register(
        "sandbox",
        "gui_harness.desktops.sandbox.desktop:SandboxDesktop",
        summary="A private virtual desktop that ends with the run.",
        check=sandbox_problem,
    )
    register(
        "browser",
        "gui_harness.desktops.browser.desktop:BrowserDesktop",
        summary="Chromium, read without pixels: started here, or joined as in browser:http://127.0.0.1:9222.",
        check=playwright_problem,
        traits=["unseen"],
    )
    register(
        "vm",
        "gui_harness.desktops.vm.desktop:VmDesktop",
        summary="A virtual machine that runs the OSWorld server, as in vm:http://192.168.56.2:5000.",
    )
    register(
        "vnc",
        "gui_harness.desktops.remote.vnc:VncDesktop",
        summary="A screen that a VNC server shows, as in vnc:127.0.0.1:5901.",
    )
    register(
        "rdp",
        "gui_harness.desktops.remote.rdp:RdpDesktop",
        summary="A session on a Remote Desktop server, as in rdp:USER@HOST.",
        check=rdp_problem,
    )
    register(
        "portable",
        "gui_harness.desktops.portable.desktop:PortableDesktop",
        summary="The local screen of macOS and Windows.",
        check=portable_problem,
    )
    register("image", "gui_harness.desktops.image:ImageDesktop", summary="A screenshot, as in image:shot.png.")
