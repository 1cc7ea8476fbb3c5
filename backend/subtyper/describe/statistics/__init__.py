"""Statistical tests on arrays."""
