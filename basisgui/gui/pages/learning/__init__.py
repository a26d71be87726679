"""The Value functions page."""
