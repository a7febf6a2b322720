"""Desktops that are reached over a link which carries single key and pointer events: VNC, RDP and Wayland's portal."""
