"""Trees by Ward's, average and complete linkage."""
