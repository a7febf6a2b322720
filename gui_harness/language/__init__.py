"""The step language: ordinary English with a closed grammar."""
