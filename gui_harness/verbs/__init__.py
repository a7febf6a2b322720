"""One module for each verb, or family of verbs."""
