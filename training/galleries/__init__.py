"""Pages and windows full of random controls, which say themselves where each one is."""
