import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gui_harness.core.errors import AmbiguousTarget, HarnessError, TargetNotFound
from gui_harness.grounding.caret import is_text_position
from tests.support.typewriter import Typewriter, ground

TEXT = """Dear Ada, hello again.
    total = foo_bar(total, 12) + rate

print("it's done", items[0])
The cat sat. The dog didn't bark!
"""

PLACES = """
at the start of line 2 | ‸    total
the beginning of the second line | ‸    total
end of line 1 | again.‸
Place the cursor at the very end of line two. | rate‸
on line 1, at the end | again.‸
line 2 end | rate‸
put the cursor at the first non-blank character of line 2 |  ‸total =
after the indentation on line 2 |  ‸total =
at the start of the text | ‸Dear
at the top of the document | ‸Dear
the end of the last line | bark!‸
the start of the second to last line | ‸print
the end of the line containing "cat" | bark!‸
at the start of the line that begins with 'print' | ‸print
line 2, column 5 |  ‸total =
Ln 1, Col 6 | Dear ‸Ada
go to line 1:6 | Dear ‸Ada
column 6 of line 1 | Dear ‸Ada
at the 6th column in the first line | Dear ‸Ada
before "Ada" | Dear ‸Ada
before Ada | Dear ‸Ada
right after the word hello | hello‸ again
just after “foo_bar” | foo_bar‸(
after foo_bar on line 2 | foo_bar‸(
to the left of `rate` | + ‸rate
in front of the word ‘dog’ | The ‸dog
after "didn't" | didn't‸ bark
after 'didn't' | didn't‸ bark
after "Dear " | Dear ‸Ada
before "ada" | Dear ‸Ada
after the "Ada," on the first line | Ada,‸ hello
before "print(""it's done""," | ‸print
on line 2, just before the second 'o' in 'foo_bar' | fo‸o_bar
between the two o's in foo_bar | fo‸o_bar
between the two 'l's in "hello" | hel‸lo
between the first and second "o" of "foo_bar" | fo‸o_bar
between the 2nd and 3rd characters of "hello" | he‸llo
between characters 2 and 3 of line 1 | De‸ar
between 'hel' and 'lo' | hel‸lo
between "Dear" and "Ada" | Dear‸ Ada
between the comma and the space on line 2 | total,‸ 12
between the letters c and a in cat | c‸at
after the third character of line 1 | Dea‸r
after character 3 on line 1 | Dea‸r
after the first four characters of line 1 | Dear‸ Ada
before the last letter of "rate" | rat‸e
before the last character on line 5 | bark‸!
before the third word on line 1 | ‸hello
after the last word of the first line | again‸.
before the second word from the end of line 1 | ‸hello
at the end of the word "total" inside the parentheses on line 2 | (total‸,
before the second "total" | (‸total
after the first occurrence of "total" | total‸ =
before the last occurrence of the word "The" | . ‸The
after the 't' that follows 'ca' | cat‸ sat
before the opening parenthesis on line 2 | foo_bar‸(
after the closing square bracket | [0]‸)
before the equals sign | total ‸=
after the underscore | foo_‸bar
before the exclamation mark | bark‸!
after the first full stop on line 5 | sat.‸ The
after the opening quote on line 4 | ("‸it
before the plus sign in line 2 | ) ‸+
two characters after "foo" | foo_b‸ar
3 characters before the end of line 2 | r‸ate
two letters into "hello" | he‸llo
at the end of the first sentence on line 5 | sat.‸ The
In the word 'hello', put the caret after the 'e'. | he‸llo
Please position the insertion point so that it is directly after the 'a' of "rate" (line 2). | ra‸te
Next, on line 2 of notes.py, which sums things up, click just before the '1' in '12'. | , ‸12
Set the caret on line 2 in the middle of 'rate', between 'a' and 't' | ra‸te
On line 2 put the cursor inside 'foo_bar' after 'foo' | foo‸_bar
In the Cursor editor, in `notes.py`, scroll to line 1 and click it | ⟦Dear Ada, hello again.⟧
"hello" to the end of the line | ⟦hello again.⟧
line 2 | ⟦    total = foo_bar(total, 12) + rate⟧
the last line | ⟦The cat sat. The dog didn't bark!⟧
the line that says "hello" | ⟦Dear Ada, hello again.⟧
Click anywhere on line 4, where the result is printed after the loop. | ⟦print("it's done", items[0])⟧
Go to line 2 and click the assignment statement | ⟦    total = foo_bar(total, 12) + rate⟧
"hello again" | ⟦hello again⟧
the word cat | ⟦cat⟧
the second word on line 1 | ⟦Ada⟧
the last two words of line 1 | ⟦hello again⟧
the word after "Dear" | ⟦Ada⟧
the word before "dog" on line 5 | . ⟦The⟧
the number 12 | ⟦12⟧
click rate on line 2 | ⟦rate⟧
the argument 'total' on line 2 | (⟦total⟧
the variable `total` at the start of line 2 |  ⟦total⟧ =
the second sentence of line 5 | ⟦The dog didn't bark!⟧
from "Ada" to "again" | ⟦Ada, hello again⟧
"cat" through "dog" | ⟦cat sat. The dog⟧
the text from "hello" to the end of the line | ⟦hello again.⟧
from the start of line 5 to "cat" | ⟦The cat⟧
from "Ada" up to but not including "again" | ⟦Ada, hello ⟧
from the second "total" to "12" on line 2 | ⟦total, 12⟧
the text between "(" and ")" on line 2 | (⟦total, 12⟧)
characters 2 to 4 of line 1 | D⟦ear⟧
columns 1-4 of line 1 | ⟦Dear⟧
words 2 through 3 of line 1 | ⟦Ada, hello⟧
"""
CASES = [row.split(" | ") for row in PLACES.strip().split("\n")]


