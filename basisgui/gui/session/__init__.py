"""Opening, saving, and what is kept between runs."""
