"""What the desktop forms share: their options, and the file in which each keeps its own state."""

import json
from pathlib import Path

COUNTRIES = (
    "Argentina Australia Austria Belgium Brazil Canada Chile Denmark Egypt Finland France Germany Greece India Ireland "
    "Italy Japan Kenya Mexico Norway Peru Poland Portugal Spain Sweden"
).split()
TOPPINGS = ["Basil", "Cheese", "Ham", "Olives"]
SIZES = ["Small", "Medium", "Large"]
FOODS = {"Fruit": ["Apple", "Pear"], "Vegetables": ["Leek", "Onion"]}
LIMITS = [["Ada", "100"], ["Grace", "200"], ["Linus", "300"]]
QUESTION = "Send this order?"


def keep(**state):
    Path("state.new").write_text(json.dumps(state))
    Path("state.new").replace("state.json")
    return True
