"""Open-ended tasks that have no wording as steps. Their judges share no code with the product's own checks."""

from gui_harness.evaluation.tasks.goals import everyday, graphics, office

GOALS = {**office.GOALS, **graphics.GOALS, **everyday.GOALS}
