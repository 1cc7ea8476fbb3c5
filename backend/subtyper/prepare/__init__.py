"""From values as read to values that can be clustered."""
