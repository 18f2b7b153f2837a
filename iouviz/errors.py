"""The error that bad input raises, wherever it came from."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Says what arrived and the likely fix, in words fit to show the person who sent it."""


def quote(text: object, limit: int = 60) -> str:
    """Someone's input, shortened to fit in a message."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "…")


def choose(table: Mapping[str, T], name: str, what: str) -> T:
    """Look a name up in any letter case, or list the valid ones."""
    try:
        return table[str(name).strip().lower()]
    except KeyError:
        raise InputError(f"Unknown {what} {quote(name)}. Choose one of: {', '.join(table)}.") from None
