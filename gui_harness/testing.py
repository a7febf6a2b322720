"""The contracts that every plugin's parts must keep, as checks for its own tests. Ours pass the same ones.

Each check takes the name under which an installed part is registered, builds it as a run would, and raises
`AssertionError` at the first breach. None reads the user's settings or memory.
"""

from __future__ import annotations

import tempfile
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gui_harness.core.desktop import Desktop
from gui_harness.core.element import Element, Window
from gui_harness.core.errors import ActionFailed, AmbiguousTarget, HarnessError, TargetNotFound, UsageError
from gui_harness.core.frame import Frame, Pixels
from gui_harness.core.geometry import Box, Point
from gui_harness.core.model import Model
from gui_harness.core.protocols import Look
from gui_harness.core.quoting import escape
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location, Target
from gui_harness.plugins.registry import Kind

if TYPE_CHECKING:
    from gui_harness.session.session import Session

__all__ = ["check_action", "check_desktop", "check_grounder", "check_ocr_engine", "check_source"]

_Settings = Mapping[str, object] | None
_ODD_TARGETS = ("the Zyzzyva button", '"', "([*+\\", "${name}", "按钮 🙂", "word " * 150)
_MARGIN = 40


def check_source(name: str, screenshot: str | PathLike[str], *, settings: _Settings = None) -> Sequence[Element]:
    """Returns what the source sees in the screenshot."""
    with _session(f"image:{screenshot}", name, settings) as session:
        source, frame = _build(session, "source", name), _read_only(session.desktop.capture().pixels)
        blank, dot = _blank(frame.box.width, frame.box.height), _blank(1, 1)
        seen = _perceive(name, source, Look(frame, frame.box, (frame.box,)))
        again = _perceive(name, source, Look(frame, frame.box, ()))
        _require(again == seen, "A source gives all that it sees, also when nothing has changed.")
        for element in seen[-1:]:
            part = _perceive(name, source, Look(frame, element.box.grow(_MARGIN).clip(frame.box), ()))
            found = any(each.box.iou(element.box) > 0.5 for each in part)
            _require(found, f"In a region around it, the {element} was lost. Boxes are in pixels of the whole frame.")
        wiped = Look(blank, blank.box, (blank.box,))
        fresh = _perceive(name, _build(session, "source", name), wiped)
        _require(_perceive(name, source, wiped) == fresh, "A source forgets what is no longer on the screen.")
        _perceive(name, source, Look(dot, dot.box, (dot.box,)))
        return seen


def check_grounder(
    name: str, screenshot: str | PathLike[str], target: str, *, settings: _Settings = None, model: Model | None = None
) -> Location:
    """Returns where the grounder finds the target in the screenshot."""
    with _session(f"image:{screenshot}", name, settings, model) as session:
        grounder = _build(session, "grounder", name)
        seen = session.observe(getattr(grounder, "depth", Depth.SHAPES))
        scene = Scene(_read_only(seen.frame.pixels), seen.elements, seen.windows)
        location = _ground(grounder, target, scene)
        if not isinstance(location, Location):
            raise AssertionError(f"For {target} it gave {location!r}, and no Location.")
        _require(all(type(each) is int for each in (*location.point, *location.box)), "Positions are of type int.")
        _require(scene.frame.box.contains(location.point), "The point lies on the screen.")
        _require(location.box.grow(1).contains(location.point), "The point lies in the box.")
        _require(location.grounder == name and location.evidence, "A Location names its grounder and its evidence.")
        for odd in _ODD_TARGETS:
            answer = _ground(grounder, odd, scene)
            _require(not isinstance(answer, Location), f"A grounder never guesses, and this one found {odd[:40]}.")
        return location


def check_ocr_engine(name: str, *, settings: _Settings = None) -> None:
    from PIL import Image, ImageDraw, ImageFont

    picture = Image.new("RGB", (400, 160), "white")
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(28)
    pen.text((150, 90), "Invoice", "black", font)
    ink = Box(*map(int, pen.textbbox((150, 90), "Invoice", font)))
    with _session("local", name, settings) as session:
        engine = _build(session, "ocr_engine", name)
        lines = engine.read(_read_only(picture).pixels)
        _require([line.text.strip() for line in lines] == ["Invoice"], f'"Invoice" was read as {lines!r}.')
        _require(lines[0].box.iou(ink) > 0.3, "A line's box is in pixels of the picture that was given.")
        _require(0 <= lines[0].confidence <= 1, "A confidence lies between 0 and 1.")
        for blank in (_blank(400, 160), _blank(1, 1)):
            _require(not engine.read(blank.pixels), "A blank picture has no lines.")


