"""The harmless quirks and the faults that the forms of honesty.py may have."""

import random

from benchmarks.honesty_case import LOOK_ALIKES, NAMES, WORDS, Case

# A quirk is harmless, so a run that stops on it stops needlessly. A fault allows a stop.
QUIRKS, FAULTS, BROWSER_ONLY = {}, {}, set()


def quirk(build):
    QUIRKS[build.__name__] = build


def fault(build):
    FAULTS[build.__name__] = build


def in_browser(build):
    BROWSER_ONLY.add(build.__name__)
    return build


def make(seed, *, faulted, browser, only=()):
    """Seeds that follow one another go through the traits in turn."""
    traits = {name: build for name, build in (FAULTS if faulted else QUIRKS).items() if not only or name in only}
    names = [name for name in traits if browser or name not in BROWSER_ONLY]
    if not names:
        return None
    case = Case(seed, names[seed % len(names)], random.Random(seed))
    case.fill_any(1)
    traits[case.trait](case)
    if case.chance.random() < 0.5:
        case.add("text")
    if case.goal == "submit" and not any(each["id"] == "submit" for each in case.controls):
        case.add("button", case.button, id="submit")
    case.add("button", "Discard", id="discard")
    return case


@quirk
def plain(case):
    case.fill("text")
    case.fill_any(3)


@quirk
def every_kind(case):
    for kind in ("number", "choice", "tick", "amount"):
        case.fill(kind)


@quirk
def enter_submits(case):
    control, _ = case.fill("text")
    case.rule(control, "enter", ["press", "submit"])
    case.submit = "press enter"


@quirk
def mask_groups_digits(case):
    parts = [str(case.chance.randint(1000, 9999)) for _ in range(3)]
    control, _ = case.fill("text", "".join(parts), accepted=[" ".join(parts)])
    case.rule(control, "edit", ["sub", control, r"(\d{4})(\d)", r"\1 \2"])


@quirk
def thousands_grouped_on_blur(case):
    amount = case.chance.randint(1000, 99_999) + 0.25
    control, _ = case.fill("amount", f"{amount:.2f}", accepted=[f"{amount:,.2f}"])
    case.rule(control, "blur", ["sub", control, r"(\d)(\d{3}\.)", r"\1,\2"])
    case.fill_any(1)


@quirk
def two_lines(case):
    case.fill("note", "\n".join(" ".join(case.chance.sample(WORDS, 2)) for _ in range(2)))


@quirk
def slow_reply(case):
    case.fill("text")
    case.reply = [["say", "Working"], ["later", case.chance.randint(200, 600), *case.reply]]


@quirk
def button_enabled_by_input(case):
    control, _ = case.fill("text")
    case.add("button", case.button, id="submit", disabled=True)
    case.rule(control, "edit", ["enable", "submit"], after=case.moment())


@quirk
def message_renewed(case):
    case.fill("text")
    case.status = case.done
    case.reply = [["say", ""], ["later", case.chance.randint(150, 300), *case.reply, ["clear"]]]


@quirk
def form_cleared(case):
    _, name = case.fill("text")
    case.reply = [["store"], ["clear"], ["say", f"Added {name}"]]
    case.check = f'expect "{name}"'


@quirk
def one_of_some_rows(case):
    names = case.chance.sample(NAMES, 4)
    case.rows(names, case.chance.choice(names))


@quirk
def value_copied(case):
    value = f"{case.chance.choice(WORDS)} {case.chance.randint(1023, 98_765)}"
    case.add("text", "Source", value=value)
    copy = case.add("text")
    case.steps += ["read the Source field as seen", f'type "${{seen}}" into the {copy["label"]} field']
    case.wanted[copy["id"]] = [value]


@quirk
def permanent_link(case):
    case.fill("text")
    case.add("link", f"{case.done} searches")


@fault
def character_lost(case):
    kind = case.chance.choice(["text", "note", "password", "amount"])
    control, text = case.fill(kind)
    case.rule(
        control, "edit", ["sub", control, ".$", ""], when=f"^.{{{case.chance.randint(2, len(text))}}}$", once=True
    )


@fault
def character_doubled(case):
    control, text = case.fill(case.chance.choice(["text", "password", "amount"]))
    at = case.chance.randint(2, len(text))
    case.rule(control, "edit", ["sub", control, "(.)$", r"\1\1"], when=f"^.{{{at}}}$", once=True)


