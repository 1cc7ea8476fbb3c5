"""Which rows and columns of numbers are not data. sequence.py runs the checks in order."""
