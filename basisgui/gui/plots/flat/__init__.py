"""Draws flat plots, with pyqtgraph's items."""
