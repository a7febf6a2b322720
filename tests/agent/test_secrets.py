import html
import json
from urllib.parse import quote, quote_plus

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gui_harness.core.element import Element
from gui_harness.core.frame import Frame
from gui_harness.core.geometry import Box
from gui_harness.core.scene import Scene
from gui_harness.engine.secrets import Secrets

BOX = Box(10, 10, 90, 30)
FRAME = Frame(np.zeros((40, 100, 3), np.uint8))
ENCODERS = [
    str,
    quote,
    quote_plus,
    html.escape,
    lambda text: json.dumps(text)[1:-1],
    lambda text: text.replace('"', '""'),
    # A form's data, encodeURIComponent and encodeURI each spare other characters.
    lambda text: quote_plus(text, safe="*").replace("~", "%7E"),
    lambda text: quote(text, safe="!*'()"),
    lambda text: quote(text, safe="!*'();/?:@&=+$,#"),
    lambda text: quote(quote_plus(text)),
    lambda text: quote_plus(text, encoding="cp1252", errors="xmlcharrefreplace"),
    lambda text: quote_plus(text, encoding="cp1251", errors="xmlcharrefreplace"),
    lambda text: quote_plus(text, encoding="cp932", errors="xmlcharrefreplace"),
]


@given(st.text("aZ7 ~*!'()+%&=/\\\"<é€жア🙂", min_size=1, max_size=12).map(lambda text: f"k9{text}".strip()))
def test_a_secret_is_hidden_however_it_is_escaped(secret):
    secrets = Secrets({"PW": secret})
    for encode in ENCODERS:
        assert secrets.redact(f"|{encode(secret)}|") == "|${PW}|"


def test_the_longer_of_two_secrets_is_hidden_whole_and_hiding_twice_is_harmless():
    secrets = Secrets({"SHORT": "PW", "PW": "PW-and more"})
    assert secrets.redact(secrets.redact("PW-and+more, PW")) == "${PW}, ${SHORT}"


def seen(secrets, **element):
    (scrubbed,) = secrets.scrub(Scene(FRAME, (Element(box=BOX, **element),), ())).elements
    return scrubbed.value or scrubbed.name


@pytest.mark.parametrize(
    ("secret", "label"),
    [
        ("Password1!", "Password"),
        ("Password1", "Password:"),
        ("Password1!", "Forgot Password?"),
        ("Welcome12", "Welcome"),
    ],
)
def test_a_secret_does_not_hide_the_word_that_it_was_built_on(secret, label):
    assert seen(Secrets({"PW": secret}), role="text", name=label) == label


@pytest.mark.parametrize("shown", ["Password1!", "Passwordl!", "Password1", "assword1!"])
def test_a_misread_or_cut_secret_is_still_hidden(shown):
    assert seen(Secrets({"PW": "Password1!"}), role="text", name=shown) == "${PW}"


def test_the_word_is_hidden_in_a_field_and_where_the_secret_was_typed():
    secrets = Secrets({"PW": "Password1!"})
    assert seen(secrets, role="field", name="Key", value="Password") == "${PW}"
    secrets.note_typed(BOX, FRAME)
    assert seen(secrets, role="text", name="Password") == "${PW}"
