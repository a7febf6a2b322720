"""What every desktop must do.

A desktop's test class inherits the parts that apply to it, and its module gives the fixtures:

- `desktop`, for all parts;
- `probe`, for `InputContract`: a `ProbePage` that is open on that desktop;
- `work_dir`, for `ProgramContract` and `WindowContract`, which also need sh and xterm there.
"""

import uuid

import numpy as np
import pytest

from gui_harness.core.errors import ActionFailed, UsageError
from gui_harness.core.geometry import Box, Point
from gui_harness.core.keys import parse_chord
from tests.support.desktop import start, wait_until

HARD_TEXT = "<b>1<2</b> yz@ Привет 你好 🙂"


class FrameContract:
    def test_a_frame_is_colour_bytes_from_the_origin(self, desktop):
        frame = desktop.capture()
        assert frame.origin == (0, 0)
        assert frame.pixels.shape == (frame.box.height, frame.box.width, 3)
        assert frame.pixels.dtype == np.uint8

    def test_a_region_is_that_part_of_the_whole(self, desktop):
        region = Box(20, 30, 171, 190)
        assert desktop.capture(region).box == region
        wait_until(lambda: np.array_equal(desktop.capture(region).pixels, desktop.capture().crop(region)))

    def test_a_region_is_clipped_to_the_screen(self, desktop):
        screen = desktop.capture().box
        assert desktop.capture(screen.grow(50)).box == screen
        assert desktop.capture(screen.shift(screen.width + 5, 0)).box.area == 0

    def test_it_can_be_claimed_again_and_again(self, desktop):
        causes = []
        for _ in range(3):
            with desktop.claim(causes.append):
                assert desktop.capture().box.area
        assert causes == []


class InputContract:
    def replace_text(self, probe):
        probe.desktop.click(probe.find("text").center)
        probe.desktop.press(parse_chord("ctrl+a"))
        probe.desktop.press(parse_chord("backspace"))
        probe.expect("backspace")
        wait_until(lambda: probe.text == "")

    def test_hover(self, desktop, probe):
        for name in ("bin", "pad"):
            desktop.hover(probe.find(name).center)
        probe.expect("mouseover pad")

    def test_clicks_land_at_the_very_corners_of_a_target(self, desktop, probe):
        box = probe.find("bin")
        for point in (Point(box.x0 + 1, box.y0 + 1), Point(box.x1 - 2, box.y1 - 2)):
            desktop.click(point)
            probe.expect("click bin")

    @pytest.mark.parametrize(
        ("how", "event"),
        [({"count": 2}, "dblclick"), ({"button": "right"}, "contextmenu"), ({"modifiers": ["shift"]}, "shift+click")],
    )
    def test_other_clicks(self, desktop, probe, how, event):
        desktop.click(probe.find("pad").center, **how)
        probe.expect(f"{event} pad")

    def test_a_point_off_the_screen_is_refused(self, desktop, probe):
        with pytest.raises(ActionFailed):
            desktop.click(Point(desktop.capture().box.x1 + 10, 10))

    def test_drag_and_drop(self, desktop, probe):
        desktop.click(probe.find("text").center)
        desktop.drag(probe.find("card").center, probe.find("bin").center)
        probe.expect("drop bin")

    def test_a_drag_follows_its_path_with_a_key_held(self, desktop, probe):
        pad, far = probe.find("pad"), probe.find("bin")
        desktop.drag_along([pad.center, far.center, Point(pad.x0 + 5, pad.y0 + 5)], modifiers=["shift"])
        for event in ("shift+mousedown pad", "shift+mouseover bin", "shift+mouseup pad"):
            probe.expect(event)
        desktop.click(far.center)
        probe.expect("click bin")

    @pytest.mark.parametrize(("right", "down"), [(0, 1), (0, -1), (1, 0), (-1, 0)])
    def test_the_wheel(self, desktop, probe, right, down):
        desktop.scroll(probe.find("pad").center, right, down)
        probe.expect(f"wheel {right} {down}")

    def test_typing_is_exact(self, desktop, probe):
        self.replace_text(probe)
        desktop.type_text(f"{HARD_TEXT}\n'\"\\ ${{x}}")
        probe.await_text(f"{HARD_TEXT}\n'\"\\ ${{x}}")

    @pytest.mark.parametrize("chord", ["ctrl+shift+y", "f2", "shift+home", "pagedown"])
    def test_keys(self, desktop, probe, chord):
        desktop.click(probe.find("text").center)
        desktop.press(parse_chord(chord))
        probe.expect(chord)

    def test_the_clipboard_goes_both_ways(self, desktop, probe):
        self.replace_text(probe)
        desktop.write_clipboard(HARD_TEXT)
        assert desktop.read_clipboard() == HARD_TEXT
        desktop.press(parse_chord("ctrl+v"))
        probe.await_text(HARD_TEXT)
        desktop.type_text("!")
        desktop.press(parse_chord("ctrl+a"))
        desktop.press(parse_chord("ctrl+c"))
        wait_until(lambda: desktop.read_clipboard() == f"{HARD_TEXT}!")

    def test_a_second_run_is_refused(self, desktop):
        with desktop.claim(print), pytest.raises(UsageError, match="Another run"), desktop.claim(print):
            pass


