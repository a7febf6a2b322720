"""Galleries in Chromium, in the style sheets of `libraries.toml` and in invented styles."""

import base64
import random
import re
import tomllib
from dataclasses import replace
from html import escape
from pathlib import Path

import cv2

from gui_harness.desktops.browser.chromium import FLAGS, find_chromium
from training.galleries import plan
from training.galleries.invented import USUAL, Style

LIBRARIES = tomllib.loads(Path(__file__).with_name("libraries.toml").read_text(encoding="utf-8"))
INVENTED, WIDE = "invented", "invented-wide"
_SIZE = 1440, 900
_SCALES = 1, 1, 1, 1, 1.25, 1.5, 2
_TICKED = ("checkbox", "radio", "switch")
_LAYOUT = """*,::before,::after{transition:none!important;animation:none!important}
body{max-width:none!important;margin:0!important;padding:10px!important;overflow:hidden!important}
#all{display:flex;flex-flow:column wrap;height:880px;align-content:start}
.item{width:345px;margin-right:12px;display:flex;align-items:center;white-space:nowrap;flex:none}
.card{flex:none;width:fit-content;margin:4px 12px 8px 0}.card .item{width:auto!important}
.card .item:last-child{margin-bottom:0!important}
[data-item]{display:inline-flex;align-items:center;flex:none}[data-item]>*{margin-bottom:0!important}
[data-wide]>*{width:100%!important;min-width:0!important;box-sizing:border-box!important;margin:0!important}"""
_SHOW = """async ([html, look, theme]) => {
  document.documentElement.dataset.theme = theme;
  document.body.style.cssText = look;
  document.body.innerHTML = html;
  for (const box of document.querySelectorAll("[data-mixed]")) box.indeterminate = true;
  for (const [state, parts] of [["focused", ":is(input, select, textarea, button)"], ["hovered", "*"]])
    for (const part of document.querySelectorAll(`[data-${state}] ${parts}`)) part.toggleAttribute(state, true);
  document.querySelector("[data-focused] input")?.focus({ preventScroll: true });
  await Promise.all([...document.images].map((image) => image.decode()));
  return [...document.querySelectorAll("[data-item]")].map((item) => {
    const box = item.getBoundingClientRect(), text = item.querySelector("[data-text]")?.getBoundingClientRect();
    return [+item.dataset.item, box.left, box.top, text ? text.left : box.right, box.bottom];
  });
}"""


def _library(name):
    own = LIBRARIES.get(name, {})
    return LIBRARIES["plain"] | LIBRARIES.get(own.get("like"), {}) | own


def _style_sheet(library, modules, rng):
    """Only one control can have the keyboard or the pointer, so an attribute stands in for each."""
    sheets = (rng.choice(sorted(modules.glob(pattern))).read_text(encoding="utf-8") for pattern in library["sheets"])
    text = re.sub(r"@import url\(.*?\);", "", "".join(sheets))
    return re.sub(r":focus(-visible|-within)?", "[focused]", text).replace(":hover", "[hovered]")


def _from_library(library, item, number, text, rng):
    markup = library[item.kind]
    value = round(100 * item.share) if item.kind in ("slider", "progress", "number") else escape(item.value)
    on = [state for state in item.states if state in ("checked", "disabled")] + ["data-mixed"] * (
        "mixed" in item.states
    )
    on.append(f'{"placeholder" if item.kind == "field" and rng.random() < 0.3 else "value"}="{value}"')
    value = {"button": escape(item.label), "textarea": escape("\n".join(item.lines[: rng.randint(0, 3)]))}.get(
        item.kind, value
    )
    markup = markup if isinstance(markup, str) else rng.choice(markup)
    return markup.format(on=" ".join(on), text=text, id=f"c{number}", value=value)


def _icons(icons, style, rng):
    side, gap = rng.choice((14, 16, 16, 20, 24, 32)), rng.randint(3, 14)
    for *_, picture in rng.sample(icons, rng.randint(3, 7)):
        data = base64.b64encode(cv2.imencode(".png", picture[..., [2, 1, 0, 3]])[1]).decode()
        address = f"url(data:image/png;base64,{data})"
        flat = not picture[..., :3].any()
        paint = f"background:{rng.choice((style.ink, style.accent))};mask:" if flat else "background:"
        yield f'<i style="width:{side}px;height:{side}px;margin-right:{gap}px;{paint}{address} 0 0/100%"></i>'


