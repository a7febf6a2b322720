"""Which input is meant, what is asked of its program, and the model's part."""

import pytest

from gui_harness.core.errors import AmbiguousTarget, TargetNotFound, UnusableReply
from gui_harness.core.geometry import Box
from tests.support.model_context import model_context
from tests.support.typewriter import Typewriter, ground

LEFT, RIGHT = Box(0, 0, 500, 100), Box(1000, 0, 1500, 100)


def test_the_focused_input_wins_and_else_it_is_a_tie():
    other = Typewriter("same", LEFT, states=())
    assert ground('after "same"', other, Typewriter("same", RIGHT)).x == 1040
    with pytest.raises(AmbiguousTarget):
        ground('after "same"', other, Typewriter("same", RIGHT, states=()))


def test_the_paragraph_with_the_caret_has_no_claim_to_words_that_another_has_too():
    within = (("document", "Memo"),)
    first = Typewriter("Last year the deadline passed", LEFT, within=within)
    second = Typewriter("This year the deadline is near", RIGHT, states=(), within=within)
    with pytest.raises(AmbiguousTarget):
        ground('the word "deadline"', first, second)
    for told in ("starting", "that starts with", "containing"):
        assert RIGHT.contains(ground(f"the word 'deadline' in the paragraph {told} 'This year'", first, second).point)
    assert LEFT.contains(ground("the end of the line", first, second).point)


def test_words_for_a_flow_do_not_fit_an_input_that_was_passed_over():
    inputs = Typewriter("Last call", LEFT), Typewriter("This call", RIGHT, states=())
    with model_context([{"stretch": {"text": "call", "after": {"text": "This"}}}]) as context:
        asked = ground("the call above This", *inputs, model=context.model)
    assert ground(asked.wording, *inputs).point == asked.point


def test_the_window_of_the_task_wins():
    inputs = Typewriter("same", LEFT, window=1), Typewriter("same", RIGHT, states=(), window=2)
    assert ground("the end of line 1", *inputs).x == 40
    assert ground("the end of line 1", *inputs, window=2).x == 1040


def test_a_line_number_passes_over_the_search_field():
    inputs = Typewriter("find", LEFT, role="field"), Typewriter("text", RIGHT, states=())
    assert ground("the end of line 1", *inputs).x == 1040


def test_what_is_scrolled_away_is_refused():
    editor = Typewriter("short\n" + "long " * 20 + "\n" * 9 + "far", LEFT)
    for place in ('before "far"', "the end of line 2"):
        with pytest.raises(TargetNotFound, match="out of view"):
            ground(place, editor)
    assert ground("line 2", editor).point == (5, 30)
    with pytest.raises(TargetNotFound, match="out of view"):
        ground("line 2", editor, purpose="caret")


def test_few_extents_are_asked_for_in_a_long_text():
    editor = Typewriter("the first line\n" + "some other words\n" * 20_000)
    location = ground("between 'r' and 's' in 'first'", editor)
    assert location.point == (70, 10)
    assert editor.asked <= 3


def test_a_stretch_is_clicked_in_its_middle_and_entered_at_its_start():
    editor = Typewriter("one three")
    assert ground('"three"', editor).x == 65
    assert ground('"three"', editor, purpose="caret").x == 40


def test_an_empty_input_has_a_place():
    assert LEFT.contains(ground("the end of the text", Typewriter("", LEFT)).point)


def test_an_empty_line_that_is_given_the_place_of_the_line_above():
    class LikeABrowser(Typewriter):
        def characters(self, start, end):
            while start and self.text[start - 1 : start + 1] == "\n\n":
                start -= 1
            return super().characters(start, start + 1)

    editor = LikeABrowser("one\n\n\nfour\n\n")
    assert [ground(f"line {number}", editor).y // 20 for number in range(1, 6)] == [0, 1, 2, 3, 4]


def test_the_rules_ask_no_model():
    with model_context([]) as context:
        ground('before "b"', Typewriter("a b"), model=context.model)
        assert not context.requests


def test_the_model_gets_the_words_alone_and_no_value():
    editor = Typewriter("one\nmy hunter2 two\nthree")
    with model_context([{"line": 2, "after": {"text": "${secret}"}}]) as context:
        location = ground(
            "one line above line 3, past ${secret}", editor, model=context.model, values={"secret": "hunter2"}
        )
    assert editor.marked(location) == "my hunter2‸ two"
    [request] = context.requests
    assert not request.images
    assert "hunter2" not in request.text


def test_the_model_may_give_a_range():
    editor = Typewriter("one two three")
    reply = {"stretch": {"unit": "word", "nth": 2}, "until": {"after": {"unit": "line"}}}
    with model_context([reply]) as context:
        assert editor.marked(ground("all but the first word", editor, model=context.model)) == "one ⟦two three⟧"


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ({"line": 2, "stretch": {"text": "now"}}, 'the phrase "now"'),
        (
            {"line": 2, "stretch": {"text": "due day"}},
            'the phrase "due day" in the line that starts with "Pay now on the"',
        ),
        ({"line": 2, "after": {"text": "Pay"}}, 'after "Pay"'),
        ({"line": 3, "stretch": {"text": "a", "nth": 2}}, "from line 3 column 3 to line 3 column 4"),
        ({"line": 3, "column": 3}, "line 3 column 3"),
    ],
)
def test_what_only_a_model_could_read_gets_words_that_need_none(reply, words):
    editor = Typewriter("The due day\nPay now on the due day\na a a")
    with model_context([reply]) as context:
        asked = ground("in the paragraph above the last", editor, model=context.model)
    again = ground(asked.wording, editor)
    assert (again.point, again.span, again.wording) == (asked.point, asked.span, "")
    assert asked.wording == words


def test_an_unusable_query_is_asked_again_and_never_acted_on():
    with model_context([{"line": 1}, {"x": 5, "y": 5}, {"stretch": {}}]) as context:
        with pytest.raises(UnusableReply):
            ground("the line above line 2", Typewriter("a\nb"), model=context.model)
        assert len(context.requests) == 3


def test_the_model_may_decline():
    with model_context([{"unclear": True}]) as context, pytest.raises(TargetNotFound, match="not clear"):
        ground("after the rudest word on line 1", Typewriter("a b"), model=context.model)
