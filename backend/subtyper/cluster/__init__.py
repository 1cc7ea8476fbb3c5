"""Distances, the algorithms with their kernels, and their consensus."""
