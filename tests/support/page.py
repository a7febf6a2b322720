"""Working the web page as a person does."""

import contextlib
import re

from playwright.sync_api import expect

from tests.support.desktop import wait_until
from tests.support.serving import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@contextlib.contextmanager
def watched_page(browser):
    """A page that fails its test on a script's error, a breach of the CSP, or a request that leaves loopback."""
    # With no graphics card, one spinner keeps a core busy.
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce"), []
    context.set_default_timeout(PATIENCE * 1000)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    own = ("http://127.0.0.1:", "blob:", "data:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    with contextlib.closing(context):
        yield page
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def dialog_button(page, name):
    return button(page.get_by_role("dialog"), name)


def visit(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def write(page, text):
    page.get_by_role("textbox", name="Task").focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
    page.keyboard.press("Escape")


def written(page):
    return page.locator(".editor").evaluate("node => node.env.editor.getValue()")


def expect_written(page, text):
    with contextlib.suppress(AssertionError):
        wait_until(lambda: page.wait_for_timeout(20) or written(page) == text, PATIENCE)
    assert written(page) == text, written(page)


def started_by(page, action):
    """The id of the run that the action starts."""
    with page.expect_response(re.compile(r"/api/(runs|page/run|.*/replay)$")) as reply:
        action()
    return reply.value.json().get("id")


def give(page, task, **variables):
    write(page, task)
    for name, value in variables.items():
        page.get_by_label(name, exact=True).fill(value)
    return started_by(page, button(page, "Run").click)


def expect_ending(page, run_id, status):
    expect(page.get_by_role("link", name="Open the run")).to_have_attribute("href", f"#/runs/{run_id}")
    expect(page.locator(".activity .badge")).to_have_text(status)


def on_screen(page, location, size=(800, 600)):
    """Where a point of the desktop is on the page."""
    image, (width, height) = page.get_by_alt_text("The desktop"), size
    expect(image).to_have_js_property("naturalWidth", width)
    box = image.bounding_box()
    scale = min(box["width"] / width, box["height"] / height)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return x + (location["x"] - width / 2) * scale, y + (location["y"] - height / 2) * scale
