import pytest

from gui_harness.core.sameness import same_value


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("12345.25", "12,345.25"), ("12,50", "12.5"), ("1234.5", "1.234,50 €"), ("75", "$75.00"), ("240", "240 kg"),
        ("-5", "−5.00"), ("5", "05"), ("05", "5"), ("1,234", "1234"), ("111122223333", "1111 2222 3333"),
        ("5551234567", "(555) 123-4567"), ("5551234567", "+1 (555) 123-4567"), ("555-123-4567", "5551234567"),
        ("+4915112345678", "+49 151 12345678"), ("ab12cd", "AB1 2CD"), ("20310520", "2031-05-20"),
        ("2031-05-20", "20/05/2031"), ("9:30", "09:30"), ("it's", "It’s"), ("if a:\n    b\n", "if a:  \n    b"),
        ("0171234567", "017 123 4567"), ("", ""),
    ],
)  # fmt: skip
def test_what_a_person_calls_the_same(typed, held):
    assert same_value(typed, held)


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("12,50", "1250"), ("1.250", "1250"), ("-50", "50"), ("50", "-50"), ("1234", "12.34"), ("12.25", "12"),
        ("12.25", "12..25"), ("00123", "123"), ("5 kg", "5 lb"), ("12", "12 Harbour"), ("Oakley", "Oakley Green"),
        ("oak shelf", "oakshelf"), ("ada@x.org", "ada@xorg"), ("1234567", "123 5674"), ("2031-05-20", "2031-06-20"),
        ("if a:\n    b\nc", "if a:\n        b\n        c"), ("", "0"), ("abc", "abc."), ("O'Neil", "ONeil"),
    ],
)  # fmt: skip
def test_what_differs(typed, held):
    assert not same_value(typed, held)


def test_words_that_a_field_keeps_around_its_number():
    assert same_value("7", "Page 7 of all", before="Page 1 of all")
    assert not same_value("7", "Page 7 of all")