@pytest.mark.parametrize(("description", "expected"), CASES)
def test_wordings(description, expected):
    editor = Typewriter(TEXT)
    assert expected in editor.marked(ground(description, editor))


def test_ranges_over_lines():
    editor = Typewriter("one\ntwo\nthree\n")
    for description, expected in [
        ("lines 1 to 2", "⟦one\ntwo⟧"),
        ("lines 2 and 3", "⟦two\nthree⟧"),
        ('from "ne" on line 1 to "th" on line 3', "o⟦ne\ntwo\nth⟧ree"),
        ('from "wo" to the end of the text', "t⟦wo\nthree\n⟧"),
        ("all the text", "⟦one\ntwo\nthree\n⟧"),
    ]:
        assert editor.marked(ground(description, editor)) == expected


@pytest.mark.parametrize(
    ("description", "reason"),
    [
        ('before "zebra"', 'has no "zebra"'),
        ('before "cat" on line 1', 'line 1 has no "cat"'),
        ("before the third 'o' in 'foo_bar'", "in the position described"),
        ('before the third "total"', "in the position described"),
        ("between 'h' and 'o' in 'hello'", "fits all parts"),
        ("line 2, column 99", "no column 99"),
        ("the end of line 40", "ends with line 6"),
        ("line 0", "no such line"),
        ('line 1, which reads "Dear Bob"', 'no "Dear Bob"'),
        ('from "again" to "Dear"', "before its start"),
        ('after "13" on line 2', 'no "13"'),
        ('the words "cat sat" in the line that starts with "No such line"', 'no "No such line"'),
        ('the word "cat" in the line that starts with "dog"', "no such line"),
        ('the word "cat" on the line that ends with "Ada"', "no such line"),
        ('the word "cat" in the line containing "Ada"', "in the position described"),
        ('the word "cat" in the sentence that begins with "Dear"', "fits all parts"),
        ('before "cat", where it says "zebra"', 'no "zebra"'),
        ('the line that starts with "cat"', "no such line"),
        ("the line below line 2", "not clear"),
        ("the line after line 2", "not clear"),
        ('the line above "cat"', "not clear"),
        ('on line 2, but not before "total"', "not clear"),
        ("the middle of line 2", "not clear"),
        ("after the greeting on line 1", "not clear"),
        ("the function name on line 2", "not clear"),
        ("the end of the next line", "not clear"),
        ('two words after "Dear"', "not clear"),
        ('everything after "Ada" on line 1', "not clear"),
        ("on line 1, with the comma to its left", "not clear"),
        ("after the second o in zebra on line 2", "zebra"),
        ("lines 1 and 4", "not clear"),
        ("position 7 on line 1", "not clear"),
        ("the end of the second paragraph", "not clear"),
        ("x" * 3000, "over the limit"),
    ],
)
def test_refusals_give_their_reason(description, reason):
    with pytest.raises(TargetNotFound, match=reason):
        ground(description, Typewriter(TEXT))


