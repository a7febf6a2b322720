"""The commands that serve a desktop: `serve` for the web page, and `mcp` for another agent."""

from importlib.util import find_spec
from typing import Annotated

import typer

from gui_harness.cli.options import Common, with_common
from gui_harness.cli.output import console, print_warning
from gui_harness.core.errors import UsageError


@with_common()
def serve(
    common: Common,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8420,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="What to listen on.")] = "127.0.0.1",
) -> None:
    """Give tasks and watch them on a web page."""
    from gui_harness.web import server

    server.serve(common.open, host, port, _show_address, print_warning)


def _show_address(address: str) -> None:
    console(stderr=True).print("Open this address. Whoever has it controls the desktop. Ctrl-C ends the server.")
    print(address, flush=True)


@with_common()
def mcp(common: Common) -> None:
    """Serve observe, locate, act, run and replay to an MCP client, on standard input and output."""
    if find_spec("mcp") is None:
        raise UsageError(
            'The MCP server needs the package "mcp". Install it with: pip install "gui-harness[mcp]", '
            "or in a clone: scripts/install.sh --extras mcp"
        )
    from gui_harness.mcp import server

    server.serve(common.open)
