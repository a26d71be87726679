"""Where samples come from: a formula or a table."""
