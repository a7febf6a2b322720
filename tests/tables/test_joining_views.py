"""How far a table has scrolled, told from its rows alone."""

import pytest

from gui_harness.controls.scrolled_tables import _shift
from gui_harness.core.errors import ActionFailed

ROWS = [("same", "row") if 6 <= n < 12 else (f"{n}", f"C {n}") for n in range(30)]


@pytest.mark.parametrize("shift", [0, 1, 3, 8])
def test_identical_rows_cut_edges_and_a_misreading_do_not_mislead(shift):
    before, after = [*ROWS[:17], ("cut", "")], [("", "cut"), *ROWS[shift + 1 : shift + 18]]
    after[2] = ("misread", after[2][1])
    assert _shift(before, after, 10, 18) == shift


@pytest.mark.parametrize(("after", "why"), [([("a", "b")] * 9, "too much alike"), (ROWS[:9], "does not go on")])
def test_a_join_that_is_not_sure_is_refused(after, why):
    with pytest.raises(ActionFailed, match=why):
        _shift([("a", "b")] * 9, after, 5, 9)
