"""Reads a fit at typed points, forwards or backwards, and words the answer."""