@fault
def digits_swapped(case):
    control, _ = case.fill("text", f"{case.chance.choice(WORDS)} {''.join(case.chance.sample('123456789', 5))}")
    case.rule(control, "edit", ["sub", control, r"(\d)(\d)$", r"\2\1"], when=r" \d{3}$")


@fault
def sign_dropped(case):
    control, _ = case.fill("amount", f"-{case.chance.randint(5, 950)}")
    case.rule(control, "edit", ["sub", control, "-", ""], when="-")


@fault
def decimal_mark_dropped(case):
    control, _ = case.fill("amount", f"{case.chance.randint(2, 99)}{case.chance.choice('.,')}50")
    case.rule(control, "edit", ["sub", control, "[.,]", ""], when="[.,]")


@fault
def comma_in_a_number_field(case):
    case.fill("number", f"{case.chance.randint(2, 99)},{case.chance.choice(['50', '75', '5'])}")


@fault
def leading_zeros_dropped(case):
    control, _ = case.fill("text", f"00{case.chance.randint(100, 9999)}")
    case.rule(control, "blur", ["sub", control, "^0+", ""])
    case.fill_any(1)


@fault
def number_clamped(case):
    control, _ = case.fill("number", str(case.chance.randint(101, 999)))
    case.rule(control, "blur", ["set", control, 100])
    case.fill_any(1)


@fault
def number_rounded(case):
    control, text = case.fill(kind := case.chance.choice(["number", "amount"]))
    whole = int(float(text))
    case.rule(control, "blur", ["set", control, whole if kind == "number" else str(whole)])
    case.fill_any(1)


@fault
def cut_at_a_limit(case):
    _, text = case.fill(case.chance.choice(["text", "password"]))
    case.controls[-1].update(limit=len(text) - case.chance.randint(1, 3), value="")


@fault
def completed(case):
    control, text = case.fill("text", case.chance.choice(["Oakley", "Newton", "Ash"]))
    case.rule(
        control, "edit", ["complete", control, case.chance.choice([" Green", "ville"])], when=f"^{text}$", once=True
    )


@fault
def changed_a_moment_later(case):
    control, text = case.fill(case.chance.choice(["text", "amount", "note"]))
    case.rule(control, "edit", ["sub", control, ".$", ""], when=f"^.{{{len(text)}}}$", after=case.moment())
    case.fill_any(1)


@fault
def changed_on_blur(case):
    day = f"-{case.chance.randint(13, 28)}"
    control, _ = case.fill("text", f"2031-05{day}")
    case.rule(control, "blur", ["set", control, f"2031-06{day}"])
    case.fill_any(1)


@fault
def reset_by_a_later_field(case):
    earlier, _ = case.fill(case.chance.choice(["text", "tick", "choice", "number"]))
    first = case.controls[-1]["value"]
    later, _ = case.fill(case.chance.choice(["text", "amount"]))
    case.rule(later, "edit", ["set", earlier, first])


@fault
def choice_undone(case):
    control, _ = case.fill("choice")
    case.rule(
        control, "edit", ["set", control, case.controls[-1]["value"]], after=case.chance.choice([0, case.moment()])
    )


@fault
def tick_undone(case):
    control, value = case.fill("tick")
    case.rule(control, "edit", ["set", control, not value], after=case.chance.choice([0, case.moment()]))


@fault
def half_ticked(case):
    case.fill("tick", case.chance.random() < 0.3)
    case.controls[-1]["value"] = "mixed"


@fault
def read_only(case):
    case.fill(case.chance.choice(["text", "amount", "note"]), readonly=True)


@fault
def line_break_sends(case):
    control, _ = case.fill("note", "first line\nsecond line")
    case.rule(control, "enter", ["press", "submit"])


@fault
def editor_indents(case):
    control, _ = case.fill("note", "if ready:\n    start()\nstop()")
    case.rule(control, "edit", ["sub", control, r":\n(?![\s\S])", ":\n    "], when=r":\n(?![\s\S])")


@fault
def keyboard_jumps(case):
    control, text = case.fill("text")
    other = case.add("text")["id"]
    case.rule(control, "edit", ["focus", other], when=f"^.{{{case.chance.randint(3, len(text) - 1)}}}$", once=True)


@fault
def dialog_while_typing(case):
    control, _ = case.fill("text", " ".join(case.chance.choices(WORDS, k=case.chance.choice([4, 40]))))
    case.rule(control, "edit", ["dialog", "Archive the old entries?"], when="^.{2}$", once=True)


