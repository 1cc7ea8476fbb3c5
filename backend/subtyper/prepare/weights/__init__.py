"""How much each feature counts."""