class ProgramContract:
    def test_a_program_starts_in_the_work_folder_with_no_shell(self, desktop, work_dir):
        name = f"$(echo {uuid.uuid4().hex}); é *"
        desktop.launch(desktop.find_program("touch"), [name])
        wait_until((work_dir / name).exists)

    def test_a_program_that_fails_says_why(self, desktop):
        launched = desktop.launch(desktop.find_program("sh"), ["-c", "echo no luck >&2; exit 3"])
        assert "no luck" in wait_until(launched.failure)

    def test_an_unknown_program_is_refused(self, desktop):
        with pytest.raises(UsageError, match="no-such-program"):
            desktop.find_program("no-such-program")

    def test_files_are_read_from_the_work_folder(self, desktop, work_dir):
        (work_dir / "нота.bin").write_bytes(b"\x00\xff")
        assert desktop.read_file("нота.bin") == desktop.read_file(str(work_dir / "нота.bin")) == b"\x00\xff"
        assert desktop.read_file("absent.txt") is None

    def test_the_shell_gives_its_output_and_exit_code(self, desktop, work_dir):
        assert desktop.run_shell("pwd; echo é >&2; exit 4", 30) == (4, f"{work_dir}\né\n")

    def test_the_shell_ends_at_its_time_limit(self, desktop):
        result = desktop.run_shell("sleep 600", 0.2)
        assert result.exit_code != 0
        assert "limit" in result.output


class WindowContract:
    @pytest.fixture
    def windows(self, desktop):
        opened = [start(desktop, "xterm", "-T", title, "-e", "cat") for title in ("lower", "upper")]
        yield opened
        for window in opened:
            if self.now(desktop, window):
                desktop.command_window(window.id, "close")
        wait_until(lambda: not any(self.now(desktop, window) for window in opened))

    def now(self, desktop, window):
        return next((other for other in desktop.windows() if other.id == window.id), None)

    def test_windows_are_listed_from_the_bottom_and_focusing_raises(self, desktop, windows):
        assert [window.title for window in desktop.windows()][-2:] == ["lower", "upper"]
        desktop.command_window(windows[0].id, "focus")
        wait_until(
            lambda: [(w.title, w.focused) for w in desktop.windows()][-2:] == [("upper", False), ("lower", True)]
        )

    def test_a_window_is_placed_by_its_outer_edge_even_when_maximized(self, desktop, windows):
        window = windows[1]
        desktop.command_window(window.id, "maximize")
        wait_until(lambda: self.now(desktop, window).maximized)
        desktop.place_window(window.id, Box(60, 70, 460, 370))
        wait_until(lambda: self.now(desktop, window).outer[:2] == (60, 70))
        # A terminal's size goes by whole characters.
        wait_until(lambda: self.now(desktop, window).outer.iou(Box(60, 70, 460, 370)) > 0.9)

    def test_focusing_brings_back_a_minimized_window(self, desktop, windows):
        desktop.command_window(windows[1].id, "minimize")
        wait_until(lambda: self.now(desktop, windows[1]).minimized)
        desktop.command_window(windows[1].id, "focus")
        wait_until(lambda: (now := self.now(desktop, windows[1])).focused and not now.minimized)

    def test_a_closed_window_takes_no_command(self, desktop, windows):
        desktop.command_window(windows[1].id, "close")
        wait_until(lambda: not self.now(desktop, windows[1]))
        with pytest.raises(ActionFailed):
            desktop.command_window(windows[1].id, "focus")
