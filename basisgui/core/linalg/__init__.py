"""Linear algebra: reduces the samples to a small triangle, and solves that."""
