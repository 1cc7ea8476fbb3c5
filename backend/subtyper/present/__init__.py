"""Figures, tables, the report and the files."""