def test_a_line_is_told_by_its_words():
    editor = Typewriter("one a b\ntwo a b one\n")
    for line in ('that starts with "two"', 'ending with "one"', 'containing "two"'):
        assert editor.marked(ground(f'the words "a b" in the line {line}', editor)) == "two ⟦a b⟧ one"


def test_a_tie_lists_its_places():
    with pytest.raises(AmbiguousTarget, match=r"(?s)2 places.*line 2, column 5: ‸total.*line 2, column 21"):
        ground('before "total"', Typewriter(TEXT))


def test_a_variable_is_never_grammar():
    value = 'a" on line 1, after "b'
    editor = Typewriter(f"b\nsay {value}.")
    for description in ('before "${it}"', "before ${it}", "before ${it} on line ${n}"):
        location = ground(description, editor, values={"it": value, "n": "2"})
        assert editor.marked(location).startswith("say ‸a")


@given(st.lists(st.sampled_from(" ".join(case[0] for case in CASES).split() + list("'\"`(),")), max_size=12))
def test_any_jumble_gives_a_place_or_a_refusal(words):
    description, editor = " ".join(words), Typewriter(TEXT)
    assert is_text_position(description) in (True, False)
    try:
        location = ground(description, editor)
    except HarnessError as refusal:
        assert refusal.reason in ("not_found", "ambiguous")
    else:
        assert 0 <= editor.offset(location.point) <= len(TEXT)


@pytest.mark.parametrize(
    "text",
    [
        "line 5",
        "the end of line ${n}",
        "the last line",
        'before "total"',
        "between 'a' and 'b'",
        'the word "cat"',
        "the second word",
        'from "a" to "b"',
        "lines 3-5",
        "the start of the text",
        "place the cursor after hello",
        "the name on line 3 that is misspelt",
    ],
)
def test_places_in_text_are_told(text):
    assert is_text_position(text)


@pytest.mark.parametrize(
    "text",
    [
        "the Line button",
        "Word Wrap",
        "the Word Count menu item",
        "Line Numbers",
        "Go to Line",
        "Address line 2",
        "the Line 2 field",
        "row 3",
        "the Delete button in row 3",
        'the field after "Name"',
        'the icon left of "Save"',
        "Insert Row Before",
        "After Effects",
        "Start",
        "End",
        "Top",
        "From",
        "Move to End",
        "First Letter",
        "Special Character",
        "Back to Top",
        "the first line chart",
        '"Save"',
        '"line 5"',
        "the Cursor tab",
        "",
    ],
)
def test_controls_are_not_places_in_text(text):
    assert not is_text_position(text)


def test_telling_imports_nothing_heavy():
    code = (
        "import sys; from gui_harness.grounding.caret import is_text_position; is_text_position('line 5');"
        "sys.exit(bool({'numpy', 'cv2', 'pydantic'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
