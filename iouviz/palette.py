"""One colour for each concept, shared by the canvas, formulas, tables and figures.

Every colour passes 4.5:1 against the page and its panels, and the four stay apart under colour blindness.
"""

from typing import Literal, NamedTuple, TypeAlias

Role: TypeAlias = Literal["a", "b", "overlap", "penalty", "union"]


class Colour(NamedTuple):
    light: str
    dark: str  # also on photographs, over a black casing

    @property
    def css(self) -> str:
        return f"light-dark({self.light}, {self.dark})"


COLOURS: dict[Role, Colour] = {
    "a": Colour("#0068C9", "#60B4FF"),  # box A, a truth, a missed object
    "b": Colour("#A85A00", "#FFB000"),  # box B, a prediction, a false positive
    "overlap": Colour("#6B1650", "#EE6A9E"),  # the intersection, a hit
    "penalty": Colour("#6B6B6B", "#E6E6E6"),  # the enclosing box, the centre line, whatever is ignored
    "union": Colour("#31333F", "#FAFAFA"),  # the text colour: the union is an outline, not a fifth hue
}

# The value map, from −1 through 0 to 1. Pale enough that the boxes stay legible on it.
RAMP = ("#3F7CB4", "#A3C4DF", "#FAF7F2", "#EBA3C1", "#C2437F")

_GREEN = Colour("#00755A", "#3DD6A8")
_VIOLET = Colour("#6A45C2", "#B9A2FF")
_RED = Colour("#B3300B", "#FF8A66")
_OLIVE = Colour("#6B6B00", "#E3E04A")
_TEAL = Colour("#00707F", "#6FE3F2")

# Where colour means a class. Tags name it too, so colours may repeat.
CLASS_COLOURS = (COLOURS["a"], COLOURS["b"], _GREEN, COLOURS["overlap"], _VIOLET, _RED, _OLIVE, _TEAL)

# Where colour means an IoU: each band by its lowest value.
IOU_COLOURS = {0.0: _VIOLET, 0.25: COLOURS["a"], 0.5: _GREEN, 0.75: _OLIVE}

# Where colour means a loss, in the descent race.
LOSS_COLOURS = {
    "iou": COLOURS["overlap"],
    "giou": _GREEN,
    "diou": COLOURS["union"],
    "ciou": _RED,
    "eiou": _VIOLET,
    "siou": _OLIVE,
}
