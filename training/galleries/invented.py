"""Controls in styles that no library has: each page draws its own colours, sizes, corners and marks."""

import colorsys
from html import escape

# The widest control of a page with several columns.
USUAL = 240
_TICKS = "M5 10.5l3.5 3.5l7-8", "M3.5 10l4.5 4.5l8.5-9", "M6 10l3 3l5-6", "M4 11l4 5l9-13", "M5 8v7l11-11"
_CROSS, _DASH, _DOTS = "M5 5l10 10M15 5l-10 10", "M5 10h10", "M3.5 10h3M8.500 10h3M13.500 10h3"
_ARROWS = "M5 8l5 5l5-5", "M6 8l4 4l4-4z", "M3 7l7 7l7-7", "M6 8l4-4l4 4M6 12l4 4l4-4"
_SIGNS = (
    "M3 5h14v12h-14zM3 9h14M7 3v3M13 3v3", "M13 13l4 4M3 8.500a5.500 5.500 0 1 0 0-.1", "M6 6l8 8M14 6l-8 8",
    "M2 10q8-9 16 0q-8 9-16 0M8 10a2 2 0 1 0 0-.1", "M4 10h12M10 4v12", "M4 10h12", "M4 5h12M4 10h12M4 15h12",
    "M12 5l-5 5l5 5", "M8 5l5 5l-5 5",
)  # fmt: skip


def _rgb(hue, saturation, value):
    return "#{:02x}{:02x}{:02x}".format(*(round(255 * each) for each in colorsys.hsv_to_rgb(hue, saturation, value)))


def _mix(one, other, share):
    return f"color-mix(in srgb,{one} {round(100 * share)}%,{other})"


def _svg(path, colour, side, stroke=2.0):
    fill = colour if path.endswith("4z") and path.count("M") == 1 else "none"
    line = f'fill="{fill}" stroke="{colour}" stroke-width="{stroke}"'
    return f'<svg viewBox="0 0 20 20" style="width:{side}px;height:{side}px;flex:none"><path d="{path}" {line}/></svg>'


def _box(style, inside=""):
    common = "position:relative;box-sizing:border-box;display:flex;align-items:center;flex:none;white-space:nowrap"
    return f'<div style="{common};{style}">{inside}</div>'


