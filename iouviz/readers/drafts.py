"""What every reader hands back: boxes with their numbers as written, before a layout is applied."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from iouviz.detections import BadRow, Category, Detections, ImageInfo, Indices
from iouviz.errors import InputError
from iouviz.formats import FORMATS, LARGEST_COORDINATE, Floats, Format, Size
from iouviz.readers import limits
from iouviz.readers.cells import is_blank, objects, to_category, to_flag, to_number, to_value, why_no_number
from iouviz.readers.pairing import without_extension

Key = TypeVar("Key", bound=Hashable)
# More attributes than anyone slices by; it keeps memory in step with the file where each box has keys of its own.
MOST_ATTRIBUTES = 64


class Unrecognised(InputError):
    """A file that holds no annotations, as many in a data set's folder don't."""


@dataclass
class Draft:
    kind: str  # "COCO results"
    files: list[str]
    boxes: Detections  # `xyxy` holds the numbers as written; a missing score or area is NaN
    format: Format | None  # None where the file doesn't say
    locate: Callable[[int, str], BadRow]  # a row and what is wrong with it, to its place in the files
    problems: list[BadRow] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    fixed: bool = False  # shapes, which no other layout could describe
    may_be_normalised: bool = False  # the file names its layout but not its unit
    angles: Floats | None = None  # degrees clockwise about each box's centre


class Row(NamedTuple):
    file: str
    line: int | None
    number: int  # the box's place in its file
    image: int
    label: int
    numbers: Sequence[float]
    extras: dict[str, Any]


def encode(values: Iterable[Key], codes: dict[Key, int]) -> Indices:
    """Each value's number in `codes`, which grows to hold new ones."""
    return np.array([codes.setdefault(value, len(codes)) for value in values], dtype=np.intp)


def own_image(file: str) -> ImageInfo:
    """The image of a file that names none."""
    return ImageInfo(without_extension(file), source=without_extension(file))


def checked(cells: Iterable[Any]) -> list[float]:
    """Usable numbers, or a ValueError that names the first that is not."""
    numbers = []
    for cell in cells:
        numbers.append(to_number(cell))
        if not abs(numbers[-1]) <= LARGEST_COORDINATE:
            raise InputError(why_no_number(cell))
    return numbers


def hull_of(polygons: Sequence[Sequence[float]]) -> list[float]:
    if not polygons or any(len(polygon) < 6 or len(polygon) % 2 for polygon in polygons):
        raise InputError("an outline needs an x and a y for each of three or more points")
    xs, ys = ([number for polygon in polygons for number in polygon[axis::2]] for axis in (0, 1))
    return [min(xs), min(ys), max(xs), max(ys)]


def attributes_of(values: Any) -> dict[str, Any]:
    """The plain values in a mapping, with those of mappings inside it."""
    found = {}
    for name, value in values.items() if isinstance(values, Mapping) else ():
        for key, cell in value.items() if isinstance(value, Mapping) else [(name, value)]:
            if (known := to_value(cell)) is not None:
                found[str(key)] = known
    return found


class Sheet:
    """Collects the boxes of like files one at a time."""

    def __init__(self, kind: str, format: str | None = "xyxy", *, fixed: bool = False) -> None:
        self.kind, self.format, self.fixed = kind, FORMATS[format] if format else None, fixed
        self.may_be_normalised = False
        self.files: list[str] = []
        self.images: list[ImageInfo] = []
        self.classes: dict[Category, int] = {}
        self.rows: list[Row] = []
        self.problems: list[BadRow] = []
        self.remarks: list[str] = []
        self.skipped: Counter[str] = Counter()
        self._count = 0
        self._line: int | None = None

    def open(self, file: str) -> None:
        self.files.append(file)
        self._count = 0

    def add_image(self, image: ImageInfo) -> int:
        self.images.append(image)
        return len(self.images) - 1

    def add_own_image(self, name: Any, size: Size | None, attributes: Mapping[str, Any]) -> int:
        """The one image of the open file."""
        image = own_image(self.files[-1])
        stated = name.strip() if isinstance(name, str) else ""
        return self.add_image(image._replace(name=stated or image.name, size=size, attributes=attributes))

    def attempt(self, read: Callable[..., None], *arguments: Any, line: int | None = None) -> None:
        """Read one box. Whatever is wrong with it is recorded, and hides no other."""
        self._count, self._line = self._count + 1, line
        try:
            read(self, *arguments)
        except limits.OverLimit:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else "it is not laid out as a box"
            cause = str(error) if isinstance(error, InputError) else cause
            self.problems.append(_bad_row(self.files[-1], line, self._count, f"{cause}; left out"))

    def add(self, image: int, label: Any, numbers: Sequence[Any], **extras: Any) -> None:
        """Extras are `score`, `crowd`, `difficult`, `area`, `angle`, `outline` and `attributes`."""
        if len(numbers) != 4 or isinstance(numbers, str):
            raise InputError(f"a box takes 4 numbers, but this has {len(numbers)}")
        box = checked(numbers)
        extras = {name: value for name, value in extras.items() if not is_blank(value)}
        extras |= {name: checked([extras[name]])[0] for name in ("score", "area", "angle") if name in extras}
        category = label if isinstance(label, Category) else to_category(label)
        code = self.classes.setdefault(category, len(self.classes))
        self.rows.append(Row(self.files[-1], self._line, self._count, image, code, box, extras))
        limits.check_total(len(self.rows))

    def add_polygon(self, image: int, label: Any, points: Iterable[Any], **extras: Any) -> None:
        outline = [checked(points)]
        self.add(image, label, hull_of(outline), outline=outline, **extras)

    def finish(self) -> Draft:
        rows = self.rows
        present = {name for row in rows for name in row.extras}

        def column(name: str, default: Any, convert: Callable[[Any], Any] = float) -> Any:
            return np.array([convert(row.extras.get(name, default)) for row in rows]) if name in present else None

        names = Counter(name for row in rows for name in row.extras.get("attributes", ()))
        boxes = Detections(
            xyxy=np.array([row.numbers for row in rows], dtype=float).reshape(-1, 4),
            image=np.array([row.image for row in rows], dtype=np.intp),
            label=np.array([row.label for row in rows], dtype=np.intp),
            images=self._distinct_images(),
            classes=tuple(self.classes),
            score=column("score", math.nan),
            crowd=column("crowd", False, to_flag),
            difficult=column("difficult", False, to_flag),
            area=column("area", math.nan),
            outlines=objects([row.extras.get("outline") for row in rows]) if "outline" in present else None,
            attributes={
                name: objects([row.extras.get("attributes", {}).get(name) for row in rows])
                for name, _ in names.most_common(MOST_ATTRIBUTES)
            },
        )
        remarks = list(dict.fromkeys(self.remarks))
        if self.skipped:
            remarks.append("left out: " + ", ".join(f"{count} {what}" for what, count in self.skipped.most_common(8)))
        return Draft(
            self.kind,
            self.files,
            boxes,
            self.format,
            lambda index, cause: _bad_row(*rows[index][:3], cause),
            self.problems,
            remarks,
            self.fixed,
            self.may_be_normalised,
            column("angle", 0),
        )

    def _distinct_images(self) -> tuple[ImageInfo, ...]:
        """Copied files often all name the same image inside; their own names tell them apart."""
        uses = Counter(image.name for image in self.images)
        return tuple(
            image._replace(name=image.source) if image.source and uses[image.name] > 1 else image
            for image in self.images
        )


def _bad_row(file: str, line: int | None, count: int, cause: str) -> BadRow:
    return BadRow(file, line, cause if line else f"box {count}: {cause}")
