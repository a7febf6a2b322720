"""What an icon shows, and the words that people have for it."""

from __future__ import annotations

import re
from functools import lru_cache

from gui_harness.core.element import Element

# A picture has several names: what it depicts, and what it does. A word may stand for two pictures.
_PICTURES = [
    frozenset(words.split(","))
    for words in (
        "×,✕,✖,✗,╳,⨯,x,cross,times,xmark,close,dismiss,remove,clear",
        "🗑,trash,trash can,trashcan,bin,garbage,delete,remove",
        "✎,✏,pencil,pen,edit",
        "☰,≡,menu,bars,hamburger,burger,toggler,main menu,open menu,primary menu,toggle navigation",
        "⋮,⋯,…,...,more,more vert,more horiz,more options,more actions,ellipsis,dots,three dots,kebab,overflow",
        "🔍,search,find,magnify,magnifier,magnifying glass",
        "⚙,gear,cog,cogwheel,settings,preferences",
        "+,plus,add",
        "-,minus",
        "✓,✔,check,tick,check mark,checkmark,done",
        "★,☆,star,favourite,favorite",
        "♥,♡,heart,like,favourite,favorite",
        "↻,⟳,refresh,reload,sync,arrow clockwise",
        "🔔,bell,notifications",
        "👁,eye,view,visibility",
        "floppy,floppy disk,save",
        "house,home",
        "printer,print",
        "funnel,filter",
        "envelope,mail,email",
        "paperclip,attach,attachment",
        "person,user,account,profile",
        "copy,clone,duplicate",
        "?,question,help",
        "‹,←,arrow left,left arrow,chevron left,arrow back,back,previous,prev",
        "›,→,arrow right,right arrow,chevron right,arrow forward,forward,next",
    )
]
_PICTURED_ROLES = frozenset({"button", "icon", "link", "image", "control", "menu", "text"})


def is_hint(alias: str) -> bool:
    """A source gives a name that it only guessed, from a class or a file, as an alias in brackets."""
    return alias.startswith("(") and alias.endswith(")")


@lru_cache(maxsize=1024)
def _synonyms(label: str) -> frozenset[str]:
    word = label.casefold().removeprefix("the ")
    return frozenset({word}).union(*(picture for picture in _PICTURES if word in picture))


def depicts(element: Element, label: str) -> bool:
    """Whether a label is a word for the picture on an element, or for the kind of text that a field takes."""
    words = _synonyms(label)
    # A class goes from the general to the particular, as in `search-bar-clear`.
    hints = [f" {alias[1:-1]}" for alias in element.aliases if is_hint(alias)]
    if any(hint.endswith(f" {word}") for hint in hints for word in words):
        return True
    if "password" in element.states:
        return "password" in words
    if element.role not in _PICTURED_ROLES or element.box.width > 1.6 * element.box.height + 16:
        return False
    # A control that shows words is called by those words. One that is this narrow has no room for them.
    is_sign = not re.search(r"\w", element.name)
    narrow = element.role != "text" and element.box.width < min(6 * len(element.name) + 16, 2 * element.box.height)
    shown = [name.casefold() for name in (element.name, *element.aliases)]
    return (is_sign or (narrow and not element.words)) and not words.isdisjoint(shown)
