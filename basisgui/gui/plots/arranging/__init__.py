"""Places a page's pictures, for the screen and for figures alike."""
