"""Several tables on the same samples, clustered as one."""
