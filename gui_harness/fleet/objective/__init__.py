"""One objective on many desktops: a model splits it into tasks, and puts their results together."""
