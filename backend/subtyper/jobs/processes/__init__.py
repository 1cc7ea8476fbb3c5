"""Child processes, in which all computing is done."""
