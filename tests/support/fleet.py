"""What the fleet's tests and benchmark share."""

from pathlib import Path

from tests.support.command import COMMAND

FLEET = (*COMMAND, "fleet")
OPEN_FORM = f'open /usr/bin/python3 "{Path(__file__).with_name("order_form.py")}"'


def orders(folder):
    return (folder / "orders.txt").read_text().split() if (folder / "orders.txt").exists() else []
