"""Rational functions, by least squares and by minimax."""
