"""The cards: one model's settings and scores each."""
