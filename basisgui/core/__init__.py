"""Everything that computes; nothing here imports Qt."""
