"""Chance that a seed fixes for good, since teachers keep seeds in their slides."""

import random
import re
from collections.abc import Iterable
from typing import TypeVar

from iouviz.errors import InputError, quote
from iouviz.geometry import Box

T = TypeVar("T")

LARGEST_SEED = 999_999_999


def parse_seed(text: str) -> int:
    if not re.fullmatch(r"\d{1,9}", text.strip()):
        raise InputError(f"The seed is {quote(text)}; it must be a whole number of up to nine digits, such as 7.")
    return int(text)


class Dice:
    """Everything comes from `random()`, the one method whose stream Python promises never to change."""

    def __init__(self, seed: int | str) -> None:
        self._random = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        """A whole number, both ends included."""
        return low + int(self._random() * (high - low + 1))

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())

    def box(self, widths: tuple[int, int], heights: tuple[int, int], within: Box) -> Box:
        width, height = self.between(*widths), self.between(*heights)
        x, y = self.between(within.x1, within.x2 - width), self.between(within.y1, within.y2 - height)
        return Box(x, y, x + width, y + height)

    def near(self, box: Box, *, shift: int, stretch: int) -> Box:
        """The box moved by up to `shift` each way, and then each of its sides by up to `stretch`."""
        dx, dy = self.between(-shift, shift), self.between(-shift, shift)
        moved = (box.x1 + dx, box.y1 + dy, box.x2 + dx, box.y2 + dy)
        return Box(*(side + self.between(-stretch, stretch) for side in moved))
