"""What could have made the groups by accident."""
