import pytest
from hypothesis import given
from hypothesis import strategies as st

from gui_harness import verbs as s
from gui_harness.core.errors import UsageError
from gui_harness.core.keys import Chord
from gui_harness.core.quoting import escape, quote
from gui_harness.core.target import fill
from gui_harness.language.checking import needed_variables, require_variables
from gui_harness.language.parser import Parser
from gui_harness.language.steps import Items, NotSteps
from gui_harness.verbs import facts, stored
from gui_harness.verbs.from_plugins import PluginAction, of_action

PARSER = Parser([*s.BUILT_IN, of_action("notify")])
ENTER = s.Press((Chord("enter"),))


def actions(text):
    return [step.action for step in PARSER.parse(text)]


def one(label):
    return Items(label, (label,))


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("open mousepad", s.Open("mousepad")),
        ("Launch the LibreOffice Calc application.", s.Open("LibreOffice Calc")),
        ('open mousepad "my notes.txt"', s.Open("mousepad", ("my notes.txt",))),
        ("open chromium --kiosk page.html", s.Open("chromium", ("--kiosk", "page.html"))),
        ("open notes.txt in mousepad", s.Open("mousepad", ("notes.txt",))),
        ('open "mousepad" with "notes.txt"', s.Open("mousepad", ("notes.txt",))),
        ("open the File menu", s.Click("the File menu")),
        ("open https://example.org/a?b=1", s.GoTo("https://example.org/a?b=1")),
        ('go to "page.html"', s.GoTo("page.html")),
        ("click Find and Replace", s.Click("Find and Replace")),
        ("click Save and Close", s.Click("Save and Close")),
        ("click Save As...", s.Click("Save As...")),
        ("click .", s.Click(".")),
        ('Click on the link "Eget.".', s.Click('the link "Eget."')),
        ("double click on a.txt", s.Click("a.txt", count=2)),
        ("right-click Row 3", s.Click("Row 3", "right")),
        ("ctrl-click Row 3", s.Click("Row 3", modifiers=("ctrl",))),
        ("hover over Help", s.Hover("Help")),
        ("drag the icon next to Ada to the Bin", s.Drag("the icon next to Ada", "the Bin")),
        ("scroll down", s.Scroll(0, 5)),
        ("scroll left 2 in the table", s.Scroll(-2, 0, "the table")),
        ("scroll to the top", s.Scroll(0, -5, to_the_end=True)),
        ("scroll down to Row 90", s.Scroll(0, 5, until="Row 90")),
        ('type "a; b, then click c"', s.Type("a; b, then click c")),
        (r'type "C:\temp\new"', s.Type(r"C:\temp\new")),
        ('type "say ""hi"""', s.Type('say "hi"')),
        ('type “it’s "so"”', s.Type('it’s "so"')),
        ("type 'don't'", s.Type("don't")),
        ('type "one\n# two"', s.Type("one\n# two")),
        ("enter ${first name} in the Name field", s.Type("${first name}", "the Name field")),
        ("type 4.5", s.Type("4.5")),
        ('fill in Name with "Ada"', s.Type("Ada", "Name")),
        ("press enter", ENTER),
        ("hit the Return key", ENTER),
        ("press Ctrl+Shift+S", s.Press((Chord("s", ("ctrl", "shift")),))),
        ("press tab, tab, enter", s.Press((Chord("tab"), Chord("tab"), Chord("enter")))),
        ("press page down twice", s.Press((Chord("pagedown"),) * 2)),
        ("press ctrl+.", s.Press((Chord(".", ("ctrl",)),))),
        ("press Submit", s.Click("Submit")),
        ('press "Enter"', s.Click('"Enter"')),
        ("press the Delete button", s.Click("the Delete button")),
        ("select all", s.Press((Chord("a", ("ctrl",)),))),
        ("choose Blue from the Colour list", s.Select(one("Blue"), "the Colour list")),
        ("select nothing", s.Select(Items("", ()))),
        ("tick Cut, Copy and Paste", s.Check(Items("Cut, Copy and Paste", ("Cut", "Copy", "Paste")), True)),
        ("uncheck Remember me", s.Check(one("Remember me"), False)),
        ("place the caret on line 5, just before the ';'", s.PlaceCaret("on line 5, just before the ';'")),
        ('select from "a" to "b"', s.Select(one('from "a" to "b"'))),
        ("copy", s.Copy()),
        ("paste into the Name field", s.Paste("the Name field")),
        ("read the Total field as total", s.Read("the Total field", "total")),
        ("read the clipboard as ${x}", s.Read("", "x")),
        ("focus into the textbox", s.Focus("the textbox")),
        ("switch to Mousepad", s.Manage("focus", "Mousepad")),
        ('close the "Save As" dialog', s.Manage("close", "Save As")),
        ("maximise the window", s.Manage("maximize", "")),
        ("move the window to 10, 20", s.Place("", corner=(10, 20))),
        ("resize galculator to 400x300", s.Place("galculator", size=(400, 300))),
        ('run the command "ls"', s.Shell("ls")),
        ('notify "hi"', PluginAction("notify", "hi")),
        ("wait 2 seconds", s.Pause(2)),
        ('expect "Saved"', s.Expect(facts.TextShown("Saved"))),
        ('expect no "Error"', s.Expect(facts.TextShown("Error"), False)),
        ('wait for "Busy" to disappear within 30 seconds', s.Expect(facts.TextShown("Busy"), False, 30)),
        ("wait for the Save button", s.Expect(facts.TargetShown("the Save button"))),
        ('expect the Name field to be "Ada"', s.Expect(facts.HasValue("the Name field", "Ada", True))),
        ("expect the Name field to be empty", s.Expect(facts.HasValue("the Name field", "", True))),
        ("expect Save to be enabled", s.Expect(facts.HasState("Save", "disabled"), False)),
        ('expect the window "Notes"', s.Expect(facts.WindowOpen("Notes"))),
        ("expect the Save As dialog to be closed", s.Expect(facts.WindowOpen("Save As"), False)),
        ('expect the file "a.txt" to contain "x"', s.Expect(stored.FileHolds("a.txt", "x"))),
        ("expect the file a.txt not to exist", s.Expect(stored.FileHolds("a.txt"), False)),
    ],
)
def test_a_step_means(text, action):
    assert actions(text) == [action]


