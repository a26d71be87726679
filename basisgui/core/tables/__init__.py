"""From a file to samples: detect its description, parse by that, and observe the chosen columns."""