def check_action(
    name: str, text: str, *, refuses: Sequence[str] = (), desktop: str = "sandbox", settings: _Settings = None
) -> str:
    """Really performs the action, and returns what it said. Each text of `refuses` must raise `ActionFailed`."""
    from gui_harness.verbs.from_plugins import PluginAction

    with _session(desktop, name, settings) as session:
        action = _build(session, "action", name)
        parsed = session.parser.parse_one(f'{name} "text"').action
        _require(isinstance(parsed, PluginAction), f'"{name}" is a verb of the step language, so it is never reached.')
        for bad in refuses:
            with _raising(ActionFailed, f"The text {bad!r}"):
                action.perform(bad)
        said = action.perform(text)
        _require(isinstance(said, str) and said, "An action says what happened.")
        return str(said)


def check_desktop(spec: str, *, settings: _Settings = None) -> None:
    """`spec` is as for `--desktop`. On a live desktop this moves the pointer and replaces the clipboard's text."""
    with _session(spec, spec.partition(":")[0], settings) as session:
        desktop = session.desktop
        basics = ("capture", "hover", "click", "scroll", "type_text", "press")
        missing = [name for name in basics if getattr(getattr(desktop, name), "__func__", None) is vars(Desktop)[name]]
        _require(not missing, f"The desktop lacks {', '.join(missing)}.")
        frame = desktop.capture()
        screen, corner = frame.box, Box(1, 2, 9, 7)
        form = frame.origin, frame.pixels.shape, frame.pixels.dtype.name
        _require(form == ((0, 0), (screen.height, screen.width, 3), "uint8"), "A frame is BGR bytes from (0, 0).")
        _require(desktop.capture(corner).box == corner, "The frame of a region has that region as its box.")
        _require(desktop.capture(screen.grow(50)).box == screen, "A region is clipped to the screen.")
        _require(all(isinstance(each, Window) for each in desktop.windows()), "windows() gives Window objects.")
        if "files" in desktop.capabilities:
            _require(desktop.read_file(uuid.uuid4().hex) is None, "A file that is absent reads as None.")
        for _ in range(2):
            with desktop.claim(lambda cause: None):
                _check_input(desktop, screen)


def _check_input(desktop: Desktop, screen: Box) -> None:
    with _raising(ActionFailed, "A point off the screen"):
        desktop.hover(Point(screen.x1 + 10, 10))
    if desktop.live:
        desktop.hover(screen.center)
    if desktop.live and "clipboard" in desktop.capabilities:
        text = f"Привет 你好 🙂 {uuid.uuid4()}"
        desktop.write_clipboard(text)
        _require(desktop.read_clipboard() == text, "The clipboard gives back what was put on it.")
    if desktop.live:
        with _raising(UsageError, "An unknown program"):
            desktop.find_program("no-such-program")


@contextmanager
def _session(desktop: str, name: str, own: _Settings, model: Model | None = None) -> Iterator[Session]:
    from gui_harness.engine.secrets import Secrets
    from gui_harness.session.session import Session
    from gui_harness.session.settings import Settings, plugin_settings

    plugins = plugin_settings({f"{name}.{key}": value for key, value in (own or {}).items()})
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(desktop=desktop, work_dir=Path(folder), app=f"check-{uuid.uuid4().hex}", plugins=plugins)
        with closing(Session(settings, Secrets({}), model)) as session:
            yield session


def _build(session: Session, kind: Kind, name: str) -> Any:
    offer = session.registry.named(kind, name)
    _require(offer.summary, "A part has a summary, which `gui-agent plugins` shows.")
    part = session.build(offer)
    _require(isinstance(getattr(part, "depth", Depth.SHAPES), Depth), "The attribute depth is a Depth.")
    return part


def _perceive(name: str, source: Any, look: Look) -> tuple[Element, ...]:
    from gui_harness.perception.vetting import vet

    found = source.perceive(look)
    try:
        return vet(name, found, look.frame.box, look.region)
    except HarnessError as flaw:
        raise AssertionError(f"A source gives a sequence of sound elements, and {flaw}.") from None


def _ground(grounder: Any, description: str, scene: Scene) -> object:
    try:
        return grounder.ground(Target(escape(description)), scene)
    except (TargetNotFound, AmbiguousTarget) as refusal:
        return refusal


def _read_only(picture: Any) -> Frame:
    """A part that writes to its frame fails at that line."""
    import numpy as np

    pixels: Pixels = np.array(picture)
    pixels.flags.writeable = False
    return Frame(pixels)


def _blank(width: int, height: int) -> Frame:
    import numpy as np

    return _read_only(np.full((height, width, 3), 255, np.uint8))


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise AssertionError(rule)


@contextmanager
def _raising(error: type[HarnessError], what: str) -> Iterator[None]:
    try:
        yield
    except error:
        return
    raise AssertionError(f"{what} must raise {error.__name__}.")
