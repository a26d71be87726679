"""Draws plots in three dimensions."""
