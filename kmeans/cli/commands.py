"""The commands, grouped by who needs them.

Each is the module of its name in this package, with `add_arguments(parser)` and
`run(args) -> status`, and is imported only when it is used. Its docstring is its help.
"""

from __future__ import annotations

GROUPS: dict[str, dict[str, str]] = {}
COMMANDS = [name for group in GROUPS.values() for name in group]


def overview() -> str:
    return "\n\n".join(
        "\n".join([f"{title}:", *(f"  {name:<12}{summary}" for name, summary in group.items())])
        for title, group in GROUPS.items()
    )
