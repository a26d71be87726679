"""Controls and builders that know nothing of any one page."""
