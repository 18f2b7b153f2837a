"""The notation for formulas, labels and lessons: text with live numbers and coloured words.

    {iou}  {a.area:px}  {loss:1}   a named value: three decimals, as a length or area, or with so many decimals
    [overlap the intersection]     words in a concept's colour: a, b, overlap, penalty or union
    ⟨top / bottom⟩                 a fraction
    **strong**  `code`

It is for the project's own text. Nothing that a user wrote goes through it.
"""

import html
import re
from collections.abc import Callable
from typing import cast

from iouviz import rounding
from iouviz.palette import COLOURS, Role

_VALUE = re.compile(r"\{([\w.]+)(?::(px|\d))?\}")
_COLOURED = re.compile(rf"\[({'|'.join(COLOURS)}) ([^\]]*)\]")
_FRACTION = re.compile(r"⟨(.*?) / (.*?)⟩")
_HTML = (
    (_FRACTION, r'<span class="fraction"><span>\1</span><span class="unseen"> over </span><span>\2</span></span>'),
    (_COLOURED, r'<span class="ink-\1">\2</span>'),
    (_VALUE, r'<span data-value="\1" data-style="\2"></span>'),
    (re.compile(r"\*\*(.+?)\*\*"), r"<strong>\1</strong>"),
    (re.compile(r"`(.+?)`"), r"<code>\1</code>"),
)


def to_html(text: str) -> str:
    """HTML with an empty slot for each value, which the canvas fills on every frame."""
    text = html.escape(text, quote=False)
    for pattern, replacement in _HTML:
        text = pattern.sub(replacement, text)
    return text


def to_spans(text: str, value: Callable[[str], float]) -> list[tuple[str, Role | None]]:
    """One line of (words, colour's role) with the values filled in.

    >>> to_spans("⟨[overlap {i:px}] / 4 + 2⟩", {"i": 3}.get)
    [('3', 'overlap'), (' / (4 + 2)', None)]
    """

    def number(match: re.Match[str]) -> str:
        found = float(value(match[1]))
        return rounding.pixels(found) if match[2] == "px" else rounding.fixed(found, int(match[2] or 3))

    def inline(match: re.Match[str]) -> str:
        return " / ".join(f"({part})" if re.search(" [+−×] ", part) else part for part in match.groups())

    # Splitting gives plain words, then a role and its words, then plain words again.
    plain, *rest = _COLOURED.split(_VALUE.sub(number, _FRACTION.sub(inline, text)))
    spans: list[tuple[str, Role | None]] = [(plain, None)]
    for role, coloured, plain in zip(rest[0::3], rest[1::3], rest[2::3], strict=True):
        spans += [(coloured, cast(Role, role)), (plain, None)]
    return [span for span in spans if span[0]]
