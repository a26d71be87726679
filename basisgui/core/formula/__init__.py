"""Formulas: read from text into a tree, which is evaluated or printed but never executed."""
