"""The families of basis functions: one small file each, listed in `catalogue`."""
