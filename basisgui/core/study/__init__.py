"""Everything that the user has set: its file, and its evaluation."""
