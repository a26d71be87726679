"""The side panel's settings, a form for each kind of experiment."""
