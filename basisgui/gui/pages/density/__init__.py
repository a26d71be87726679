"""The Sample density page."""
