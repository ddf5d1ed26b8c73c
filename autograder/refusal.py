"""The exception that commands show as a plain message."""


class Refusal(Exception):
    """A reason why a command cannot go on, with what to do about it."""
