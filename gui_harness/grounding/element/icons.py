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
        "ⓘ,info,information",
        "log out,logout,sign out,signout,right from bracket,box arrow right",
        "log in,login,sign in,signin,right to bracket",
        "zoom in,magnifying glass plus,magnify plus,search plus",
        "zoom out,magnifying glass minus,magnify minus,search minus",
        "↶,undo,rotate left,arrow counterclockwise",
        "↷,redo,rotate right",
        "🛒,cart,basket,trolley",
        "🔒,lock,padlock",
        "▶,play,play arrow,run",
        "‹,←,arrow left,left arrow,chevron left,arrow back,back,previous,prev",
        "›,→,arrow right,right arrow,chevron right,arrow forward,forward,next",
        "▼,▾,↓,arrow down,down arrow,chevron down,caret down,arrow drop down,expand more",
        "▲,▴,↑,arrow up,up arrow,chevron up,caret up,arrow drop up,expand less",
    )
]
# A desktop program may give an icon's name in the theme as its own.
_THEME_NAME = re.compile(r"([a-z]+(?:-[a-z]+)+)-symbolic")
# These lead only from the picture to the deed: whoever says "create" does not mean a pencil.
_STANDS_FOR = {"pencil": {"create", "compose", "write", "rename"}, "plus": {"create", "new"}, "minus": {"remove"}}
_VERBS = frozenset("close dismiss remove clear delete edit add".split()).union(*_STANDS_FOR.values())
_PICTURE_WORDS = frozenset().union(*_PICTURES) | {"off", "slash", "all", "down", "up", "left", "right", "open"}
_PICTURED_ROLES = frozenset({"button", "icon", "link", "image", "control", "menu", "text"})


def is_hint(alias: str) -> bool:
    """A source gives a name that it only guessed, from a class or a file, as an alias in brackets."""
    return alias.startswith("(") and alias.endswith(")")


@lru_cache(maxsize=1024)
def _synonyms(label: str) -> frozenset[str]:
    word = label.casefold().removeprefix("the ")
    # "The arrow" may point any way.
    words = {word, *(f"{word} {way}" for way in ("left", "right", "up", "down") if word in ("arrow", "chevron"))}
    return frozenset({word}).union(*(picture for picture in _PICTURES if words & picture))


def depicts(element: Element, label: str) -> bool:
    """Whether a label is a word for the picture on an element, or for the kind of text that a field takes."""
    words = _synonyms(label)
    # A class goes from the general to the particular, as in `search-bar-clear`.
    # "Add user" is drawn as `user-plus`.
    first, _, second = label.casefold().partition(" ")
    turned = [f"{other} {one}" for one in _synonyms(first) for other in _synonyms(second) if second]
    if any(hint.endswith(f" {word}") for hint in _hints(element) for word in (*words, *turned)):
        return True
    if "password" in element.states:
        return "password" in words
    if element.role not in _PICTURED_ROLES or element.box.width > 1.6 * element.box.height + 16:
        return False
    # A control that shows words is called by those words. One that is this narrow has no room for them.
    is_sign = not re.search(r"\w", element.name)
    width, height = element.box.width, element.box.height
    narrow = element.role != "text" and width < max(min(6 * len(element.name) + 16, 2 * height), 1.5 * height)
    is_worded = any(re.search(r"\w\w", word.text) for word in element.words)
    shown = [name.casefold() for name in (element.name, *element.aliases)]
    # It may be named by what it does, and then to what: "Remove item".
    if label.casefold() not in _VERBS - {"close"}:
        shown += [name.partition(" ")[0] for name in shown if name.partition(" ")[0] in _VERBS]
    return (is_sign or (narrow and not is_worded)) and not (words | _STANDS_FOR.get(label, set())).isdisjoint(shown)


def depicts_variant(element: Element, label: str) -> bool:
    """Whether the picture is a sort of what the label says, as `cart-shopping` is. `bell-slash` is another picture."""
    stems = (hint.rpartition(" ") for hint in _hints(element))
    plain = [stem for stem, _, last in stems if last not in _PICTURE_WORDS]
    return element.role != "field" and any(stem.endswith(f" {word}") for stem in plain for word in _synonyms(label))


def _hints(element: Element) -> list[str]:
    themed = filter(None, map(_THEME_NAME.fullmatch, (element.name, *element.aliases)))
    names = [found[1].replace("-", " ") for found in themed if element.role in ("button", "icon", "image")]
    return [f" {name}" for name in (*names, *(alias[1:-1] for alias in element.aliases if is_hint(alias)))]
