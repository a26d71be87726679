"""Least squares: for a basis or a nonlinear model, under constraints, and on chosen terms."""
