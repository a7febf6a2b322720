"""Asks the sources about a frame, cheapest first, and fuses what they see."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from gui_harness.core.desktop import Desktop, Page
from gui_harness.core.element import Element, Window
from gui_harness.core.errors import BudgetExceeded, HarnessError, PluginUnavailable, Stopped, UsageError
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.protocols import Look, Source
from gui_harness.core.scene import Depth, Scene
from gui_harness.perception.changes import changed_boxes
from gui_harness.perception.fusion import Layer, fuse
from gui_harness.perception.ocr.scripts import languages_of
from gui_harness.perception.vetting import vet
from gui_harness.plugins.registry import describe_fault


@dataclass
class _Channel:
    """A source, with its last look and what it answered."""

    name: str
    source: Source
    depth: Depth
    look: Look | None = None
    found: tuple[Element, ...] = ()
    reported: bool = False

    def answers(self, look: Look) -> bool:
        # A tree can lag its pixels and memory can learn, so only what is read from pixels alone is reused here.
        last = self.look
        return (
            last is not None
            and self.depth >= Depth.TEXT
            and not look.changed
            # A script is read only once a label in it is wanted.
            and (last.wanted == look.wanted or (not last.wanted and not languages_of(look.wanted)))
            and (last.region, last.windows, last.known) == (look.region, look.windows, look.known)
        )


class Perceiver:
    """Turns a desktop's frames into scenes. A source in `required` may not fail; any other is left out if it does."""

    def __init__(
        self,
        desktop: Desktop,
        sources: Mapping[str, Source],
        *,
        notify: Callable[[str], None],
        required: Collection[str] = (),
    ) -> None:
        self._desktop = desktop
        self._page = desktop if isinstance(desktop, Page) else None
        self._notify = notify
        self._required = frozenset(required)
        channels = (_Channel(name, source, _depth_of(source)) for name, source in sources.items())
        self._channels = sorted(channels, key=lambda channel: channel.depth)
        self._fused: dict[Depth, tuple[list[Layer], tuple[Window, ...], tuple[Element, ...]]] = {}

    def observe(
        self,
        depth: Depth = Depth.SHAPES,
        *,
        region: Box | None = None,
        wanted: Sequence[str] = (),
        frame: Frame | None = None,
        pixels: bool = False,
    ) -> Scene:
        """The screen as it is now. `pixels` has a web page read from its pixels even when its structure suffices."""
        frame = self._desktop.capture() if frame is None else frame
        area = frame.box if region is None else region.clip(frame.box)
        if not area.area:
            raise UsageError(f"The region {tuple(region or area)} lies outside the screen, {tuple(frame.box)}.")
        windows = tuple(self._desktop.windows())
        layers = self._ask_all(depth, Look(frame, area, (), windows, (), tuple(wanted)), pixels)
        last = self._fused.get(depth)
        if last is None or last[:2] != (layers, windows) or not _same_objects(last[0], layers):
            last = self._fused[depth] = layers, windows, fuse(layers, windows)
        return Scene(frame, last[2], windows)

    def _ask_all(self, depth: Depth, look: Look, pixels: bool) -> list[Layer]:
        layers = []
        differences: dict[Frame, tuple[Box, ...]] = {}
        for channel in [channel for channel in self._channels if channel.depth <= depth]:
            # Memory reads pixels only for a wanted name that it knows, such as that of a nameless icon.
            cheap = channel.depth <= (Depth.MEMORY if look.wanted else Depth.STRUCTURE)
            if self._page and not (cheap or pixels or self._page.hides_content()):
                break
            if channel.look is None or (self._page and channel.depth == Depth.STRUCTURE):
                changed: tuple[Box, ...] = (look.frame.box,)
            else:
                before = channel.look.frame
                if before not in differences:
                    differences[before] = _difference(before, look.frame)
                changed = differences[before]
            if found := self._ask(channel, replace(look, changed=changed)):
                layers.append(Layer(channel.depth, found))
                look = replace(look, known=look.known + found)
        return layers

    def _ask(self, channel: _Channel, look: Look) -> tuple[Element, ...]:
        if channel.look is not None and channel.answers(look):
            channel.look = replace(channel.look, frame=look.frame)
            return channel.found
        # If it fails or is interrupted, it starts from the whole frame next time.
        channel.look = None
        try:
            found = channel.source.perceive(look)
            channel.found = vet(channel.name, found, look.frame.box, look.region, channel.found)
        except (Stopped, BudgetExceeded):
            raise
        except (Exception, SystemExit) as error:  # noqa: BLE001 - a plugin's code
            self._failed(channel, error)
            return ()
        channel.look = look
        return channel.found

    def _failed(self, channel: _Channel, error: BaseException) -> None:
        what = f'The source "{channel.name}" failed ({describe_fault(error)})'
        if channel.name in self._required:
            if isinstance(error, UsageError):
                raise error
            raise HarnessError(f"{what}. Update it, or leave it out with --disable {channel.name}.") from error
        if isinstance(error, PluginUnavailable):
            self._channels.remove(channel)
        elif not channel.reported:
            channel.reported = True
            self._notify(f"{what}. The others carry on. To leave it out, pass --disable {channel.name}.")


def _depth_of(source: Source) -> Depth:
    depth = getattr(source, "depth", None)
    return Depth(depth) if isinstance(depth, int) and depth in tuple(Depth) else Depth.STRUCTURE


def _difference(before: Frame, after: Frame) -> tuple[Box, ...]:
    # Reading an old frame that was never captured would capture the screen as it is now.
    return tuple(changed_boxes(before, after)) if before.captured else (after.box,)


def _same_objects(before: list[Layer], after: list[Layer]) -> bool:
    """Equal elements may stand for new objects of the program, as after a page is loaded again."""
    return all(
        old.live is new.live
        for old_layer, new_layer in zip(before, after, strict=True)
        for old, new in zip(old_layer.elements, new_layer.elements, strict=True)
    )
