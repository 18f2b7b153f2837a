"""The report's charts, as inline SVG that the page's style sheet colours."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from iouviz.formats import Floats
from iouviz.palette import Role

_WIDTH, _HEIGHT = 440, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 424, 28, 256


class Axis(NamedTuple):
    title: str
    ticks: Sequence[float]  # the first and last are its ends


def round_ticks(highest: int) -> range:
    """Five round counts from 0 that reach the highest.

    >>> list(round_ticks(105))
    [0, 30, 60, 90, 120]
    """
    quarter = max(highest / 4, 1)
    unit = 10 ** int(np.log10(quarter))
    step = int(np.ceil(quarter / unit)) * unit
    return range(0, 5 * step, step)


class Chart:
    def __init__(self, title: str, x: Axis, y: Axis) -> None:
        self._title, self._x, self._y = title, x, y
        self._marks: list[str] = []
        self._keys = 0

    def line(self, xs: Floats, ys: Floats, role: Role, name: str = "") -> "Chart":
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(self._across(xs), self._down(ys), strict=True))
        self._marks.append(f'<polyline class="{role}" points="{points}"/>')
        if name:
            x = _LEFT + 110 * self._keys
            self._marks.append(
                f'<polyline class="{role}" points="{x},10 {x + 26},10"/>{_text(x + 32, 14, name, "start")}'
            )
            self._keys += 1
        return self

    def bars(self, edges: Floats, heights: Floats, role: Role) -> "Chart":
        xs = self._across(edges)
        steps = "".join(f"V{y:.1f}H{x:.1f}" for x, y in zip(xs[1:], self._down(heights), strict=True))
        self._marks.append(f'<path class="{role}" d="M{xs[0]:.1f},{_BOTTOM}{steps}V{_BOTTOM}Z"/>')
        return self

    def rule(self, at: float, name: str) -> "Chart":
        """A labelled upright line."""
        [x] = self._across(np.array([at]))
        self._marks.append(f'<polyline class="penalty" points="{x:.1f},{_TOP} {x:.1f},{_BOTTOM}"/>')
        beside, anchor = (x - 6, "end") if x > _WIDTH / 3 else (x + 6, "start")
        self._marks.append(_text(beside, _BOTTOM - 22, name, anchor))
        return self

    def __str__(self) -> str:
        across, down = self._across(np.array(self._x.ticks)), self._down(np.array(self._y.ticks))
        frame = [f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{y:.1f}" y2="{y:.1f}"/>' for y in down]
        frame += [_text(_LEFT - 6, y + 4, f"{tick:,g}", "end") for tick, y in zip(self._y.ticks, down, strict=True)]
        frame += [_text(x, _BOTTOM + 18, f"{tick:g}") for tick, x in zip(self._x.ticks, across, strict=True)]
        frame.append(_text((_LEFT + _RIGHT) / 2, _HEIGHT - 6, self._x.title))
        frame.append(f'<g transform="rotate(-90)">{_text(-(_TOP + _BOTTOM) / 2, 11, self._y.title)}</g>')
        title, marks = escape(self._title), "".join(frame + self._marks)
        picture = f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{title}">{marks}</svg>'
        return f"<figure><figcaption>{title}</figcaption>{picture}</figure>"

    def _across(self, values: Floats) -> Floats:
        return np.interp(values, (self._x.ticks[0], self._x.ticks[-1]), (_LEFT, _RIGHT))

    def _down(self, values: Floats) -> Floats:
        return np.interp(values, (self._y.ticks[0], self._y.ticks[-1]), (_BOTTOM, _TOP))


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'
