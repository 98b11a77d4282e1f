"""Whether there are clusters, how many, and how far to trust each."""
