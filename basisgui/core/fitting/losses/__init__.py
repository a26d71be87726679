"""What a fit makes small: one file each, listed in `catalogue`."""
