"""Repeated measurements of one specimen, found and merged."""
