"""The order in which grounders are asked: the cheapest first, and a closer look only on doubt."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from gui_harness.core.element import Element
from gui_harness.core.errors import AmbiguousTarget, HarnessError, PluginUnavailable, TargetNotFound, UsageError
from gui_harness.core.geometry import Box
from gui_harness.core.protocols import Context, Grounder
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location, Target
from gui_harness.grounding.caret import is_text_position
from gui_harness.grounding.icon import IconGrounder, IconSearch, says_icon
from gui_harness.plugins.registry import Registration, describe_fault

MOST_TARGET_CHARACTERS = 1000


class Cascade:
    """Knows each grounder by its traits. `build` makes a grounder once.

    `model`: its answers are a model's. `general`: it asks the user's model about any wording, so one such is enough.
    `close-up`: it looks again where another was in doubt. `text`: it finds places in text, and nothing else.
    `look`: it goes by what a thing looks like, and is asked only when nothing bears the name.
    """

    def __init__(
        self,
        grounders: Iterable[Registration],
        build: Callable[[Registration], Grounder],
        context: Context,
        notify: Callable[[str], None],
    ) -> None:
        self._grounders = {each.name: each for each in grounders}
        self._build, self._context, self._notify = build, context, notify

    def _having(self, trait: str) -> list[str]:
        return [name for name, each in self._grounders.items() if trait in each.traits]

    def _with_models(self) -> list[str]:
        general = self._having("general")
        own = [name for name in self._having("model") if name not in general]
        return own + general[:1] if self._context.model else own

    @property
    def has_model(self) -> bool:
        return bool(self._with_models())

    def locate(self, target: Target, grounder: str | None = None) -> Location:
        if not target.description.strip():
            raise UsageError('The target is empty. Describe it, for example: "the Save button".')
        if len(target.description) > MOST_TARGET_CHARACTERS:
            raise UsageError(f"The target is over the limit of {MOST_TARGET_CHARACTERS:,} characters. Shorten it.")
        if grounder is not None:
            return self._first_of([grounder], target, forced=True)
        try:
            location = self.without_model(target)
            if not (location.doubt and self.has_model):
                return location
        except TargetNotFound as refusal:
            if refusal.reason == "not_found" and (pictured := self.by_look(target)):
                return pictured
            if not (self.has_model and refusal.reason == "not_found"):
                raise
        return self.with_model(target)

    def without_model(self, target: Target) -> Location:
        text = self._having("text")
        others = [
            name for name in self._grounders if name not in (*text, *self._having("model"), *self._having("look"))
        ]
        in_text = target.purpose == "caret" or is_text_position(target.text)
        location = self._first_of(text + others if in_text else others, target)
        # "the table icon" is no menu called Table, where there is such a picture.
        is_word = location.element and location.element.role == "text" and len(location.element.name) > 1
        return (is_word and target.text.islower() and says_icon(target) and self.by_look(target)) or location

    def by_look(self, target: Target) -> Location | None:
        try:
            return self._first_of(self._having("look"), target)
        except TargetNotFound as refusal:
            if refusal.reason != "not_found":
                raise
        except AmbiguousTarget:
            # Pictures that are alike may do different things, which a model can often tell.
            if not self.has_model:
                raise
        return None

    def icon_search(self, target: Target) -> IconSearch | None:
        """The icons that a target may mean, for one who can look closer."""
        grounders = (self._build(self._grounders[name]) for name in self._having("look"))
        return next((each.search(target) for each in grounders if isinstance(each, IconGrounder)), None)

    def with_model(self, target: Target) -> Location:
        names, model = self._with_models(), self._context.model
        location = self._first_of(names, target)
        closer = [name for name in self._having("close-up") if name not in names]
        if location.doubt and closer and model and model.profile.zoom:
            return self._first_of(closer, replace(target, hint=location.box))
        return location

    def _first_of(self, names: list[str], target: Target, *, forced: bool = False) -> Location:
        first: TargetNotFound | None = None
        for name in names:
            try:
                if name in self._grounders and (location := self._ask(name, target)):
                    return location
            except TargetNotFound as refusal:
                if refusal.reason != "not_found":
                    raise
                first = first or refusal
            except PluginUnavailable as fault:
                if forced:
                    raise
                del self._grounders[name]
                self._notify(str(fault))
        raise first or TargetNotFound(f"Nothing on the screen matches {target.description.rstrip('.')}.")

    def _ask(self, name: str, target: Target) -> Location | None:
        grounder, traits = self._build(self._grounders[name]), self._grounders[name].traits
        depth = getattr(grounder, "depth", None)
        scene = self._context.observe(depth if isinstance(depth, Depth) else Depth.SHAPES)
        try:
            location = grounder.ground(target, scene)
        except HarnessError:
            raise
        except (Exception, SystemExit) as error:
            # The host stops a run by raising its own exception through a model call.
            if "general" in traits:
                raise
            raise _faulty(name, f"failed ({describe_fault(error)})") from error
        if location is not None and not _is_sound(location, scene):
            raise _faulty(name, f"gave no place on the screen ({location!r:.80})")
        return replace(location, by_model=True) if location and "model" in traits else location


def _faulty(name: str, what: str) -> PluginUnavailable:
    return PluginUnavailable(f'The grounder "{name}" {what}. Update it, or pass --disable {name}.')


def _is_sound(location: object, scene: Scene) -> bool:
    if not isinstance(location, Location) or not isinstance(location.box, Box):
        return False
    words = (location.grounder, location.evidence, location.doubt)
    if not (all(isinstance(each, str) for each in words) and isinstance(location.element, Element | None)):
        return False
    numbers = all(isinstance(number, int) for number in (*location.point, *location.box))
    # An element may come from a later look, at a screen of another size.
    return numbers and (location.element is not None or scene.frame.box.contains(location.point))
