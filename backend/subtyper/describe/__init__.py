"""What marks a set of groups, whatever made them."""
