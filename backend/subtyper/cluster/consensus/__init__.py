"""Many draws of the samples, clustered and counted (Monti et al. 2003)."""
