"""An icon that a scripted model pointed at once, met again by flows that have no model."""

import contextlib
import json
from types import SimpleNamespace

import pytest

from gui_harness import Harness
from gui_harness.core.desktop import Program
from gui_harness.core.model import Reply
from gui_harness.memory.packs import export_pack, import_pack
from tests.support.desktop import wait_until

STEP = "click the arrow pointing up"


def pointing_at(find):
    return SimpleNamespace(name="scripted", complete=lambda prompt: Reply(json.dumps({"point": find()})))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Thunar on pixels alone, and the pack that one click in it left."""
    folder = tmp_path_factory.mktemp("files")
    (folder / "parent/child").mkdir(parents=True)
    (folder / "up.flow").write_text(STEP)
    with Harness("sandbox", work_dir=folder, app="tree", settings={"sandbox.size": "1500x1100"}) as owner:
        desktop = owner.session.desktop

        def harness(**options):
            gui = Harness(disable=["accessibility", "icon", "zoom"], yes=True, **options)
            gui.session.desktop = desktop
            return gui

        def arrow():
            return [one.box.center for one in owner.observe().elements if one.name == "Open Parent"]

        @contextlib.contextmanager
        def showing(*variables, start=folder / "parent/child"):
            desktop.launch(Program("thunar", ("env", *variables, "thunar", str(start)), application=False))
            wait_until(arrow, 120)
            owner.session.screen.rest(0.5)
            try:
                yield
            finally:
                desktop.command_window(next(one.id for one in desktop.windows() if one.focused), "close")
                wait_until(lambda: not desktop.windows())

        with showing(), harness(app="first", model=pointing_at(lambda: arrow()[0]), timeout=0) as gui:
            result = gui.run(STEP, planner="steps")
            assert result.success and result.usage.model_calls == 1, result.summary
            pack = export_pack(gui.session.store)
        yield SimpleNamespace(harness=harness, showing=showing, pack=pack, flow=folder / "up.flow", desktop=desktop)


@pytest.fixture
def gui(files):
    with files.harness(timeout=3) as gui:
        import_pack(gui.session.store, files.pack)
        yield gui


def wait_for_folder(files, name):
    wait_until(lambda: any(window.title.startswith(name) for window in files.desktop.windows()))


@pytest.mark.parametrize("style", ["GDK_SCALE=2", "GTK_THEME=Adwaita:dark"])
def test_a_button_at_another_scale_or_in_a_dark_theme_is_found_again_and_learned_again(files, gui, style):
    with files.showing(style):
        first = gui.replay(files.flow)
        assert first.success and first.usage.model_calls == 0 and first.history[0].repair, first.summary
        wait_for_folder(files, "parent")
        assert len(gui.session.store.components()[0].appearances) == 2
        second = gui.replay(files.flow)
        assert second.success and not second.history[0].repair, second.summary
        wait_for_folder(files, "files")


def test_a_greyed_out_button_is_not_taken_as_clicked(files, gui):
    with files.showing(start="/"):
        result = gui.replay(files.flow)
    assert (result.status, result.reason) == ("failed", "disabled")


def test_a_nameless_icon_on_a_web_page_is_replayed(tmp_path):
    shapes = {"cross": "M3 3l14 14M17 3L3 17", "tick": "M2 10l6 6L18 3"}
    buttons = [
        f'<button style="padding:8px" onclick="out.innerText+=\' {name}\'"><svg width=20 height=20>'
        f'<path d="{path}" fill=none stroke=black stroke-width=2 /></svg></button> '
        for name, path in shapes.items()
    ]
    for page, order in (("first", buttons), ("second", buttons[::-1])):
        (tmp_path / f"{page}.html").write_text(f"{''.join(order)}<p id=out>Used")
    task = 'go to "{}"; click the approving mark; expect "Used tick"'
    with Harness("browser", model=pointing_at(lambda: [68, 28]), disable=["zoom"], yes=True, timeout=2) as gui:
        results = [gui.run(task.format((tmp_path / f"{page}.html").as_uri())) for page in ("first", "second")]
    assert [(result.success, result.usage.model_calls) for result in results] == [(True, 1), (True, 0)]
