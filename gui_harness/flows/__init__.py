"""Flows: runs saved in the step language, to be repeated with no model."""
