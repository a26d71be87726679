"""Least squares in two steps: reduce the samples to a small triangle, then solve that."""
