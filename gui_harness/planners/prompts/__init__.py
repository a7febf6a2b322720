"""The planner's prompts."""
