"""Numbers as people read them: rounded, but never so far that they contradict a verdict."""

from collections.abc import Iterable

import numpy as np

from iouviz.geometry import Number


def decimals_needed(value: Number, thresholds: Iterable[Number], least: int = 3) -> Number:
    """The fewest decimals that leave the value on its own side of every threshold."""
    limits = list(thresholds)
    decimals: Number = 17
    for count in (12, 8, *range(6, least - 1, -1)):
        rounded = np.floor(value * 10**count + 0.5) / 10**count
        crossings = sum((rounded >= limit) != (value >= limit) for limit in limits)
        decimals = np.where(crossings == 0, count, decimals)
    return decimals


def fixed(value: float, decimals: int = 3) -> str:
    """Fixed decimals with a true minus sign, and no negative zero."""
    return f"{value:z.{decimals}f}".replace("-", "−")


def beside(value: float, *thresholds: float, least: int = 3) -> str:
    """A value to be read beside thresholds.

    >>> beside(0.4996, 0.5), beside(0.4996, 0.75)
    ('0.4996', '0.500')
    """
    return fixed(value, int(decimals_needed(value, thresholds, least)))


def pixels(value: float) -> str:
    """A length or area: thousands grouped, and at most two decimals (two digits, below 1).

    >>> pixels(17500), pixels(70.7107), pixels(0.00123)
    ('17,500', '70.71', '0.0012')
    """
    text = f"{value:z.2g}" if abs(value) < 1 else f"{value:,.2f}".rstrip("0").rstrip(".")
    return text.replace("-", "−")


def counted(count: int, noun: str, ending: str = "s") -> str:
    """A count with its noun.

    >>> counted(1, "hit"), counted(1200, "box", "es")
    ('1 hit', '1,200 boxes')
    """
    return f"{count:,} {noun}{ending * (count != 1)}"
