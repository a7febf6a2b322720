"""Corrects what OCR read, where a shape shows that some of the ink was a tick box or a border."""

from copy import copy

from gui_harness.core.element import TICKED_ROLES, Depth, Word
from gui_harness.core.geometry import Box
from gui_harness.perception.thing import Thing


def free_toggle(toggle: Thing, texts: list[Thing]) -> bool:
    """OCR takes a check box or a radio button for a letter, alone or as the first word of its label."""
    around = toggle.box.grow(3)
    for text in texts:
        if text.box.share_in(around) >= 0.7:
            text.role, text.name, text.box, text.states, text.words = toggle.role, "", toggle.box, toggle.states, ()
            text.credit(toggle)
            return False
        if text.words and (words := _after_mark(text.words, around)):
            _keep_words(text, words)
        elif toggle.box.share_in(text.box) > 0.7 and text.box.x0 >= around.x0 and text.box.x1 > around.x1:
            # Its ink was counted to the first letter.
            text.box = text.box._replace(x0=around.x1)
    return True


def part_at_shapes(pairs: list[tuple[Thing, list[Thing]]]) -> list[Thing]:
    """OCR may read on through a tick box, or from a label into its input. Returns the parts that are cut off."""
    parts = []
    for shape, near in sorted(pairs, key=lambda pair: -pair[0].box.x0):
        for text in near:
            if text.role != "text" or text.depth != Depth.TEXT or not (wall := _wall(shape, text)):
                continue
            words = [part for word in text.words for part in _parted(word, wall)]
            before = tuple(word for word in words if word.box.center.x < wall.x0)
            after = tuple(word for word in words if word.box.center.x >= wall.x1)
            if before and after:
                part = copy(text)
                _keep_words(part, after)
                _keep_words(text, before)
                part.box = part.box._replace(x0=max(part.box.x0, wall.x1))
                text.box = text.box._replace(x1=min(text.box.x1, wall.x0))
                parts.append(part)
    return parts


def _parted(word: Word, wall: Box) -> list[Word]:
    """A word that was read right through a shape is two."""
    sides = [
        tuple(each for each in word.characters if (each.box.center.x < wall.center.x) == left) for left in (True, False)
    ]
    if not (all(sides) and word.box.x0 < wall.x0 and wall.x1 < word.box.x1):
        return [word]
    boxes = word.box._replace(x1=wall.x0), word.box._replace(x0=wall.x1)
    return [Word("".join(each.text for each in side), box, side) for side, box in zip(sides, boxes, strict=True)]


def _wall(shape: Thing, text: Thing) -> Box | None:
    """The part of a shape that stands in a line of text: a tick box, or the left side of the input that it ends in."""
    box = shape.box
    if shape.role in TICKED_ROLES:
        return box.grow(2) if text.box.contains(box.center) else None
    if shape.role not in ("field", "combobox", "control") or not box.contains((text.box.x1, text.box.center.y)):
        return None
    side = box._replace(x0=box.x0 - 2, x1=box.x0 + 3)
    # A selection has no margin, so that words touch its side.
    return None if any(word.box.overlaps(side) and word.text != "|" for word in text.words) else side


def _keep_words(text: Thing, words: tuple[Word, ...]) -> None:
    text.words, text.name = words, " ".join(word.text for word in words)
    text.box = Box.around(word.box for word in words)


def _after_mark(words: tuple[Word, ...], mark: Box) -> tuple[Word, ...]:
    """What is left of a label whose first word or letter lies in the mark. Nothing, if neither does."""
    first = words[0]
    if first.box.share_in(mark) >= 0.7:
        return words[1:]
    if len(first.characters) < 2 or first.characters[0].box.share_in(mark) < 0.7:
        return ()
    rest = first.characters[1:]
    # A box is read as a Chinese character. Any other letter there is the label's own, laid over the wrong ink.
    if first.characters[0].text < "\u2e80" or not rest[0].text.isascii():
        return ()
    return Word("".join(each.text for each in rest), first.box._replace(x0=rest[0].box.x0), rest), *words[1:]
