"""One profile for each toolkit whose tree is not as GTK 3's."""

import re

from gui_harness.perception.accessibility.toolkits import gtk4, libreoffice, qt, swing
from gui_harness.perception.accessibility.toolkits.profile import Toolkit

_TOOLKITS = (libreoffice.PROFILE, qt.PROFILE, gtk4.PROFILE, swing.PROFILE, Toolkit(""))


def toolkit_of(about: str) -> Toolkit:
    return next(toolkit for toolkit in _TOOLKITS if re.match(toolkit.pattern, about, re.IGNORECASE))
