"""The error for anything that a user can put right."""

from collections.abc import Sequence


class InputError(ValueError):
    """Bad input or arguments. The message is one line: what is wrong, where, and what to do."""


def some(names: Sequence[str], most: int = 3) -> str:
    """The first few names, for a message."""
    return ", ".join(names[:most]) + ", ..." * (len(names) > most)
