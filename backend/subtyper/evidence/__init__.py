"""Whether there are groups at all, and how many."""
