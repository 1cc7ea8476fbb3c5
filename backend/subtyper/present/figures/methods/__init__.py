"""Figures that come with a method, and the comparison with other methods."""
