"""The settings, and the typed parts that one Harness owns."""
