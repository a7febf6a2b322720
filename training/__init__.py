"""How each shipped model is made. None of this is in the wheel."""
