"""Planners: what decides the loop's next step."""
