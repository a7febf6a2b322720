"""Keeps a Chromium that we start from calling home, and from work that nobody asked for."""

# Chromium heeds only the last --disable-features, so each starter adds its own to these. The address bar's two
# popups are web pages that load at each start, in two fifths of its processor time.
NEEDLESS_FEATURES = "MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,WebUIOmniboxPopup,WebUIOmniboxAimPopup"

# No flag turns these services off, so they are given addresses that lead nowhere.
DEAD_ENDS = (
    "--autofill-server-url=data:,",
    "--component-updater=url-source=data:",
    '--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}',
    # Spelling dictionaries come from here.
    "--host-resolver-rules=MAP redirector.gvt1.com ~NOTFOUND",
)
