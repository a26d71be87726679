"""The searches: for the best model, and for the smallest within a tolerance."""
