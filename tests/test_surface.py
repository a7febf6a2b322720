"""What is public is kept for good. A line may be added to the sample, and none may be changed or taken out.

To write it again: python -m tests.test_surface > tests/samples/public-surface.txt
"""

import inspect
from pathlib import Path
from unittest.mock import MagicMock

import typer

import gui_harness
from gui_harness import agentics, plugins, testing
from gui_harness.cli.app import build_app
from gui_harness.mcp.tools import list_tools
from gui_harness.plugins import hookspecs
from gui_harness.web.app import make_api

INTERNAL_METHODS = ("run_job", "running", "replaying", "delegating")


def call_of(name, function):
    return f"{name}({', '.join(each for each in inspect.signature(function).parameters if each != 'self')})"


def python_names():
    for module in (gui_harness, plugins, testing):
        for name in module.__all__:
            offered = getattr(module, name)
            is_called = module is testing or (module is gui_harness and inspect.isfunction(offered))
            yield f"{module.__name__}.{call_of(name, offered) if is_called else name}"
    for name, method in vars(gui_harness.Harness).items():
        if (name == "__init__" or not name.startswith("_")) and name not in INTERNAL_METHODS:
            yield call_of(f"gui_harness.Harness.{name}", method)
    for function in agentics.AGENTIC_FUNCTIONS:
        yield call_of(f"host {function.__name__}", function)


def members():
    """What a plugin or a model of the user's own implements, or is handed."""
    for module in (gui_harness, plugins):
        for name in module.__all__:
            kind = getattr(module, name)
            if getattr(kind, "_is_protocol", False) or inspect.isabstract(kind):
                annotated = (each for base in kind.__mro__ for each in inspect.get_annotations(base))
                for member in {each for each in (*dir(kind), *annotated) if each[0] != "_"}:
                    found = getattr(kind, member, None)
                    yield f"member {name}.{call_of(member, found) if inspect.isfunction(found) else member}"
    for name, hook in vars(hookspecs).items():
        if inspect.isfunction(hook) and any(each.endswith("_spec") for each in vars(hook)):
            yield call_of(f"hook {name}", hook)


def routes():
    schema = make_api(MagicMock()).openapi()
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            named = [each["name"] for each in route.get("parameters", ()) if each["in"] == "query"]
            body = route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            if model := body.get("anyOf", [body])[0].get("$ref"):
                named += schema["components"]["schemas"][model.rpartition("/")[2]]["properties"]
            yield f"http {method.upper()} {path}({', '.join(named)})"


def commands(name, command):
    flags = sorted(flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-")
    arguments = [each.name.upper() for each in command.params if each.opts[0][0] != "-"]
    yield " ".join((name, *arguments, *flags))
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", inner)


def surface():
    tools = (f"mcp {tool['name']}({', '.join(tool['inputSchema']['properties'])})" for tool in list_tools({}))
    return sorted(
        [*python_names(), *members(), *routes(), *commands("gui-agent", typer.main.get_command(build_app())), *tools]
    )


def test_the_public_surface_is_as_pinned():
    assert surface() == (Path(__file__).parent / "samples" / "public-surface.txt").read_text().splitlines()


if __name__ == "__main__":
    print(*surface(), sep="\n")
