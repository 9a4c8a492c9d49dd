"""Where a value is in plain TOML data."""

from typing import Any

Address = tuple[str | int, ...]
"""The keys and indices that lead to a value, such as ("room", 3, "things", 0)."""


def value_at(data: Any, address: Address) -> Any:
    """None if there is none."""
    for step in address:
        try:
            data = data[step]
        except (KeyError, IndexError, TypeError):
            return None
    return data
