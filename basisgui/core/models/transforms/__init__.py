"""Changes of scale for inputs and outputs: one file each, listed in `catalogue`."""
