"""The loop, and what each step passes through: finding, the guard, effects, checks and the trace."""
