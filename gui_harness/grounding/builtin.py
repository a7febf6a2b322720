"""Registers the built-in grounders."""

from gui_harness.plugins import Register, hookimpl


@hookimpl
def register_grounders(register: Register) -> None:
    for name, factory, traits, summary in (
        ("element", "ElementGrounder", [], "By label, role, ordinal and relation. No model."),
        ("caret", "CaretGrounder", ["text"], "A line, word, range or gap in text, by geometry."),
        ("icon", "IconGrounder", ["look"], "An icon, by a word for what it shows. No model."),
        ("point", "PointGrounder", ["model", "general"], "One model call over the candidates."),
        ("zoom", "ZoomGrounder", ["model", "general", "close-up"], "Crop, enlarge and ask the model again."),
        ("crosshair", "CrosshairGrounder", ["model", "general"], "The model confirms or moves a red cross."),
    ):
        register(name, f"gui_harness.grounding.{name}:{factory}", summary=summary, traits=traits)
