"""Guess the IoU: a seed's rounds, and one player's way through them.

A link must give the same rounds in every release, so nothing that `deal` does may change, not even the order of draws.
"""

from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from iouviz.classroom.dice import Dice
from iouviz.geometry import Box, Overlap

FULL_MARKS = 100
WORTHLESS_ERROR = 0.25
_LEANING = 0.03  # a mean error below this is not worth calling a habit

_FIELD = Box(60, 60, 580, 420)
# One estimate from each band, so that every game covers the scale.
_BANDS = ((0.05, 0.2), (0.2, 0.35), (0.35, 0.5), (0.5, 0.65), (0.65, 0.8), (0.8, 0.95))
_TARGETS = (0.3, 0.5, 0.75, 0.9)
_DRAGGING_ROUNDS = (2, 4, 7, 9)


class Round(NamedTuple):
    a: Box
    b: Box
    target: float | None = None  # the IoU to drag B to; without one, the player estimates the IoU as it stands


class Answer(NamedTuple):
    """What the player took the IoU of two boxes to be. In a dragging round, that is the target."""

    a: Box
    b: Box
    guess: float
    dragged: bool

    @property
    def truth(self) -> float:
        """Rounded as it is shown, so that the numbers on the page add up."""
        return round(float(Overlap(self.a, self.b).iou), 3)

    @property
    def error(self) -> float:
        return round(self.guess - self.truth, 3)

    @property
    def points(self) -> int:
        return round(FULL_MARKS * max(0.0, 1 - abs(self.error) / WORTHLESS_ERROR))


def deal(seed: int) -> list[Round]:
    dice = Dice(seed)
    rounds = [_estimating(dice, *band) for band in dice.shuffled(_BANDS)]
    for place, target in zip(_DRAGGING_ROUNDS, dice.shuffled(_TARGETS), strict=True):
        rounds.insert(place, _dragging(dice, target))
    return rounds


def _truth(dice: Dice) -> Box:
    return dice.box((120, 260), (120, 220), _FIELD)


def _estimating(dice: Dice, low: float, high: float) -> Round:
    a = _truth(dice)
    while True:
        reach = dice.between(4, 110)
        b = dice.near(a, shift=reach, stretch=reach // 2)
        if min(b.width, b.height) >= 60 and low <= Overlap(a, b).iou < high:
            return Round(a, b)


def _dragging(dice: Dice, target: float) -> Round:
    """B starts clear of A, at a size that can reach the target without resizing."""
    a = _truth(dice)
    while True:
        b = dice.near(a, shift=0, stretch=25)
        if Overlap(a, b).iou > target + 0.03:
            across = a.x2 + 40 - b.x1
            return Round(a, Box(b.x1 + across, b.y1, b.x2 + across, b.y2), target)


@dataclass
class Game:
    seed: int
    answers: list[Answer] = field(default_factory=list)
    index: int = 0  # of the round in view
    moved: Box | None = None  # where the player has dragged B in this round

    @cached_property
    def rounds(self) -> list[Round]:
        return deal(self.seed)

    @property
    def over(self) -> bool:
        return self.index == len(self.rounds)

    @property
    def round(self) -> Round:
        """The round in view, with B wherever it is now."""
        dealt = self.rounds[self.index]
        return dealt._replace(b=self.moved or dealt.b)

    @property
    def revealed(self) -> bool:
        return len(self.answers) > self.index

    @property
    def score(self) -> int:
        return sum(answer.points for answer in self.answers)

    def move(self, b: Box) -> None:
        if self.round.target and not self.revealed:
            self.moved = b

    def answer(self, estimate: float | None = None) -> None:
        """Only a round's first answer counts. A dragging round needs no estimate."""
        a, b, target = self.round
        guess = target or estimate
        if guess is not None and not self.revealed:
            self.answers.append(Answer(a, b, guess, dragged=target is not None))

    def advance(self) -> None:
        if self.revealed:
            self.index, self.moved = self.index + 1, None

    def summary(self) -> str:
        """How far off the answers were, and which way."""
        errors = [answer.error for answer in self.answers]
        lean = fmean(errors)
        if abs(lean) < _LEANING:
            habit = "You leaned neither high nor low."
        else:
            habit = f"You tended to see {'more' if lean > 0 else 'less'} overlap than there was."
        return f"On average you were {fmean(map(abs, errors)):.3f} off. {habit}"
