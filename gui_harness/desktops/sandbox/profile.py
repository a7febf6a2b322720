"""A sandbox's variables and home folder, set up so that programs are accessible, quiet and ask nothing at first."""

import json
import os
import re
from collections.abc import Collection
from pathlib import Path

from gui_harness.core.desktop import Program
from gui_harness.desktops.environment import inheritable_environment
from gui_harness.desktops.quiet_chromium import DEAD_ENDS, NEEDLESS_FEATURES
from gui_harness.desktops.sandbox.settings import Settings

# Whatever would lead a program back to the user's own login, or to the user's look and language.
_OF_THE_LOGIN = re.compile(
    r"(XDG_(?!DATA_DIRS)|DBUS_|AT_SPI|WAYLAND_|GTK|GDK_|QT_|GNOME_|KDE_|LC_|SSH_|GPG_|DESKTOP_|SAL_|ELECTRON_|MOZ_).*"
    r"|DISPLAY|LANGUAGE|SESSION_MANAGER|XMODIFIERS|NO_AT_BRIDGE|WINDOWID|TMUX|ICEAUTHORITY"
)
_CHROMIUM = re.compile(r"chromium(-browser)?|google-chrome(-\w+)?|chrome|microsoft-edge(-\w+)?|brave(-browser)?")
_CHROMIUM_FLAGS = (
    "--force-renderer-accessibility --no-first-run --no-default-browser-check --disable-background-networking "
    "--disable-component-update --disable-sync --disable-quic --disable-gpu --disable-dev-shm-usage --no-pings "
    "--disable-smooth-scrolling --disable-breakpad --disable-search-engine-choice-screen --password-store=basic "
    "--hide-crash-restore-bubble --wm-window-animations-disabled --start-maximized --test-type "
    # Otherwise a dialog ignores clicks in its first half second.
    "--disable-input-event-activation-protection "
    f"--disable-features=Translate,AutofillServerCommunication,{NEEDLESS_FEATURES}"
).split()
_CHROMIUM_PREFERENCES = {
    "credentials_enable_service": False,
    "autofill": {"profile_enabled": False, "credit_card_enabled": False},
    "search": {"suggest_enabled": False},
    "signin": {"allowed": False, "allowed_on_next_startup": False},
    "safebrowsing": {"enabled": False},
    "net": {"network_prediction_options": 2},
    "session": {"restore_on_startup": 4, "startup_urls": ["about:blank"]},
}
_JAVA_BRIDGE = Path("/usr/share/java/java-atk-wrapper.jar")
_JAVA_BRIDGE_CLASS = "org.GNOME.Accessibility.AtkWrapper"
_GTK = """[Settings]
gtk-cursor-blink=false
gtk-enable-animations=false
gtk-overlay-scrolling=false
gtk-error-bell=false
"""
_GSETTINGS = """[org/gnome/desktop/interface]
toolkit-accessibility=true
cursor-blink=false
enable-animations=false

[org/gtk/settings/file-chooser]
startup-mode='cwd'

[org/xfce/mousepad/preferences/file]
session-restore='never'
"""
_OFFICE = (
    ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
    ("Office.Common/Misc", "FirstRun", "false"),
    # The sandbox's end would leave the lock file beside the document. The system's own lock still holds.
    ("Office.Common/Misc", "UseDocumentOOoLockFile", "false"),
    ("Office.UI.Infobar/Enabled", "Donate", "false"),
    ("Office.UI.Infobar/Enabled", "GetInvolved", "false"),
    ("Office.Recovery/RecoveryInfo", "Enabled", "false"),
    ("Setup/Product", "ooSetupLastVersion", "99.9"),
    ("Setup/Office", "ooSetupInstCompleted", "true"),
    # What is typed stays as it was typed, with no wavy line under it.
    ("Office.Calc/Input", "AutoInput", "false"),
    ("Office.Linguistic/SpellChecking", "IsSpellAuto", "false"),
    *(
        ("Office.Common/AutoCorrect", correction, "false")
        for correction in (
            "UseReplacementTable TwoCapitalsAtStart CapitalAtStartSentence ChangeDash ChangeUnderlineWeight "
            "ReplaceDoubleQuote ReplaceSingleQuote CorrectAccidentalCapsLock SetInetAttribute"
        ).split()
    ),
)
_OFFICE_FOLDER = re.compile(r'(Paths/Variables"><prop oor:name="Work" oor:op="fuse"><value>)[^<]*')


