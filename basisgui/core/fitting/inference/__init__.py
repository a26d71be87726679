"""How well the samples determine a model."""
