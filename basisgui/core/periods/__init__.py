"""Periods in samples along one input: their spectrum, and what their spacing can resolve."""
