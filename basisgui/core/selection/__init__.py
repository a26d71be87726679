"""Scores, sweeps over orders, and the rules that choose between models."""
