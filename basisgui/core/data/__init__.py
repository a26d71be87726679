"""Samples, and the formulas and arrays that they come from."""
