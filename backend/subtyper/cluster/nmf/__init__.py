"""Non-negative matrix factorisation (Brunet et al. 2004)."""
