"""Registers the parts. Every command imports this, so each part is named by text, and loaded at first use."""

from gui_harness.plugins import Register, hookimpl

# The version of the plugin API that this was written for.
API_VERSION = 2


@hookimpl
def register_sources(register: Register) -> None:
    register("qr", f"{__name__}.qr:QrSource", summary="QR codes, each with its content as its value.")


@hookimpl
def register_grounders(register: Register) -> None:
    register("colour", f"{__name__}.colour:ColourGrounder", summary='By colour, as in "the green button".')


@hookimpl
def register_actions(register: Register) -> None:
    register("screenshot", f"{__name__}.screenshot:Screenshot", summary="Saves the screen as a PNG file of that name.")


@hookimpl
def register_verbs(register: Register) -> None:
    register("increase", f"{__name__}.increase:Increase", summary="Steps a number field up with its arrow key.")
