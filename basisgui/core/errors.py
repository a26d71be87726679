"""The one exception that bad input raises."""


class InputError(ValueError):
    """Something the user gave cannot be used; the message is a short sentence naming the cause."""
