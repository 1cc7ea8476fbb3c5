"""Time to an event, across the groups."""
