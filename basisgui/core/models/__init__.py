"""Fitted functions: what they predict, their weights, and their formulas."""
