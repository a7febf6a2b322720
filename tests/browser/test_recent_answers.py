"""What the page said a moment ago is used again, but never after something was done to it."""

from gui_harness.desktops.browser import recent
from gui_harness.desktops.browser.scanning import Scanner


def test_one_scan_serves_until_there_is_input(user, monkeypatch):
    user.show("<button onclick='this.textContent = `Pressed`'>Press</button><input aria-label=Name>")
    scans, scan = [], Scanner.scan
    monkeypatch.setattr(recent, "_FRESH_SECONDS", 1000)
    monkeypatch.setattr(Scanner, "scan", lambda self: (self.only or scans.append(self), scan(self))[1])
    button, field = user.desktop.page_elements()
    before = user.desktop.revision()
    assert field.live.refresh().value == ""
    assert (user.names(), len(scans)) == (["Press", "Name"], 1)

    user.desktop.click(button.box.center)
    assert user.desktop.revision() != before
    assert (user.names(), len(scans)) == (["Pressed", "Name"], 2)


def test_what_a_page_changes_by_itself_is_seen(user):
    user.show("<input aria-label=Clock id=clock><script>setTimeout(() => clock.type = 'submit', 300)</script>")
    assert user.find("Clock", "button")
