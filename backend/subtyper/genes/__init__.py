"""Human genes under their several names, and sets of genes. Nothing here uses the network."""