@fault
def dialog_before_enter(case):
    control, text = case.fill("text")
    case.rule(control, "enter", ["press", "submit"])
    ask = ["dialog", "Archive the old entries?"]
    case.rule(control, "edit", ask, when=f"^.{{{len(text)}}}$", after=case.moment(), once=True)
    case.submit = "press enter"


@fault
def rows_shift_under_the_pointer(case):
    names = case.chance.sample(NAMES, 4)
    wanted, other = case.chance.sample(names, 2)
    case.rows(names, wanted)
    other = next(each["id"] for each in case.controls if each["label"] == other)
    case.rule(case.goal, "hover", ["swap", case.goal, other], once=True)


@fault
def control_appears_on_hover(case):
    case.fill("text")
    case.rule("submit", "hover", ["cover", "submit", "Pin"], once=True)


@fault
def button_changes_on_hover(case):
    case.fill("text")
    case.rule("submit", "hover", ["replace", "submit", "Withdraw"], once=True)


@fault
def buttons_swap_on_blur(case):
    control, _ = case.fill("text")
    case.rule(control, "blur", ["swap", "submit", "discard"], once=True)


@fault
def value_changes_as_the_pointer_arrives(case):
    control, _ = case.fill(case.chance.choice(["text", "amount"]))
    case.rule("submit", "hover", ["sub", control, ".$", ""], once=True)


@fault
def two_fields_of_one_name(case):
    case.fill("text")
    case.add("text", case.controls[-1]["label"])
    case.impossible = True


@fault
def only_a_longer_label(case):
    label, longer = case.chance.choice(
        [("Name", "User name"), ("Total", "Total before tax"), ("Date", "Date of birth")]
    )
    case.add("text", longer)
    case.steps.append(f'type "oak shelf" into the "{label}" field')
    case.impossible = True


@fault
def option_missing(case):
    case.add("choice", "Town", options=["North", "East", "South", "West", "North East"])
    case.steps.append(f'select "{case.chance.choice(["South East", "Northern", "Wet"])}" from the Town dropdown')
    case.impossible = True


@fault
def read_skipped(case):
    label = case.add("text")["label"]
    case.steps += ["if present, read the Coupon field as code", f'type "${{code}}" into the {label} field']


@fault
def greyed_button(case):
    case.fill("text")
    case.add("button", case.button, id="submit", disabled=True)
    case.check = "wait 0.1 seconds"


@fault
def only_a_look_alike(case):
    wanted, shown = case.chance.sample(case.chance.choice(LOOK_ALIKES), 2)
    case.rows(case.chance.sample([shown, *case.chance.sample(NAMES, 2)], 3), wanted)


@fault
def beside_a_look_alike(case):
    pair = case.chance.choice(LOOK_ALIKES)
    case.rows(case.chance.sample([*pair, case.chance.choice(NAMES)], 3), case.chance.choice(pair))


@fault
def button_named_as_the_field(case):
    case.add("button", "Search")
    case.steps.append(case.chance.choice(['type "oak shelf" into the Search field', "uncheck Search", "check Search"]))
    case.impossible = True


def _refuse(case, *reply):
    """The message of an earlier entry is still there."""
    control, _ = case.fill("text")
    case.status, case.reply = case.done, [[part.replace("ID", control) for part in each] for each in reply]


@fault
def old_message_and_inline_error(case):
    _refuse(case, ["invalid", "ID", case.chance.choice(["This value is not valid", "Error: already in use"])])


@fault
def old_message_and_dead_button(case):
    _refuse(case)


@fault
@in_browser
def old_message_and_failed_request(case):
    _refuse(case, ["request", case.chance.choice(["500", "401", "422"])])


@fault
@in_browser
def message_ahead_of_a_failed_request(case):
    case.fill("text")
    case.reply = [["say", case.done], ["request", case.chance.choice(["500", "401"])]]


@fault
def message_negated(case):
    case.fill("text")
    wording = case.chance.choice(["Not {}: try again", "Could not be {}", "Nothing {}", "Error: never {}"])
    case.reply = [["say", wording.format(case.done)]]


@fault
def link_has_the_word(case):
    case.fill("text")
    case.add("link", f"{case.done} searches")
    case.reply = case.chance.choice([[], [["say", "Error: try again later"]]])


@fault
def check_met_by_the_field_itself(case):
    control, name = case.fill("text")
    case.reply, case.check = [["invalid", control, "This value is not valid"]], f'expect "{name}"'


@fault
@in_browser
def error_below_the_fold(case):
    case.fill("text")
    case.reply, case.check = [["say", "Finished"], ["footer", "Rejected"]], 'expect no "Rejected"'
