"""Gives each candidate box of a frame its class, from the controls that the frame is known to hold."""

from typing import NamedTuple

from gui_harness.core.element import TICKED_ROLES
from gui_harness.core.geometry import Box

NONE = "none"
CLASSES = (
    f"{NONE} button field combobox textarea slider checkbox checkbox:checked checkbox:mixed radio radio:checked "
    "switch switch:checked"
).split()
_TALLEST_LINE = 70
_LOOSE = TICKED_ROLES | {"slider"}


class Control(NamedTuple):
    role: str
    box: Box
    state: str
    disabled: bool
    # A tree's box may be only a slider's thumb or a field's text, and a tree may call a switch a tick box.
    exact: bool

    @property
    def label(self):
        return f"{self.role}:{self.state}" if self.state else self.role


def controls_of(row):
    """Those that the model has a class for. On pixels, an open list looks like a text area."""
    for each in row["controls"]:
        role, box = {"list": "textarea"}.get(each["role"], each["role"]), Box(*each["box"])
        # GTK 3 calls a switch a button that stays pressed.
        role = "switch" if role == "button" and "checkable" in each["states"] else role
        if role in TICKED_ROLES and row["look"] != "gallery" and box.width > 3 * box.height:
            # A tree's box takes in the label.
            box = box._replace(x1=box.x0 + round((2.4 if role == "switch" else 1.3) * box.height))
        # A mark that is drawn by a style sheet may lie outside a label that has no words.
        box = box._replace(y1=max(box.y1, box.y0 + 13)) if role in TICKED_ROLES else box
        state = next((name for name in ("mixed", "checked") if name in each["states"] and role in TICKED_ROLES), "")
        if role in CLASSES:
            yield Control(role, box, state, "disabled" in each["states"], row["look"] == "gallery")


def _overlap(one, other, axis):
    shared = min(one[axis + 2], other[axis + 2]) - max(one[axis], other[axis])
    return shared / (max(one[axis + 2], other[axis + 2]) - min(one[axis], other[axis]))


def is_of(box, control):
    """Whether a box that was seen is this control's. A toolkit's own box has margins, and leaves out a halo."""
    own, across = control.box, _overlap(box, control.box, 0)
    if control.role in TICKED_ROLES:
        is_shaped = (
            (box.width > 1.1 * box.height and across > 0.45)
            if control.role == "switch"
            else box.width <= 1.3 * box.height
        )
        fits = (
            0.3 * min(own.width, own.height) <= box.height <= 2.6 * own.height
            and box.width <= own.width + 2 * own.height
        )
        return fits and own.contains(box.center) and is_shaped
    if control.role == "slider":
        return across > 0.6 and own.grow(4).contains(box.center) and box.height < own.height + 30
    if control.role == "button":
        return box.iou(own) > 0.62
    underlined = abs(box.y1 - own.y1) <= 3 and across > 0.85 and box.height < own.height + 30
    return (underlined and control.role != "textarea") or (across > 0.5 and _overlap(box, own, 1) > 0.55)


def label_of(box, controls):
    """The class and whether it is disabled, or None for a box that is too nearly a control's to teach anything."""
    near = [each for each in controls if each.box.overlaps(box)]
    if own := next((each for each in near if is_of(box, each) and (each.exact or each.role not in _LOOSE)), None):
        return own.label, own.disabled
    if sum(box.encloses(each.box) for each in near) > 1 and box.height > _TALLEST_LINE:
        return NONE, False
    if any(not each.exact and (each.role != "button" or box.area > each.box.area / 2) for each in near):
        return None
    for each in near:
        is_joined = box.height > 0.8 * each.box.height and box.x0 > each.box.center.x and box.share_in(each.box) > 0.8
        if each.role in ("field", "combobox") and is_joined:
            return "button", each.disabled
    return None if any(box.iou(each.box) > 0.4 and each.role != "switch" for each in near) else (NONE, False)
