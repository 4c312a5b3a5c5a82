"""The one kind of exception that a user's mistake raises."""


class Refused(ValueError):
    """Input that cannot be used. The message names the cause and is shown as it is."""