def _office_settings(work_dir: Path) -> str:
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop>'
        "</item>\n"
        for path, name, value in (*_OFFICE, ("Office.Paths/Variables", "Work", work_dir.as_uri()))
    )
    return f'<?xml version="1.0"?>\n<oor:items xmlns:oor="http://openoffice.org/2001/registry">\n{items}</oor:items>\n'


def write_home(home: Path, work_dir: Path) -> None:
    """Programs are told to save in the work folder. A profile's own settings stay, but for that."""
    downloads = {"download": {"default_directory": str(work_dir)}, "savefile": {"default_directory": str(work_dir)}}
    files = {
        "user-dirs.dirs": "".join(f'XDG_{kind}_DIR="{work_dir}"\n' for kind in ("DESKTOP", "DOCUMENTS", "DOWNLOAD")),
        "gtk-3.0/settings.ini": _GTK,
        "gtk-4.0/settings.ini": _GTK,
        "glib-2.0/settings/keyfile": _GSETTINGS,
        "libreoffice/4/user/registrymodifications.xcu": _office_settings(work_dir),
        "chromium/Default/Preferences": json.dumps(_CHROMIUM_PREFERENCES | downloads),
    }
    for name, text in files.items():
        file = home / ".config" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.exists() and name != "user-dirs.dirs":
            text = file.read_text(encoding="utf-8", errors="surrogateescape")
            if name.startswith("chromium"):
                text = json.dumps(json.loads(text) | downloads)
            text = _OFFICE_FOLDER.sub(lambda found: found[1] + work_dir.as_uri(), text)
        file.write_text(text, encoding="utf-8", errors="surrogateescape")


def variables_for(folder: Path, home: Path, settings: Settings, hidden: Collection[str]) -> dict[str, str]:
    inherited = {
        name: value for name, value in inheritable_environment(hidden).items() if not _OF_THE_LOGIN.fullmatch(name)
    }
    if _JAVA_BRIDGE.exists():
        bridge = f"-Xbootclasspath/a:{_JAVA_BRIDGE} -Djavax.accessibility.assistive_technologies={_JAVA_BRIDGE_CLASS}"
        inherited["JAVA_TOOL_OPTIONS"] = f"{bridge} {inherited.get('JAVA_TOOL_OPTIONS', '')}".strip()
    return inherited | {
        "HOME": str(home),
        "TMPDIR": f"{folder}/tmp",
        "XAUTHORITY": f"{folder}/Xauthority",
        "XDG_RUNTIME_DIR": f"{folder}/run",
        "XDG_SESSION_TYPE": "x11",
        "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/run/bus",
        "LANG": "C.UTF-8",
        "GSETTINGS_BACKEND": "keyfile",
        "GIO_USE_VFS": "local",
        "GTK_THEME": "Adwaita:dark" if settings.dark else "Adwaita",
        "GTK_OVERLAY_SCROLLING": "0",
        "GDK_SCALE": str(settings.scale),
        "QT_SCALE_FACTOR": str(settings.scale),
        "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
        "ACCESSIBILITY_ENABLED": "1",
        "GNOME_ACCESSIBILITY": "1",
        "GTK2_MODULES": "gail:atk-bridge",
        "SAL_USE_VCLPLUGIN": "gtk3",
    }


def adapt(program: Program, home: Path, settings: Settings) -> Program:
    """Add the flags that a program needs in a sandbox."""
    name = Path(program.command[0]).name
    if name in ("libreoffice", "soffice", "localc", "lowriter", "loimpress"):
        return program._replace(command=(*program.command, "--nologo"))
    if not _CHROMIUM.fullmatch(name):
        return program
    flags = [*_CHROMIUM_FLAGS, *DEAD_ENDS, f"--user-data-dir={home}/.config/chromium"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    if settings.dark:
        flags.append("--force-dark-mode")
    if settings.cdp_port:
        flags.append(f"--remote-debugging-port={settings.cdp_port}")
    return program._replace(command=(*program.command, *flags))
