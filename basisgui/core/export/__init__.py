"""Fits as formulas: one expression tree, and one small printer per language."""
