"""New samples against the groups of a finished analysis."""
