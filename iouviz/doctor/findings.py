"""What the doctor reports, and the mends it offers."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from iouviz.detections import Dataset, Side

Severity: TypeAlias = Literal["note", "warning", "alarm"]

BLAME_ORDER: tuple[Side, ...] = ("predictions", "truth")  # where a mend of either side fits, the first gets it
NOUNS: dict[Side, str] = {"truth": "truths", "predictions": "predictions"}


class Mend(NamedTuple):
    """A change to the boxes of every image.

    `code` makes the same change to one image's NumPy arrays: `boxes` (N × 4 corners, as read) on an image of `w` × `h`
    pixels, `labels` (class ids or names), or the images' `paths`. It may use `np` and `iouviz`.
    """

    side: Side | Literal["both"]
    code: str
    apply: Callable[[Dataset], Dataset]  # leaves its argument as it was


class Finding(NamedTuple):
    kind: str
    message: str
    mend: Mend | None = None
    severity: Severity = "alarm"

    def as_json(self) -> dict[str, str]:
        return {"kind": self.kind, "message": self.message}
