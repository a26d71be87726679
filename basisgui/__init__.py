"""Find which basis, at which order, best represents a function or a table of data."""