@pytest.mark.parametrize(
    "text",
    [
        "click OK; press enter",
        "click OK\r\n\r\n# it's a \"note\npress enter\r\n",
        "click OK, press enter",
        "click OK and press enter",
        "click OK, and then press enter.",
        "Click OK. Press enter.",
        "Click OK. Then press enter",
        "please click OK then hit enter",
        "1. click OK\n2. press enter",
        "\ufeffclick\u00a0OK ;; press  enter",
    ],
)
def test_steps_are_split(text):
    assert actions(text) == [s.Click("OK"), ENTER]


def test_marks_and_lines():
    steps = PARSER.parse(
        'type "a\nb"\n\nif present, click Replace\nirreversibly click Delete, then click OK if present'
    )
    marks = [(step.line, step.optional, step.irreversible) for step in steps]
    assert marks == [(1, False, False), (4, True, False), (5, False, True), (5, True, False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('click OK\ntype "oops', "f.flow, line 2: A quote is not closed"),
        ("type a letter to Ada", "Put the text in quotes"),
        ("clik Save", 'Did you mean "click"'),
        ("check whether it is saved", "is not a step"),
        ("expect the total to be larger", "is not a step"),
        ("click " + "x" * 2000, "over 1,000 characters"),
    ],
)
def test_what_is_not_a_step_is_named(text, message):
    with pytest.raises(NotSteps, match=message):
        PARSER.parse(text, where="f.flow")


def test_a_misspelt_key_is_an_error_and_not_left_to_a_model():
    with pytest.raises(UsageError, match='Did you mean "enter"') as caught:
        PARSER.parse("press ctrl+entr")
    assert not isinstance(caught.value, NotSteps)


def test_variables_are_needed_unless_read_earlier():
    steps = PARSER.parse('type "${a} $${b}"; read Total as c; type ${c}')
    assert list(needed_variables(steps)) == ["a"]
    with pytest.raises(UsageError, match=r"\$\{a\} has no value"):
        require_variables(steps, ["b"])


@given(st.text())
def test_any_quoted_text_is_typed_as_it_stands(text):
    text = text.replace("\r", "")
    [action] = actions(f"type {quote(escape(text))}")
    assert fill(action.text, {"a": "b"}) == text


@given(st.lists(st.sampled_from(["click", "type", '"', "“", "'", "and", ",", "into", "${", "}", "x", "from", "\n"])))
def test_any_words_parse_or_are_refused(words):
    try:
        assert all(step.text for step in PARSER.parse(" ".join(words)))
    except UsageError as error:
        assert str(error)
