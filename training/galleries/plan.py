"""What a gallery shows, in any toolkit. It runs on the system's Python too, and so imports nothing of ours."""

import json
import string
from dataclasses import dataclass
from pathlib import Path

_WORDS = (
    "Name|Email address|Remember me|On|Off|Order 808|Other|OK|Go|Sign in|Oslo, Norway|good|10|0|Delivery|Options|Close"
    "|Default|Owner|Search|Show hidden files|Browse...|Apply|Cancel|2024-03-08|1,250.00|O|D|Q|None|Copy|Open|Font size"
    "|Include subfolders|Address line 2|No|Auto|user@example.org|Choose one|Настройки|Ölçü|設定|口座|옵션|Add|Done|%|x"
).split("|")
FONTS = (
    "Liberation Sans,DejaVu Sans,Inter,Cantarell,Carlito,Roboto,Open Sans,Nimbus Sans,Liberation Serif,"
    "DejaVu Sans Mono,URW Gothic"
).split(",")
# How often each comes. Those that are not in `ROLES` are no controls of the model's, and teach it what to pass over.
_KINDS = {
    "checkbox": 14, "radio": 10, "switch": 10, "slider": 6, "field": 11, "number": 3, "combobox": 7, "textarea": 2,
    "button": 8, "icon button": 2, "heading": 5, "icons": 5, "rule": 2, "progress": 2, "tabs": 1, "list": 2,
    "table": 1, "group": 1,
}  # fmt: skip
ROLES = {"number": "field", "icon button": "button"} | {
    kind: kind for kind in "checkbox radio switch slider field combobox textarea button list".split()
}


@dataclass
class Item:
    kind: str
    label: str
    value: str
    lines: list
    width: int
    share: float
    states: list


def words(rng):
    if rng.random() < 0.6:
        return rng.choice(_WORDS)
    made = (rng.choices(string.ascii_lowercase + "aeioo0", k=rng.randint(2, 8)) for _ in range(rng.randint(1, 3)))
    return rng.choice((str.capitalize, str.capitalize, str.title, str.upper, str))(" ".join(map("".join, made)))


def item(rng):
    (kind,) = rng.choices(list(_KINDS), list(_KINDS.values()))
    states = []
    if kind in ("checkbox", "radio", "switch"):
        states += rng.choices(([], ["checked"], ["mixed"]), (5, 5, 1.5 * (kind == "checkbox")))[0]
    states += rng.choices(([], ["disabled"], ["focused"], ["hovered"], ["focused", "hovered"]), (12, 2, 2, 2, 2))[0]
    lines = [words(rng) for _ in range(rng.randint(3, 5))]
    value = words(rng) if rng.random() < 0.65 else ""
    width = rng.choice((rng.randint(50, 130), rng.randint(120, 240)))
    return Item(kind, words(rng), value, lines, width, rng.choice((0, 1, *(rng.random() for _ in range(6)))), states)


def items(rng, count):
    """One column, and whether it is a dense form, whose inputs are of one width, touch, and may overflow."""
    chosen, is_dense = [item(rng) for _ in range(count)], rng.random() < 0.4
    if is_dense:
        width = rng.randint(120, 300)
        for each in chosen:
            each.kind = rng.choice((each.kind, each.kind, "field", "field", "number", "combobox"))
            each.width, each.value = width, rng.choice((each.value, each.value, " ".join(each.lines * 2)))
    return chosen, is_dense


def control(item, box):
    has_tick = item.kind in ("checkbox", "radio", "switch")
    states = [each for each in item.states if each in ("disabled", "focused") or (has_tick and each != "hovered")]
    return {"role": ROLES[item.kind], "name": "", "box": [round(edge) for edge in box], "states": states}


def record(folder, image, size, program, controls):
    shown = [each for each in controls if 0 <= each["box"][0] < each["box"][2] <= size[0] and each["box"][3] <= size[1]]
    row = {"version": 1, "image": image, "size": list(size), "program": program, "look": "gallery", "controls": shown}
    with Path(folder, "controls.jsonl").open("a", encoding="utf-8") as labels:
        labels.write(f"{json.dumps(row)}\n")
