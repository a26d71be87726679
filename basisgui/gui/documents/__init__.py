"""Figures and reports, drawn into files."""
