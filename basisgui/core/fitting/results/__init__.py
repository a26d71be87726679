"""A finished fit, and all that is read from it: scores, weights, intervals and diagnostics."""
