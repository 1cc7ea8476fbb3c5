"""What a plain table does not say of itself: its ids, its orientation, and which lines are not data."""
