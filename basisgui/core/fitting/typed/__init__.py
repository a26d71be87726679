"""Fits a typed formula with parameters, and needs no starting values."""
