"""Spectral clustering on a graph of nearest neighbours (Ng, Jordan and Weiss 2001)."""
