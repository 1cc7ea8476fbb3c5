"""What every step computes with: array types, threads, and the parts that kernels are made of."""
