"""From numbers as written to corners: which layout they are in, and how to say so."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from iouviz.detections import Detections, Flags, Reading
from iouviz.errors import InputError
from iouviz.formats import FORMATS, LARGEST_COORDINATE, Floats, Format, find_format
from iouviz.readers.drafts import Draft
from iouviz.readers.sizes import size_table
from iouviz.rounding import counted

_SPELLED = {
    FORMATS["xyxy"].layout: "corners xyxy",
    FORMATS["yxyx"].layout: "corners yxyx",
    FORMATS["xywh"].layout: "top-left xywh",
    FORMATS["cxcywh"].layout: "centre cxcywh",
    FORMATS["cxcywha"].layout: "turned cxcywha",
}
# Among this many boxes written as x, y, width, height, some would be inverted if read as corners.
_ENOUGH_BOXES = 50


class Choice(NamedTuple):
    """What `format=` asks for: a layout, and for text perhaps the score's place, as in score+yolo or yolo+score."""

    format: Format | None = None
    score_first: bool | None = None

    @classmethod
    def parse(cls, name: str | None) -> "Choice":
        if name is None:
            return cls()
        text = str(name).strip().lower()
        score_first = True if text.startswith("score+") else False if text.endswith("+score") else None
        return cls(find_format(re.sub(r"^score\+|\+score$", "", text)), score_first)

    def __str__(self) -> str:
        name = self.format.name if self.format else ""
        return {None: name, True: f"score+{name}", False: f"{name}+score"}[self.score_first]


class Undecided(Exception):
    """The numbers fit each of these choices."""

    def __init__(self, files: list[str], choices: list[Choice]) -> None:
        self.files, self.choices = files, choices


class Candidate(NamedTuple):
    format: str  # what to pass as `format`
    description: str
    detections: Detections


class Ambiguous(InputError):
    """The files can be read in more than one way. `candidates` holds each reading."""

    def __init__(self, source: str, candidates: list[Candidate], option: str = "--format") -> None:
        self.source, self.candidates = source, candidates
        ways = " or ".join(f"{option} {one.format} ({one.description})" for one in candidates)
        super().__init__(f"{source} can be read in more than one way. Pass {ways}.")


def name_files(files: list[str]) -> str:
    return files[0] if len(files) == 1 else f"{files[0]} and {len(files) - 1:,} more"


def spell_out(choice: Choice) -> str:
    fields = list(choice.format.fields) if choice.format else []
    return ", ".join({None: fields, True: ["score", *fields], False: [*fields, "score"]}[choice.score_first])


def share(flags: Flags | np.bool_) -> float:
    return float(flags.mean()) if flags.size else 0.0


def looks_normalised(numbers: Floats) -> bool:
    """Nearly all boxes lie about 0–1, and they are not merely whole pixels."""
    small = np.asarray((abs(numbers) <= 1.5).all(axis=1))
    return share(small) > 0.5 and bool((numbers[small] % 1).any() or small.all())


def misfit(numbers: Floats, format: Format, sizes: Floats | None = None) -> float:
    """The share of boxes that this layout inverts, or puts well outside their image."""
    box = format.layout.read(*numbers.T)
    width, height = (1.0, 1.0) if sizes is None else sizes.T
    outside = (box.x1 < -0.02 * width) | (box.y1 < -0.02 * height) | (box.x2 > 1.02 * width) | (box.y2 > 1.02 * height)
    return share(outside | (box.width < 0) | (box.height < 0))


def infer(draft: Draft) -> Format:
    """The layout of numbers that come with none, from all of them together."""
    numbers = draft.boxes.xyxy
    corners, top_left, centre = FORMATS["xyxy"], FORMATS["xywh"], FORMATS["cxcywh"]
    if not len(numbers):
        return corners
    if looks_normalised(numbers):
        yolo, fractions = FORMATS["yolo"], FORMATS["xyxyn"]
        # A YOLO box or two may well cross the image's edge.
        credible = len(numbers) >= 5 or not draft.kind.startswith("YOLO")
        return fractions if credible and misfit(numbers, yolo) > 0.3 and misfit(numbers, fractions) <= 0.02 else yolo

    sizes = size_table(draft.boxes.images)[draft.boxes.image]
    sized = ~np.isnan(sizes[:, 0])
    wrong = {format: misfit(numbers[sized], format, sizes[sized]) for format in (corners, top_left, centre)}
    by_size = centre if wrong[top_left] > 0.1 and wrong[centre] <= 0.02 else top_left
    inverted = share((numbers[:, 2:] < numbers[:, :2]).any(axis=1))
    if wrong[by_size] > wrong[corners] + 0.2 and inverted <= 0.1:
        return corners
    if inverted > 0.1:
        return by_size
    if len(numbers) >= _ENOUGH_BOXES and inverted <= 0.02:
        return corners
    raise Undecided(draft.files, [Choice(corners), Choice(by_size)])


def settle(draft: Draft, wanted: Format | None) -> Detections:
    """Apply the layout, leave out rows that hold no usable numbers, and record how it was all read."""
    boxes, problems, remarks = draft.boxes, list(draft.problems), list(draft.remarks)
    format = (None if draft.fixed else wanted) or draft.format or infer(draft)
    if not wanted and draft.may_be_normalised and looks_normalised(boxes.xyxy):
        alike = [one for one in FORMATS.values() if one.normalised and one.layout is format.layout]
        format = alike[0] if alike else format._replace(normalised=True)

    box = format.layout.read(*boxes.xyxy.T)
    inverted = "its width or height is negative" if "width" in format.fields else "its corners are inverted"
    problems += [
        draft.locate(row, f"{inverted}; kept") for row in np.flatnonzero((box.width < 0) | (box.height < 0)).tolist()
    ]
    if boxes.area is not None:
        boxes = replace(boxes, area=np.where(np.isnan(boxes.area), box.area, boxes.area))
    if boxes.score is not None and (unscored := np.isnan(boxes.score).sum()):
        boxes = replace(boxes, score=np.nan_to_num(boxes.score, nan=1))
        remarks.append(f"with no score, and so taken as 1: {unscored:,}")
    if draft.angles is not None and (draft.angles.any() or format.rotated) and not format.normalised:
        box = box._replace(angle=draft.angles)
        turned = np.column_stack(FORMATS["cxcywha"].write(box))
        boxes = replace(boxes, cxcywha=np.where((draft.angles != 0)[:, None] | format.rotated, turned, np.nan))
        box = box.hull
    boxes = replace(boxes, xyxy=np.column_stack(box[:4]), normalised=format.normalised)

    unit = "0–1" if format.normalised else "pixels"
    layout = [] if draft.fixed or not len(boxes) else [f"{_SPELLED[format.layout]}, {unit}"]
    count = counted(len(boxes), "box", "es")
    reading = Reading(
        name_files(draft.files),
        "; ".join([draft.kind, *layout, count, *remarks]),
        format.name,
        inferred=draft.format is None,
        problems=tuple(sorted(problems, key=lambda problem: (problem.file, problem.line or 0))),
    )
    return replace(boxes, readings=(reading,))


def usable(numbers: Floats) -> Flags:
    """The rows in which every number is finite and within reason."""
    return np.asarray((abs(numbers) <= LARGEST_COORDINATE).all(axis=1))
