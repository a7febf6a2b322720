"""`gui-agent memory`: look at, teach, prune and share what was learned."""

import difflib
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gui_harness.cli.options import ACTING_FLAGS, Common, Json, with_common
from gui_harness.cli.output import as_text, console, print_json, write_file
from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.frame import Frame, encode_png
from gui_harness.core.geometry import Point
from gui_harness.core.memory import Component
from gui_harness.core.scene import Scene

if TYPE_CHECKING:
    from gui_harness.harness import Harness
    from gui_harness.memory.store import Store

app = typer.Typer(help="List, show, teach, forget, export and import what was learned.")

App = Annotated[str | None, typer.Option("--app", metavar="NAME", help="The memory to use (default: desktop).")]
Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Components, by name.")]
_MOST_DRAWN = 2000
_TRIES, _QUIET_SECONDS = 8, 0.7


@app.callback(invoke_without_command=True)
def _without_a_command(context: typer.Context, app_name: App = None, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_components(app_name, as_json)
    elif app_name is not None or as_json:
        raise UsageError(f"Put the flags after the command, as in `memory {context.invoked_subcommand} --app NAME`.")


@app.command("list")
def list_components(app_name: App = None, as_json: Json = False) -> None:
    """List the components of one memory, and name the other memories."""
    from gui_harness.core.paths import data_dir
    from gui_harness.memory.store import list_apps

    with _open(app_name) as store:
        misses, apps = store.misses(), list_apps(data_dir())
        entries = [_entry(component, misses.get(component.key, 0)) for component in _chosen(store, None)]
        counts = {"states": len(store.states.all()), "transitions": len(store.states.transitions())}
    lines = [
        *map(_line, entries),
        f'The memory "{store.app}" has {_count(len(entries), "component")}, {_count(counts["states"], "state")} '
        f"and {_count(counts['transitions'], 'transition')}.",
        *([f"Memories for --app: {', '.join(apps)}."] if set(apps) - {store.app.casefold()} else []),
    ]
    _say(as_json, {"app": store.app, "components": entries, **counts, "apps": apps}, "\n".join(lines))


@app.command()
def show(
    picture: Annotated[Path, typer.Argument(metavar="OUT.png", help="Where to save the picture.")] = Path("memory.png"),
    names: Names = None,
    app_name: App = None,
    as_json: Json = False,
) -> None:
    """Draw the components, or those named, with each of their appearances."""
    from gui_harness.memory.picture import draw_components

    if picture.suffix.lower() != ".png":
        raise UsageError(f'The picture\'s file comes first and ends in .png, and "{picture}" does not.')
    with _open(app_name) as store:
        components = _chosen(store, names)
    if not components:
        raise _empty(store)
    if len(components) > _MOST_DRAWN:
        raise UsageError(f"One picture holds at most {_MOST_DRAWN:,} components. Name those that you want to see.")
    write_file(picture, encode_png(draw_components(components)))
    document = {"app": store.app, "file": str(picture), "components": [component.name for component in components]}
    _say(as_json, document, f'Drew {_count(len(components), "component")} in "{picture}".')


@app.command()
@with_common(leave_out=ACTING_FLAGS)
def learn(
    common: Common,
    program: Annotated[str | None, typer.Option("--open", metavar="PROGRAM", help="Open this, and learn it.")] = None,
    window: Annotated[str | None, typer.Option(metavar="TITLE", help="Learn only this window.")] = None,
    as_json: Json = False,
) -> None:
    """Learn the controls on the screen, by their structure and text. With --model, the nameless icons too."""
    with common.open() as gui:
        session = gui.session
        session.store.components()
        if program:
            _open_program(gui, program)
        learned = session.learner.learn_screen(_still_scene(gui, window), session.model)
        entries = [_entry(component, 0) for component in learned]
    document = {"app": session.store.app, "components": entries, "usage": asdict(session.usage)}
    summary = f'Learned {_count(len(entries), "component")} in the memory "{session.store.app}".'
    _say(as_json, document, "\n".join((*map(_line, entries), summary)))


@app.command()
def forget(
    names: Names = None,
    everything: Annotated[bool, typer.Option("--all", help="Every component, state and route.")] = False,
    app_name: App = None,
    as_json: Json = False,
) -> None:
    """Forget the named components, or with --all the whole of one memory."""
    if bool(names) == everything:
        raise UsageError("Name the components to forget, or pass --all and no name.")
    with _open(app_name) as store:
        components = _chosen(store, names)
        if everything:
            store.clear()
        else:
            store.forget(component.key for component in components)
    document = {"app": store.app, "forgotten": [component.name for component in components]}
    _say(as_json, document, f'Forgot {_count(len(components), "component")} of the memory "{store.app}".')


@app.command()
def export(
    pack: Annotated[Path, typer.Argument(metavar="PACK.json", help="Where to save the pack.")],
    names: Names = None,
    app_name: App = None,
    as_json: Json = False,
) -> None:
    """Save a memory, or the named components, as a pack. It holds small pictures of your screen."""
    from gui_harness.memory.packs import export_pack

    with _open(app_name) as store:
        if pack.resolve().parent == store.path.resolve().parent:
            raise UsageError(f'"{pack}" is in the folder of the memories themselves. Choose another place.')
        if not (count := len(_chosen(store, names))):
            raise _empty(store)
        write_file(pack, export_pack(store, names or None))
    document = {"app": store.app, "file": str(pack), "components": count}
    _say(as_json, document, f'Exported {_count(count, "component")} to "{pack}".')


@app.command("import")
def import_(
    pack: Annotated[Path, typer.Argument(metavar="PACK.json", help="A pack that `export` made.")],
    app_name: App = None,
    as_json: Json = False,
) -> None:
    """Merge a pack into a memory."""
    from gui_harness.core.textfile import read_text
    from gui_harness.memory.packs import MAX_BYTES, import_pack

    with _open(app_name) as store:
        imported = import_pack(store, read_text(pack, limit_bytes=MAX_BYTES, what="the pack").encode())
    summary = f'Imported {_count(imported.components, "component")} into the memory "{store.app}"'
    _say(as_json, {"app": store.app, **imported._asdict()}, f"{summary}, {imported.changed} new or changed.")


def _open_program(gui: "Harness", program: str) -> None:
    opened = gui.run("open ${program}", variables={"program": program}, planner="steps")
    if not opened.success:
        raise HarnessError(opened.summary, reason=opened.reason)
    desktop = gui.session.desktop
    for window in [window for window in desktop.windows() if window.focused]:
        # On the title bar, the pointer raises no highlight and no tooltip.
        desktop.hover(Point(window.outer.center.x, (window.outer.y0 + window.box.y0) // 2))


def _still_scene(gui: "Harness", window: str | None) -> Scene:
    """Names come from the program's tree and pictures from the frame, so neither may change while both are read."""
    from gui_harness.engine.screen import difference

    session = gui.session
    if not session.desktop.live:
        return gui.observe(window=window)
    for _ in range(_TRIES):
        session.screen.rest(_QUIET_SECONDS)
        scene = gui.observe(window=window)
        scene = replace(scene, frame=Frame(scene.frame.pixels, scene.frame.origin))
        later = session.screen.rest(_QUIET_SECONDS).frame
        changed = [one for one in scene.elements if difference(scene.frame, later, one.box)]
        if len(changed) <= len(scene.elements) // 20:
            return replace(scene, elements=tuple(one for one in scene.elements if one not in changed))
    raise HarnessError("The screen keeps changing, so nothing was learned. Wait for it, or name a --window.")


def _open(app_name: str | None) -> "AbstractContextManager[Store]":
    from gui_harness.core.paths import data_dir
    from gui_harness.memory.store import Store
    from gui_harness.session.settings import load_settings

    return closing(Store(data_dir(), load_settings(app=app_name).app))


def _chosen(store: "Store", names: Sequence[str] | None) -> list[Component]:
    for name in names or ():
        if not store.named([name]):
            close = difflib.get_close_matches(name, [component.name for component in store.components()], n=1)
            fix = f'Did you mean "{close[0]}"?' if close else "`gui-agent memory list` names them."
            raise HarnessError(f'The memory "{store.app}" has no component "{name}". {fix}', reason="not_found")
    return sorted(store.named(names) if names else store.components(), key=lambda component: component.key)


def _empty(store: "Store") -> HarnessError:
    fix = "Run a task or `gui-agent memory learn`, or choose another with --app."
    return HarnessError(f'The memory "{store.app}" is empty. {fix}', reason="not_found")


def _entry(component: Component, misses: int) -> dict[str, Any]:
    newest = component.appearances[0]
    return {
        "name": component.name,
        "names": list(component.names),
        "role": newest.role,
        "program": component.program,
        "box": list(newest.layout.target),
        "appearances": len(component.appearances),
        "misses": misses,
    }


def _line(entry: dict[str, Any]) -> str:
    notes = [
        f"in {entry['program']}" if entry["program"] else "",
        f"{entry['appearances']} appearances" if entry["appearances"] > 1 else "",
        f"missed {_count(entry['misses'], 'time')}" if entry["misses"] else "",
    ]
    return f'{entry["role"]:<9} "{entry["name"]}" {", ".join(filter(None, notes))}'.rstrip()


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def _say(as_json: bool, document: dict[str, Any], text: str) -> None:
    if as_json:
        print_json(document)
    else:
        console().print(as_text(text))