class Style:
    def __init__(self, rng):
        self.rng, hue, tint = rng, rng.random(), rng.choice((0, 0, 0.02, 0.06))
        self.dark = rng.random() < 0.3
        tone = rng.uniform(0.07, 0.28) if self.dark else rng.choice((1, 1, 1, rng.uniform(0.8, 1), 0.96))
        self.page = _rgb(hue, tint * (4 if self.dark else tone < 1), tone)
        self.ink = _rgb(hue, tint, rng.uniform(0.78, 1) if self.dark else rng.uniform(0, 0.35))
        blue = rng.uniform(0.55, 0.68)
        vivid = _rgb(rng.choice((blue, blue, rng.random())), rng.uniform(0.5, 1), rng.uniform(0.55, 1))
        self.accent = self.ink if rng.random() < 0.2 else vivid

    def grey(self, least, most):
        return _mix(self.ink, self.page, self.rng.uniform(least, most))

    def paper(self):
        return self.rng.choice(
            (self.page, self.grey(0.03, 0.1), *[_mix("#000", self.page, 0.3) if self.dark else "#fff"] * 3)
        )

    def line(self):
        return self.rng.choice((self.grey(0.12, 0.3), self.grey(0.2, 0.8)))

    def ring(self, item, side=0):
        """The glow, line or halo of the keyboard and the pointer."""
        rng, glow = self.rng, _mix(self.accent, "transparent", self.rng.uniform(0.1, 0.5))
        if not {"focused", "hovered"} & set(item.states):
            return rng.choice(("", "", "", "box-shadow:0 1px 2px #0002", "box-shadow:inset 0 1px 2px #0003"))
        rings = [
            f"box-shadow:0 0 0 {rng.randint(1, 4)}px {glow}",
            f"box-shadow:0 0 {rng.randint(3, 7)}px {self.accent}",
            f"outline:{rng.randint(1, 2)}px {rng.choice(('solid', 'solid', 'dotted'))} "
            f"{rng.choice((self.accent, self.ink))};outline-offset:{rng.randint(0, 2)}px",
        ]
        return rng.choice(rings + [""] * 2 * bool(side))

    def halo(self, item, side):
        if not {"focused", "hovered"} & set(item.states) or self.rng.random() < 0.5:
            return ""
        colour = _mix(self.rng.choice((self.accent, self.ink)), "transparent", self.rng.uniform(0.04, 0.22))
        size = round(side * self.rng.uniform(1.7, 2.3))
        place = f"position:absolute;left:50%;top:50%;margin:{-size // 2}px;width:{size}px;height:{size}px"
        return _box(f"{place};border-radius:50%;background:{colour}")

    def checkbox(self, item):
        rng, side = self.rng, self.rng.choice((11, 12, 13, 14, 14, 16, 16, 17, 18, 18, 20, 24, 28))
        is_round, on = item.kind == "radio", bool({"checked", "mixed"} & set(item.states))
        filled, thick = on and rng.random() < 0.6, rng.choice((1, 1, 1, 2, 2))
        mark = (self.page if self.accent == self.ink or rng.random() < 0.2 else "#fff") if filled else self.accent
        fill = (
            self.accent
            if filled
            else rng.choice((self.paper(), f"linear-gradient({self.paper()},{self.grey(0, 0.2)})"))
        )
        border = self.accent if filled or (rng.random() < (0.6 if on else 0.15)) else self.line()
        inside, room = "", side - 2 * thick
        if on and is_round:
            dot = room - 2 * max(1, round(room * (rng.uniform(0.22, 0.36) if filled else rng.uniform(0.1, 0.3))))
            mark = rng.choice((mark, mark, mark, _mix("#000", self.accent, 0.7) if filled else self.ink))
            paint = rng.choice((mark, mark, mark, f"radial-gradient(at 35% 30%,#fff,{mark} 55%)"))
            inside = _box(f"width:{dot}px;height:{dot}px;border-radius:50%;background:{paint}")
        elif "mixed" in item.states and not filled and rng.random() < 0.5:
            inside = _box(f"width:{room - 6}px;height:{room - 6}px;background:{mark}")
        elif on:
            marks = (_DASH, _DASH, _DOTS) if "mixed" in item.states else (*_TICKS, *_TICKS[:3], _CROSS)
            mark = mark if filled else rng.choice((mark, mark, self.ink))
            size = round(room * rng.choice((rng.uniform(0.8, 1.1), rng.uniform(0.7, 1.35))))
            inside = _svg(rng.choice(marks), mark, size, rng.uniform(1.4, 4.2))
        corner = "50%" if is_round else f"{rng.choice((0, 0, 2, 2, 3, 4, side // 4))}px"
        look = f"border:{thick}px solid {border};border-radius:{corner};background:{fill};{self.ring(item, side)}"
        return _box(
            "", self.halo(item, side) + _box(f"width:{side}px;height:{side}px;justify-content:center;{look}", inside)
        )

    radio = checkbox

    def thumb(self, item, side, left, fill, corner="50%", width=None):
        rng = self.rng
        rim = rng.choice(
            ("box-shadow:0 1px 3px #0006", "box-shadow:0 1px 2px #0003", f"border:1px solid {self.line()}", "")
        )
        size = f"width:{width or side}px;height:{side}px"
        face = _box(f"{size};border-radius:{corner};background:{fill};{rim}")
        return _box(f"position:absolute;left:{left}px;top:50%;margin-top:{-side / 2}px", self.halo(item, side) + face)

    def switch(self, item):
        rng, on = self.rng, "checked" in item.states
        height, corner = rng.randint(14, 30), rng.choice(("99px", "99px", "99px", "4px"))
        width, light = round(height * rng.uniform(1.6, 2.3)), rng.choice(("#fff", "#fff", self.paper()))
        kind, border, words = rng.choice(("inside", "inside", "outlined", "thin", "flush")), "", ""
        if kind == "flush":
            return self._flush_switch(item, width + rng.randint(0, 12), height)
        if kind == "thin":
            side, height, gap = height, round(height * rng.uniform(0.3, 0.75)), -rng.randint(0, 3)
            track = _mix(self.accent, self.page, rng.uniform(0.4, 0.8)) if on else self.grey(0.15, 0.5)
            fill = self.accent if on else rng.choice(("#fff", "#fafafa", self.grey(0.5, 0.8)))
        else:
            gap = rng.randint(2, max(3, height // 4)) if kind == "outlined" else rng.randint(0, 3)
            side, track, fill = height - 2 * gap, self.accent if on else self.grey(0.1, 0.5), light
            fill = self.page if on and self.accent == self.ink else fill
            if kind == "outlined" and not on:
                fill, track = self.grey(0.25, 0.8), self.paper()
                border = f"box-shadow:inset 0 0 0 {rng.randint(1, 2)}px {self.line()}"
            if height > 19 and rng.random() < 0.2:
                width += 12
                place = f"position:absolute;{'left' if on else 'right'}:7px;font-size:10px"
                words = _box(f"{place};color:{'#fff' if on else self.ink}", rng.choice((("OFF", "ON"), ("O", "I")))[on])
            elif rng.random() < 0.2:
                sign = _svg(_TICKS[0] if on else _CROSS, fill, round(0.7 * height), rng.uniform(1.5, 3))
                words = _box(f"position:absolute;{'left' if on else 'right'}:{height // 6}px", sign)
        thumb = self.thumb(item, side, width - side - gap if on else gap, fill, corner)
        if rng.random() < 0.12:
            sign = _svg(_TICKS[0] if on else rng.choice((_CROSS, _DASH)), track, side - 4)
            thumb += _box(f"position:absolute;left:{(width - side - gap if on else gap) + 2}px", sign)
        look = f"width:{width}px;height:{height}px;border-radius:{corner};background:{track};"
        look += border or self.ring(item, 1)
        return _box(f"padding:{max(0, side - height) / 2}px {max(0, -gap)}px", _box(look, words + thumb))

    def _flush_switch(self, item, width, height):
        """A desktop's: its thumb fills one end of a framed track, and may be as wide as what is left."""
        rng, on = self.rng, "checked" in item.states
        corner = rng.choice((0, 2, 3, 99))
        across, frame = (
            height if corner == 99 else width // 2,
            f"border:1px solid {self.line()};border-radius:{corner}px",
        )
        pale = self.grey(0.15, 0.3) if self.dark else _mix("#fff", self.page, rng.uniform(0.5, 1))
        sunken = _mix("#000", self.page, rng.uniform(0.05, 0.3))
        track = self.accent if on else rng.choice((sunken, f"linear-gradient({sunken},{self.page})"))
        face = f"linear-gradient({pale},{_mix('#000', pale, rng.uniform(0, 0.08))})"
        place = f"position:absolute;top:-1px;{'right' if on else 'left'}:-1px;width:{across}px;height:{height}px"
        thumb = _box(f"{place};{frame};background:{face}")
        return _box(f"width:{width}px;height:{height}px;{frame};background:{track};{self.ring(item, 1)}", thumb)

    def card(self):
        """The look of a dialog, a panel or a row around controls."""
        rng = self.rng
        looks = (
            f"border:1px solid {self.line()}",
            f"background:{self.grey(0.02, 0.12)}",
            f"background:{self.paper()};border:1px solid {self.line()}",
            f"background:{self.paper()};box-shadow:0 1px {rng.randint(3, 14)}px #0006",
        )
        return f"padding:{rng.randint(4, 16)}px;border-radius:{rng.choice((0, 3, 8))}px;{rng.choice(looks)}"

    def slider(self, item):
        rng, width = self.rng, item.width + 40
        side, height = rng.randint(10, 24), rng.choice((2, 3, 4, 4, 5, 6, 8, 10))
        side, corner = max(side, height + 4), rng.choice(("50%", "50%", "50%", "3px", "0"))
        across = side if corner == "50%" else rng.randint(6, 28)
        left, rest = (
            round(item.share * (width - across)),
            rng.choice((self.grey(0.08, 0.4), _mix(self.accent, self.page, 0.35))),
        )
        fill = f"linear-gradient(90deg,{rng.choice((self.accent, self.accent, rest))} {left + 2}px,{rest} 0)"
        track = _box(f"width:{width}px;height:{height}px;border-radius:{rng.choice((0, 9, 9))}px;background:{fill}")
        ringed = f"{self.paper()};border:{rng.randint(1, 4)}px solid {rng.choice((self.accent, self.line()))}!important"
        thumb = self.thumb(item, side, left, rng.choice((self.accent, ringed)), corner, across)
        return _box(f"height:{side}px", track + thumb)

    def field(self, item):
        rng, height = self.rng, self.rng.choice((20, 22, 24, 26, 28, 30, 32, 32, 36, 38, 40, 48, 56))
        width = max(item.width + rng.choice((0, 0, 40)), round(2.2 * height))
        if item.kind == "number" and rng.random() < 0.4:
            width = round(height * rng.uniform(1.4, 2.4))
        height = rng.choice((height, 48, 56)) if item.width > USUAL else height
        is_area, line = item.kind == "textarea", self.accent if "focused" in item.states else self.line()
        corner, side = rng.choice((0, 0, 2, 4, 4, 6, 8, 8 if is_area else 30)), rng.randint(12, 18)
        pad, thick = max(rng.randint(2, 14), min(corner, height // 2) // 2), rng.choice((1, 1, 1, 1, 2))
        kind = rng.choice(
            ("framed",) * 6
            + ("filled", "underlined", "plain", "notched")
            + ("filled", "underlined") * 2 * (item.width > USUAL)
        )
        look = {
            "filled": f"background:{self.grey(0.03, 0.12)};"
            f"border-bottom:{thick}px solid {line};border-radius:4px 4px 0 0",
            "underlined": f"border-bottom:{thick}px solid {line};padding-left:0!important",
            "plain": f"background:{self.grey(0.04, 0.14)};border-radius:{corner}px",
        }.get(
            kind, f"background:{self.paper()};border:{thick}px solid {line};border-radius:{corner}px;{self.ring(item)}"
        )
        value = "<br>".join(map(escape, item.lines[: rng.randint(0, 3)])) if is_area else escape(item.value)
        value = rng.choice(("•" * rng.randint(3, 9), *[value] * 12)) if item.kind == "field" else value
        value = escape(" ".join(item.lines)) if item.kind == "field" and rng.random() < 0.12 else value
        value = str(rng.randint(0, 10 ** rng.randint(1, 4))) if item.kind == "number" else value
        if "focused" in item.states and item.kind != "combobox":
            selected = f'<span style="background:{_mix(self.accent, self.page, rng.choice((0.3, 1)))}">{value}</span>'
            value = rng.choice((value, selected, f'<span style="border-right:1px solid">{value}</span>'))
        if item.kind == "combobox" and rng.random() < 0.2:
            chip = f"margin-right:4px;padding:1px 7px;border-radius:{rng.choice((3, 12))}px;"
            chip += f"background:{self.grey(0.1, 0.2)}"
            value = _box("", "".join(_box(chip, escape(each[:6]) + " ×") for each in item.lines[: rng.randint(1, 2)]))
        align = rng.choice(("left", "left", "right", "center")) if item.kind == "number" else "left"
        colour = rng.choice((self.ink, self.ink, self.grey(0.35, 0.7)))
        inside = f'<div style="flex:1;overflow:hidden;text-align:{align};color:{colour}">{value}</div>'
        small = f"position:absolute;font-size:11px;line-height:12px;color:{self.grey(0.5, 0.9)};left:{pad}px"
        if kind == "notched":
            inside += _box(f"{small};top:-7px;padding:0 4px;background:{self.page}", escape(item.label[:9]))
        elif height >= 48 and not is_area and rng.random() < 0.6:
            inside, look = inside + _box(f"{small};top:6px", escape(item.label[:9])), f"{look};padding-top:16px"
        if item.kind == "combobox":
            inside += self._end(rng.choice(_ARROWS[:3] * 2 + _ARROWS[3:]), side, pad)
        elif not is_area and width > 2 * height and rng.random() < 0.25:
            inside += self._end(_ARROWS[3] if item.kind == "number" else rng.choice(_SIGNS[:4]), side, pad)
        elif not is_area and width > 2 * height and rng.random() < 0.1:
            inside = _svg(rng.choice(_SIGNS[:2]), self.grey(0.4, 1), side, 1.5) + "&nbsp;" + inside
        size = f"height:{rng.randint(66, 130)}px;align-items:start;padding-top:5px" if is_area else f"height:{height}px"
        return _box(f"width:{max(width, 140 * is_area)}px;padding:0 {pad}px;{size};{look}", inside)

    number = combobox = textarea = field

    def _end(self, path, side, pad):
        sign = _svg(path, self.grey(0.3, 1), side, self.rng.uniform(1.2, 2.4))
        joined = f"margin-right:{-pad}px;padding:0 3px;align-self:stretch;border-left:1px solid {self.line()}"
        return _box(f"{joined};background:{self.grey(0, 0.15)}", sign) if self.rng.random() < 0.25 else sign

    def button(self, item):
        rng, height = self.rng, self.rng.randint(20, 42)
        looks = (
            f"background:{self.accent};color:{self.page if self.accent == self.ink else '#fff'}",
            f"background:{self.grey(0.05, 0.2)};border:{rng.randint(0, 1)}px solid {self.line()}",
            f"background:linear-gradient({self.paper()},{self.grey(0.05, 0.2)});border:1px solid {self.line()}",
            f"background:{self.paper()};border:1px solid {self.line()}",
            f"border:1px solid {self.accent};color:{self.accent}",
        )
        inside, size = escape(item.label), f"padding:0 {rng.randint(6, 22)}px;min-width:{rng.choice((0, 0, 80, 160))}px"
        if item.width > USUAL and rng.random() < 0.3:
            size = f"width:{item.width}px"
        if item.kind == "icon button":
            inside, size = _svg(rng.choice(_SIGNS + _ARROWS), "currentColor", rng.randint(12, 20)), f"width:{height}px"
            inside = rng.choice((inside, inside, rng.choice("0123456789+=CB")))
        elif rng.random() < 0.2:
            inside = _svg(rng.choice(_SIGNS + _TICKS), "currentColor", 16) + "&nbsp;" + inside
        look = f"border-radius:{rng.choice((0, 2, 4, 6, 30))}px;{rng.choice(looks)};{self.ring(item)}"
        return _box(f"height:{height}px;justify-content:center;{size};{look}", inside)

    def progress(self, item):
        rng = self.rng
        if rng.random() < 0.4:
            # Swatches, status dots and avatars.
            colour, side = _rgb(rng.random(), rng.uniform(0.4, 1), rng.uniform(0.5, 1)), rng.randint(10, 36)
            look = f"border-radius:{rng.choice((0, 3, 30))}px;background:{colour};color:#fff;justify-content:center"
            return _box(f"width:{side}px;height:{side}px;{look}", escape(item.label[0]) * (side > 22))
        fill = f"linear-gradient(90deg,{self.accent} {item.share:.0%},{self.grey(0.08, 0.3)} 0)"
        return _box(
            f"width:{item.width}px;height:{rng.randint(4, 16)}px;border-radius:{rng.choice((0, 8))}px;background:{fill}"
        )

    def rule(self, item):
        rng, line = self.rng, f"{self.rng.choice((1, 1, 2))}px solid {self.line()}"
        title = f'<b style="font-size:{rng.randint(14, 24)}px">{escape(item.label)}</b>'
        link = f'<u style="color:{self.accent};text-underline-offset:3px">{escape(" ".join(item.lines[:2]))}</u>'
        return rng.choice(
            (
                link,
                _box(
                    f"width:{max(290, item.width + 100)}px;padding:{rng.randint(1, 8)}px 0;border-bottom:{line}", title
                ),
            )
        )

    def tabs(self, item):
        rng, line = self.rng, f"1px solid {self.line()}"
        front = rng.choice((f"border-bottom:2px solid {self.accent}", f"border:{line};border-bottom-color:{self.page}"))
        room = f"{rng.randint(6, 16)}px {rng.randint(12, item.width // 6)}px" if item.width > USUAL else "6px 12px"
        line = rng.choice((line, "0")) if item.width > USUAL else line
        tabs = (
            _box(f"padding:{room};margin-bottom:-1px;{front * (n == 0)}", escape(name[:8]))
            for n, name in enumerate(rng.sample(item.lines, 3))
        )
        return _box(f"width:{max(290, item.width + 100)}px;border-bottom:{line}", "".join(tabs))

    def list(self, item):
        rng, line = self.rng, f"1px solid {self.line()}"
        row = f"padding:{rng.randint(1, 7)}px 8px;" + rng.choice(("", f"border-bottom:{line};"))
        chosen = rng.choice((f"background:{self.accent};color:#fff", f"background:{self.grey(0.06, 0.2)}"))
        chosen += rng.choice(("", ";border-radius:5px;margin:0 4px"))
        at = rng.randrange(len(item.lines))
        rows = "".join(_box(row + chosen * (n == at), escape(name)) for n, name in enumerate(item.lines))
        frame = rng.choice(("", f"border:{line};background:{self.paper()}", "box-shadow:0 2px 8px #0005"))
        return f'<div style="width:{item.width + 50}px;overflow:hidden;{frame}">{rows}</div>'

    def table(self, item):
        rng = self.rng
        cell = f"border{rng.choice(('', '-bottom'))}:1px solid {self.line()};padding:{rng.randint(1, 7)}px 6px"
        shade, columns = rng.choice(("", f"background:{self.grey(0.03, 0.1)}")), rng.randint(2, 3)
        rows = (
            f'<tr style="{shade * (n % 2 == 0)}">'
            + "".join(f'<td style="{cell}">{escape(rng.choice((*item.lines, ""))[:8])}&nbsp;' for _ in range(columns))
            for n in range(len(item.lines))
        )
        return (
            f'<table style="border-collapse:collapse;width:{max(270, item.width)}px;margin:0">{"".join(rows)}</table>'
        )

    def group(self, item):
        rng = self.rng
        look = f"border:1px solid {self.line()};border-radius:{rng.choice((0, 4, 10))}px;padding:{rng.randint(8, 16)}px"
        look += rng.choice(("", f";background:{_mix(self.accent, self.page, 0.15)}", ";box-shadow:0 1px 4px #0004"))
        text = f"<b>{escape(item.label)}</b><br>{escape(' '.join(item.lines))}"
        return f'<div style="width:{max(240, item.width)}px;white-space:normal;{look}">{text}</div>'
