"""Evidence that an action failed, although the check after it holds."""

from __future__ import annotations

import re
import time
from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlsplit

from gui_harness.core.desktop import LogsRequests, Request
from gui_harness.core.element import Element
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Depth, Scene
from gui_harness.engine.run_context import RunContext
from gui_harness.engine.screen import difference
from gui_harness.engine.step_context import StepContext

_SUCCESS = re.compile(
    r"\b(?:saved|submitted|stored|sent|booked|added|created|updated|registered|placed|received|recorded|completed?"
    r"|done|success\w*|thanks?|gespeichert|enregistr\w+|guardad[oa]|сохранен\w*)\b|保存|成功",
    re.IGNORECASE,
)
_TROUBLE = re.compile(
    r"\b(?:errors?|invalid|failed|fails?|failure|required|cannot|can['’]t|could(?: not|n['’]t)|unable|denied|expired"
    r"|wrong|incorrect|must|rejected|forbidden|unauthori[sz]ed|try again|already|not (?:\w+ ){0,2}(?:\w+ed|valid|sent)"
    r"|fehler|ungültig|erreur|invalide|inválid[oa]|errore|ошибка)\b|错误|失败|エラー|失敗",
    re.IGNORECASE,
)
_LONGEST_MESSAGE = 200
# With less of it left, this is another screen, whose words are no answer to the action.
_SAME_SCREEN = 0.7


@dataclass(frozen=True)
class Before:
    """Just before an action. The scene is there only if a check already held."""

    at: float
    scene: Scene | None
    clicked: Box | None
    # Where the values were that the run had set.
    entered: tuple[Box, ...]


def take_stock(turn: StepContext, *, look: bool) -> Before:
    run = turn.run
    scene = _scene(run) if look else None
    entered = tuple(each.element.box for each in run.entered.entries)
    return Before(time.monotonic(), scene, turn.clicking, entered)


def _scene(run: RunContext) -> Scene:
    scene = run.screen.observe(Depth.STRUCTURE)
    window = scene.focused_window
    described = window is not None and any(each.window == window.id for each in scene.elements)
    return scene if described else run.screen.observe(Depth.TEXT)


def to_success(run: RunContext, before: Before, text: str) -> str | None:
    """A page may say that all is well before its server has answered."""
    writes = [each for each in _requests(run, before) if each.method != "GET"]
    if _tells_of_success(text) and writes and all(map(_has_failed, writes)):
        return f'"{text}" is on the screen, but {_told(writes[-1])}.'
    return None


def to_stale(run: RunContext, before: Before, text: str, *, closing: bool) -> str | None:
    """`text` is what the check looks for, if it looks for one."""
    awaits_news = bool(text) and (closing or _tells_of_success(text))
    if before.scene is None or not (awaits_news or before.entered):
        return None
    now, requests = _scene(run), _requests(run, before)
    cause = _failed_request(requests) or _invalid_field(before, now) or _new_error(before.scene, now)
    # A flow may also check that a click leaves something as it is.
    awaits_change = awaits_news and bool(before.entered or _tells_of_success(text) or re.search(r"\w\wed\b", text))
    if not cause and awaits_change and not requests and _is_unmoved(run, before, now):
        cause = "the click changed nothing"
    return cause and f"That was so before the last action too, and {cause}."


def _tells_of_success(text: str) -> bool:
    return bool(_SUCCESS.search(text)) and not _TROUBLE.search(text)


def _requests(run: RunContext, before: Before) -> list[Request]:
    """Those since the action that most likely carried it: to the page's own site, and with something to store."""
    if not isinstance(run.desktop, LogsRequests) or not run.screen.page:
        return []
    since = [each for each in run.desktop.requests() if each.began >= before.at]
    writes = [each for each in since if each.method != "GET"]
    site = ".".join((urlsplit(run.screen.page.web_origin()).hostname or "").split(".")[-2:]) if since else ""
    own = [each for each in since if (urlsplit(each.url).hostname or "").endswith(site)]
    return [each for each in writes if each in own] or own or writes


def _has_failed(request: Request) -> bool:
    return not 0 < request.status < 400


def _failed_request(requests: list[Request]) -> str | None:
    last_tries = {(each.method, each.url): each for each in requests}
    return next((_told(each) for each in last_tries.values() if _has_failed(each)), None)


def _told(request: Request) -> str:
    answer = f"was answered with {request.status}" if request.status else "got no answer"
    return f"the request {request.method} {urlsplit(request.url).path} {answer}"


def _invalid_field(before: Before, now: Scene) -> str | None:
    assert before.scene is not None
    known = set() if before.entered else {each.name for each in before.scene.elements if "invalid" in each.states}
    # A form that was stored and emptied may mark its fields as lacking.
    emptied = not any(each.value for box in before.entered for each in now.at(box.center))
    marked = (each for each in now.elements if "invalid" in each.states and (each.value or not emptied))
    return next((f"the {each} is marked invalid" for each in marked if each.name not in known), None)


def _new_error(before: Scene, now: Scene) -> str | None:
    old, new = (Counter(each.name for each in scene.elements if each.name) for scene in (before, now))
    dialogs = {each.id for each in now.windows if each.kind == "dialog"} - {each.id for each in before.windows}
    same_screen = (old & new).total() >= _SAME_SCREEN * old.total()
    added = new - old
    for each in now.elements:
        is_message = each.role == "text" and each.name in added and 3 < len(each.name) <= _LONGEST_MESSAGE
        if is_message and (same_screen or each.window in dialogs) and _is_error(each, now):
            return f'now the screen says "{each.name}"'
    return None


def _is_error(message: Element, scene: Scene) -> bool:
    if _TROUBLE.search(message.name):
        return True
    # In any language, red words are a complaint.
    blue, green, red = scene.frame.crop(message.box).reshape(-1, 3).astype(int).T
    is_red = (red > 130) & (red - green > 90) & (abs(green - blue) < 50)
    return len(message.name.split()) > 1 and is_red.size > 0 and bool(is_red.mean() > 0.04)


def _is_unmoved(run: RunContext, before: Before, now: Scene) -> bool:
    """A press and the keyboard's coming change the looks of a button and of a field, and are no reaction."""
    scene, page = before.scene, run.screen.page
    if scene is None or before.clicked is None or scene.windows != now.windows or (page and page.hides_content()):
        return False
    old, new = ([(e.role, e.name, e.value, e.states - {"focused"}) for e in s.elements if e.live] for s in (scene, now))
    if old != new or page:
        return old == new
    was, is_now = scene.frame.view(), now.frame.view()
    focused = (each.box for each in scene.elements if "focused" in each.states)
    for box in (before.clicked, *before.entered, *focused):
        # The box of a button that was read from pixels is that of its label.
        x0, y0, x1, y1 = box.grow(box.height * 3 if box is before.clicked else 6, box.height).clip(scene.frame.box)
        is_now.pixels[y0:y1, x0:x1] = was.pixels[y0:y1, x0:x1]
    return difference(Frame(was.pixels), Frame(is_now.pixels)) is None
