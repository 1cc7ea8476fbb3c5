"""What each group means: the sets of genes, or of other features, that it raises or lowers."""