def _row(library, item, number, style, icons, rng):
    gap = rng.choice((3, 4, 5, 6, 8, 10, 14))
    text = f'<span data-text style="margin-left:{gap}px">{escape(item.label) * (rng.random() < 0.85)}</span>'
    wide = ""
    if item.kind == "heading":
        look = f"font:{rng.choice((400, 700, 900))} {rng.randint(13, 40)}px '{rng.choice(plan.FONTS)}';overflow:hidden"
        return (
            f'<span style="{look};letter-spacing:{rng.choice((0, 0, 2))}px">{escape(" ".join(item.lines[:2]))}</span>'
        )
    if item.kind == "icons":
        return "".join(_icons(icons, style, rng)) + text
    if library and item.kind in library:
        inside = _from_library(library, item, number, text, rng)
        wide = "" if item.kind in (*_TICKED, "button") else f'data-wide style="width:{item.width + 40}px"'
        # A thumb may stand out of its slider's box.
        wide = wide.replace('px"', 'px;margin:9px 0"') if item.kind == "slider" else wide
    else:
        inside = getattr(style, item.kind.split()[-1])(item) + text * (item.kind in _TICKED)
        wide = f'style="opacity:{rng.uniform(0.3, 0.55):.2f}"' * ("disabled" in item.states)
    if item.kind not in plan.ROLES:
        return inside
    states = " ".join(f"data-{state}" for state in item.states if state in ("focused", "hovered"))
    before = f'<span style="margin-right:{gap + 4}px">{escape(item.label[:6])}</span>' * (rng.random() < 0.35)
    control = f"<div data-item={number} {states} {wide}>{inside}</div>"
    is_grouped = item.kind == "button" and item.width > USUAL and rng.random() < 0.4
    if item.kind in ("field", "combobox") and item.width > USUAL and rng.random() < 0.25:
        return f'<div style="display:grid">{control * rng.randint(2, 3)}</div>'
    return before + control * (rng.randint(2, 3) if is_grouped and "min-width:0" in inside else 1)


def _items(library, rng):
    for item in (plan.item(rng) for _ in range(110)):
        lacks = library.get("lacks", []) if library else []
        is_drawn = not library or item.kind in library or item.kind in ("heading", "icons")
        if is_drawn and not {item.kind, *item.states} & set(lacks):
            yield item


def _page(name, number, modules, icons):
    """Its scale, its items, its style sheet, and the arguments of `_SHOW`."""
    rng, library = random.Random(f"{name} {number}"), None if name in (INVENTED, WIDE) else _library(name)
    style, scale, items = Style(rng), rng.choice(_SCALES), list(_items(library, rng))
    if name == WIDE:
        fewer = (each for each in items if each.kind not in _TICKED or rng.random() < 0.3)
        items = [replace(each, width=rng.randint(260, 560)) for each in fewer]
    look = f"font:{rng.randint(12, 17)}px '{rng.choice(plan.FONTS)}';"
    if library and library["sheets"]:
        look += f"background:{library['page']}" if "page" in library else ""
    else:
        look += f"background:{style.page};color:{style.ink};color-scheme:{'dark' if style.dark else 'light'}"
    gap, rows = rng.choice((3, 6, 10, 14, 20)) + 3 * bool(library), []
    sheet = _style_sheet(library, modules, rng) if library else ""
    theme = rng.choice((library or {}).get("themes", ["light", "light", "dark"]))
    for at, item in enumerate(items):
        # In a wide form, controls may also touch.
        room = f"{rng.choice((0, gap, gap, 24))}px;width:700px" if name == WIDE else f"{gap}px"
        rows.append(f'<div class=item style="margin-bottom:{room}">{_row(library, item, at, style, icons, rng)}</div>')
    return (
        scale,
        items,
        sheet,
        [f"<div id=all>{''.join(rows if library else _grouped(rows, style))}</div>", look, theme],
    )


def _grouped(rows, style):
    while rows:
        count = style.rng.choice((1, 1, 2, 3, 5, 8)) * (style.rng.random() < 0.12)
        some, rows = rows[: count or 1], rows[count or 1 :]
        yield f'<div class=card style="{style.card()}">{"".join(some)}</div>' if count else some[0]


def draw(folder, modules, icons, counts):
    """`counts` says how many frames each library gets."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[*FLAGS, "--disable-gpu"])
        size = dict(zip(("width", "height"), _SIZE, strict=True))
        pages = {each: browser.new_page(viewport=size, device_scale_factor=each, offline=True) for each in set(_SCALES)}
        cameras = {scale: page.context.new_cdp_session(page) for scale, page in pages.items()}
        for name, number in ((name, number) for name, count in counts.items() for number in range(count)):
            scale, items, sheet, shown = _page(name, number, modules, icons)
            pages[scale].set_content(f"<!doctype html><style>{sheet}</style><style>{_LAYOUT}</style>")
            places = pages[scale].evaluate(_SHOW, shown)
            clip = {"x": 0, "y": 0, **size, "scale": scale}
            shot = cameras[scale].send("Page.captureScreenshot", {"optimizeForSpeed": True, "clip": clip})
            (folder / "images" / (image := f"{name}-gallery-{number}.png")).write_bytes(base64.b64decode(shot["data"]))
            controls = [plan.control(items[at], [edge * scale for edge in box]) for at, *box in places]
            plan.record(folder, image, [round(side * scale) for side in _SIZE], name, controls)
        browser.close()
