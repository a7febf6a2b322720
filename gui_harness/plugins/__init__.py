"""All that a plugin author imports."""

from gui_harness.core.desktop import Desktop, DesktopOptions, Program, ShellResult
from gui_harness.core.effect import Effect
from gui_harness.core.element import Character, Element, Window, Word
from gui_harness.core.errors import (
    ActionFailed,
    AmbiguousTarget,
    PluginUnavailable,
    TargetNotFound,
    UnusableReply,
    UsageError,
)
from gui_harness.core.events import Event
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import Chord
from gui_harness.core.model import Prompt
from gui_harness.core.protocols import Action, Context, Driver, Grounder, Look, Planner, Source, StepContext
from gui_harness.core.scene import Depth, Scene
from gui_harness.core.target import Location, Target
from gui_harness.core.text import OcrEngine, TextLine
from gui_harness.core.verb import Form, Verb
from gui_harness.plugins.hookspecs import API_VERSION, Register, hookimpl

__all__ = [
    "API_VERSION",
    "Action",
    "ActionFailed",
    "AmbiguousTarget",
    "Box",
    "Character",
    "Chord",
    "Context",
    "Depth",
    "Desktop",
    "DesktopOptions",
    "Driver",
    "Effect",
    "Element",
    "Event",
    "Form",
    "Frame",
    "Grounder",
    "Location",
    "Look",
    "OcrEngine",
    "Planner",
    "PluginUnavailable",
    "Point",
    "Program",
    "Prompt",
    "Register",
    "Scene",
    "ShellResult",
    "Source",
    "StepContext",
    "Target",
    "TargetNotFound",
    "TextLine",
    "UnusableReply",
    "UsageError",
    "Verb",
    "Window",
    "Word",
    "hookimpl",
]
