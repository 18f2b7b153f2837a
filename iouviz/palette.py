"""One colour for each concept, shared by the canvas, formulas, tables and figures.

Every colour passes 4.5:1 against the page and its panels, and the four stay apart under colour blindness.
"""

from typing import Literal, NamedTuple, TypeAlias

Role: TypeAlias = Literal["a", "b", "overlap", "penalty", "union"]


class Colour(NamedTuple):
    light: str
    dark: str  # also on photographs, over a black casing


COLOURS: dict[Role, Colour] = {
    "a": Colour("#0068C9", "#60B4FF"),  # box A, a truth, a missed object
    "b": Colour("#A85A00", "#FFB000"),  # box B, a prediction, a false positive
    "overlap": Colour("#6B1650", "#EE6A9E"),  # the intersection, a hit
    "penalty": Colour("#6B6B6B", "#E6E6E6"),  # the enclosing box, the centre line, whatever is ignored
    "union": Colour("#31333F", "#FAFAFA"),  # the text colour: the union is an outline, not a fifth hue
}

# The value map, from −1 through 0 to 1. Pale enough that the boxes stay legible on it.
RAMP = ("#3F7CB4", "#A3C4DF", "#FAF7F2", "#EBA3C1", "#C2437F")
