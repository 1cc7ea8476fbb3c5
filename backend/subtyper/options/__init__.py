"""Spec is what was asked, and Recipe what was decided."""
