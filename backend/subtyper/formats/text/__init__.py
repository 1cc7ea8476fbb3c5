"""Delimited text: its encoding, separator, header and cells."""
