"""Methods, which fit a model to samples, and the fits that they give."""
