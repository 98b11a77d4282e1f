"""The error for anything that a user can put right."""


class InputError(ValueError):
    """Bad input or arguments. The message is one line: what is wrong, where, and what to do."""
