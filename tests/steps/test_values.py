"""Numbers and dates as screens show them, and the expressions over them."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gui_harness.core.errors import HarnessError, UsageError
from gui_harness.core.numbers import decimal_mark, read_number, readings
from gui_harness.core.quoting import Masked
from gui_harness.core.table import TextTable
from gui_harness.language.expressions import compare, evaluate, read_comparison, read_expression


def value_of(written, **variables):
    masked = Masked(written)
    return evaluate(read_expression(masked.text, masked), variables, {"t": TextTable.of(["A"], [["1"], ["1"]])})


def is_true(written, **variables):
    masked = Masked(written)
    return compare(read_comparison(masked.text, masked), lambda side: evaluate(side, variables, {}))[0]


@pytest.mark.parametrize(
    ("shown", "meant"),
    [
        ("1,234.50", "1234.5"), ("1.234,50", "1234.5"), ("1\u202f234,50 €", "1234.5"), ("CHF 1'234.50", "1234.5"),
        ("$75.00", "75"), ("(12)", "-12"), ("($1,200.00)", "-1200"), ("$(12)", "-12"), ("-$5", "-5"), ("$-5", "-5"),
        ("−3,5", "-3.5"), ("12.50-", "-12.5"), ("1,234,567", "1234567"), ("1.234.567", "1234567"), ("0,125", "0.125"),
        ("₹12,34,567", "1234567"), ("$1,234", "1234"), ("1234,567", "1234.567"), (".5", "0.5"), ("12 kg", "12"),
        ("5 m²", "5"), ("1.5E+3", "1500"), (" 7 ", "7"), ("١٢", "12"), ("12 345", "12345"), ("1.2345", "1.2345"),
    ],
)  # fmt: skip
def test_a_number_is_read_as_a_person_reads_it(shown, meant):
    assert read_number(shown).value == Decimal(meant)


@pytest.mark.parametrize(
    "shown",
    ["", "-", "abc", "1,23,4", "1.2.3", "12 34", "(12", "--1", "1.2K", "$3M", "10²", "A12", "3 of 5", "2031-02-13",
     "12:30", "1/2", "NaN", "Infinity", "1_000", "12 CR", "192.168.1.1", "9" * 5000],
)  # fmt: skip
def test_what_is_no_number_is_not_read_as_one(shown):
    assert readings(shown) == []


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_comes_back_from_any_convention(amount, marks):
    assert read_number(f"{amount:,f}".translate(str.maketrans(",.", marks))).value == amount


def test_a_column_settles_its_decimal_mark():
    assert decimal_mark(["1,234", "12", "9.50"]) == "."
    assert decimal_mark(["1,234", "12"]) is None
    assert decimal_mark(["1,5", "9.50"]) is None


@pytest.mark.parametrize(
    ("written", "result"),
    [
        ("0.1 + 0.2", "0.3"), ('"$75.00" * 0.02', "1.50"), ("2 + 3 * 4", "14"), ("(2+3)*4", "20"), ("7-2-1", "4"),
        ("10 / 4", "2.5"), ("100 / 0.5", "200.0"), ("-(1 + 1)", "-2"), ("200 * 5%", "10.00"), ("1.125 * 2", "2.250"),
        ("2.675 rounded to 2 places", "2.68"), ("2.5 rounded", "3"), ("-0.001 rounded to 2 decimals", "0.00"),
        ("10 / 3 rounded up", "4"), ('"1,234" with a decimal point + 1', "1235"),
        ('1234567.891 formatted as "1.234,50"', "1.234.567,89"), ('1234.5 formatted as "1234"', "1235"),
        ('"2031-01-31" + 1 month', "2031-02-28"), ('"13/02/2031" - 2 weeks', "2031-01-30"),
        ('"March 5, 2031" - "1 Mar 2031"', "4"), ('"2031-02-03" formatted as "ddd D MMMM YY"', "Mon 3 February 31"),
        ('"03/04/2031" read as "DD/MM/YYYY" + 1 day', "2031-04-04"), ("the number of rows in ${t}", "2"),
        ('the text between "#" and " was" in "Order #42 was saved"', "42"), ('the text before "@" in "a@b"', "a"),
        ('the text after "No:" in "No: 7\nNext"', "7"), ('"${x}-${x}"', "${y} + 1-${y} + 1"),
    ],
)  # fmt: skip
def test_an_expression(written, result):
    assert value_of(written, x="${y} + 1", y="5") == result


def test_today():
    before = date.today()
    assert before <= date.fromisoformat(value_of("today")) <= date.today()


def test_a_result_is_never_ambiguous():
    assert value_of("${x} * 1000", x=value_of("5 / 4 rounded to 3 places")) == "1250.000"
    assert value_of("${x} + 1 day", x=value_of('"2031-04-03" formatted as "DD/MM/YYYY"')) == "2031-04-04"


@pytest.mark.parametrize(
    ("written", "true"),
    [
        ('"1,234.50" is greater than 999', True), ('"1.234,50" is "1,234.5"', True), ('"(12)" is less than 0', True),
        ('"$75.00" is 75', True), ('"$75" is "75 €"', False), ('"007" is "7"', False), ('"007" is 7', True),
        ('"9" is not greater than "10"', True), ('"Ada" is not "ada"', True), ('"Ada L" contains "da"', True),
        ('"Ada" does not contain "x"', True), ('" " is empty', True), ('"1,234" is 5', False),
        ("5 is at least 5", True),
        ('"5 March 2031" is "2031-03-05"', True), ('"2031-03-05" is before "13/03/2031"', True),
    ],
)  # fmt: skip
def test_a_comparison(written, true):
    assert is_true(written) is true


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ('"1,234" is greater than 100', "ambiguous: it may be 1234 or 1.234"), ('"1.234" is 1234', "decimal comma"),
        ('"03/04/2031" is after today', "ambiguous"), ('"n/a" is less than 1', '"n/a" is not a number'),
        ('"2 kg" is less than "500 g"', "different units"), ("1 / 0 is 1", "divided by zero"),
        ('"1E+50" * "1E+50" is 1', "digits"), ("today + 99999 years is today", "years 1 to 9999"),
        ('the text after "x" in "abc" is "c"', 'does not contain "x"'), ("100 + 5% is 105", "percentage"),
    ],
)  # fmt: skip
def test_a_value_that_does_not_fit_is_an_error_that_says_so(written, said):
    with pytest.raises(HarnessError, match=said):
        is_true(written)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("total + 1", "value is missing"), ("Paid", r"\$\{Paid\} for a variable"), ("(1 + 2", "closing bracket"),
        ("1,000", "Write 1000 or 1.000"), ("2031-02-13", "date in quotes"), ('today formatted as "%d"', "not a format"),
        ("1 2", "not understood"), ("(" * 400 + "1", "over 50 parts"), ('__import__("os")', "value is missing"),
    ],
)  # fmt: skip
def test_a_fault_in_an_expression_is_found_when_it_is_read(written, said):
    masked = Masked(written)
    with pytest.raises(UsageError, match=said):
        read_expression(masked.text, masked)
