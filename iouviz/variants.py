"""The table of IoU variants. Each names a property of `Overlap`; formulas are in `iouviz.markup`'s notation."""

from typing import NamedTuple

from iouviz.errors import choose
from iouviz.geometry import Number, Overlap


class Variant(NamedTuple):
    label: str
    symbols: str
    numbers: str
    use: str
    parts: tuple[str, ...] = ()  # what it draws: keys of `iouviz.diagram.PARTS`
    needs_pixels: bool = False  # stretching one axis changes it, so normalised boxes need the image size

    @property
    def name(self) -> str:
        return self.label.lower()

    def of(self, overlap: Overlap) -> Number:
        return getattr(overlap, self.name)


VARIANTS = {
    variant.name: variant
    for variant in (
        Variant(
            "IoU",
            "⟨[overlap intersection] / [union union]⟩",
            "⟨[overlap {intersection:px}] / [a {a.area:px}] + [b {b.area:px}] − [overlap {intersection:px}]⟩",
            "Use it to decide whether a prediction counts. It is 0 for all boxes that are apart, however far.",
        ),
        Variant(
            "GIoU",
            "IoU − ⟨[penalty empty area] / [penalty enclosing box C]⟩",
            "[overlap {iou}] − ⟨[penalty {empty:px}] / [penalty {enclosing.area:px}]⟩",
            "Use it as a loss when boxes may not overlap: it keeps falling as they move apart.",
            parts=("enclosing", "empty"),
        ),
        Variant(
            "DIoU",
            "IoU − ⟨[penalty centre distance ρ²] / [penalty diagonal c²]⟩",
            "[overlap {iou}] − ⟨[penalty {distance_squared:px}] / [penalty {diagonal_squared:px}]⟩",
            "Use it to pull centres together, even when one box is inside the other, and for NMS in crowds.",
            parts=("enclosing", "centres", "diagonal"),
            needs_pixels=True,
        ),
        Variant(
            "CIoU",
            "DIoU − [penalty weight α] × [penalty shape difference v]",
            "{diou} − [penalty {aspect_weight}] × [penalty {aspect_gap}]",
            "Use it as a loss when shape matters too: it is DIoU less a charge for the wrong aspect ratio.",
            parts=("enclosing", "centres", "diagonal", "slopes"),
            needs_pixels=True,
        ),
        Variant(
            "EIoU",
            "DIoU − ⟨[penalty Δw²] / [penalty C's width²]⟩ − ⟨[penalty Δh²] / [penalty C's height²]⟩",
            "{diou} − ⟨[penalty {width_gap:px}²] / [penalty {enclosing.width:px}²]⟩"
            " − ⟨[penalty {height_gap:px}²] / [penalty {enclosing.height:px}²]⟩",
            "Use it when a box of the right shape but the wrong size should cost something, which in CIoU it doesn't.",
            parts=("enclosing", "centres", "diagonal", "sizes"),
            needs_pixels=True,
        ),
        Variant(
            "SIoU",
            "IoU − ⟨[penalty distance cost] + [penalty shape cost] / 2⟩",
            "[overlap {iou}] − ⟨[penalty {distance_cost}] + [penalty {shape_cost}] / 2⟩",
            "Use it as a loss that also weighs the direction between the centres.",
            parts=("enclosing", "centres", "legs", "sizes"),
            needs_pixels=True,
        ),
        Variant(
            "Dice",
            "⟨2 × [overlap intersection] / [a area A] + [b area B]⟩",
            "⟨2 × [overlap {intersection:px}] / [a {a.area:px}] + [b {b.area:px}]⟩",
            "Use it to compare with segmentation and medical results. It ranks pairs as IoU does, but reads higher.",
        ),
        Variant(
            "IoA",
            "⟨[overlap intersection] / [b area B]⟩",
            "⟨[overlap {intersection:px}] / [b {b.area:px}]⟩",
            "Use it to ask how much of B lies inside A, as COCO does for crowds.",
        ),
    )
}


def find_variant(name: str) -> Variant:
    return choose(VARIANTS, name, "variant")
