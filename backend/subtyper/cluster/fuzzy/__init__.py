"""Fuzzy c-means, and its Canberra-weighted form."""
