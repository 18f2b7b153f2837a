"""The options that say how files are read, shared by every command that reads them."""

import argparse
import sys

from iouviz.detections import Dataset, Detections
from iouviz.formats import FORMATS
from iouviz.joining import join
from iouviz.parsing import parse_size
from iouviz.photos import Photo
from iouviz.readers import Ambiguous, load_photos, photos_beside, read
from iouviz.readers.files import Paths, as_paths, gather, suffix
from iouviz.readers.layouts import Choice

MOST_ROWS_SHOWN = 20
LARGEST_LABELME = 2**24
_SIDES = {"truth": "truth", "pred": "predictions"}


def add_reading_options(parser: argparse.ArgumentParser, *, sides: bool = True) -> None:
    group = parser.add_argument_group("reading files")
    group.add_argument("--format", metavar="F", help=f"layout of a box's numbers: {', '.join(FORMATS)}")
    group.add_argument("--size", metavar="WxH", help="image size, for 0-1 boxes whose files give none")
    group.add_argument("--images", metavar="DIR", help="folder or ZIP of the photographs")
    group.add_argument("--names", metavar="FILE", help="class names: a name a line, or YOLO's YAML")
    for side, name in _SIDES.items() if sides else ():
        group.add_argument(f"--{side}-format", metavar="F", help=f"as --format, for the {name} alone")
        group.add_argument(f"--{side}-names", metavar="FILE", help=f"as --names, for the {name} alone")


def report_reading(boxes: Detections, prefix: str = "") -> None:
    """Say on standard error how the files were read, and which rows were bad."""
    for reading in boxes.readings:
        say(f"{prefix}{reading}")
        for problem in reading.problems[:MOST_ROWS_SHOWN]:
            say(f"  {problem}")
        if len(reading.problems) > MOST_ROWS_SHOWN:
            say(f"  and {len(reading.problems) - MOST_ROWS_SHOWN:,} more bad rows")


def printable(text: str) -> str:
    """With escapes for what the terminal can't show, and for control characters that could drive it."""
    encoding = sys.stdout.encoding or "utf-8"
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def find_all_photos(truth: Paths | None, predictions: Paths | None, arguments: argparse.Namespace) -> list[Photo]:
    """The photographs in --images, or else those that lie with the truth or the predictions."""
    if arguments.images:
        return load_photos(arguments.images)
    for path in (*as_paths(truth or ()), *as_paths(predictions or ())):
        # A ZIP or a LabelMe file may hold them.
        sample = next(path.glob("*.json"), path) if path.is_dir() else path
        kind = suffix(sample.name) if sample.is_file() else ""
        holds = kind == "zip" or (kind == "json" and sample.stat().st_size < LARGEST_LABELME)
        inside = gather(path).photos if holds else load_photos(path) if path.is_dir() else []
        if photos := inside or photos_beside(path):
            return photos
    return []


def load_dataset(
    truth: Paths | None, predictions: Paths | None, arguments: argparse.Namespace, photos: list[Photo] | None = None
) -> Dataset:
    """Read and join both sides. `photos` stands in for --images, as when a command is given one photograph."""
    photos = find_all_photos(truth, predictions, arguments) if photos is None else photos
    paths = {side: path for side, path in zip(_SIDES, (truth, predictions), strict=True) if path is not None}
    size = parse_size(arguments.size) if arguments.size else None
    found: dict[str, Detections] = {}

    def read_side(side: str, format: str | None) -> Detections:
        known = found["truth"].images if side == "pred" and "truth" in found else ()
        names = getattr(arguments, f"{side}_names") or arguments.names
        try:
            return read(paths[side], format=format, size=size, images=photos or None, names=names, known=known)
        except Ambiguous as doubt:
            raise Ambiguous(doubt.source, doubt.candidates, f"--{side}-format") from None

    shared, taken = Choice.parse(arguments.format).format, False
    for side in paths:
        own = getattr(arguments, f"{side}_format")
        try:
            found[side] = read_side(side, own)
        except Ambiguous:
            if not shared:
                raise
            found[side], taken = read_side(side, arguments.format), True
    if shared and not taken:
        # --format must not garble a truth that states its layout, such as COCO's, beside plain text predictions.
        free = [side for side in paths if not getattr(arguments, f"{side}_format")]
        guessed = [
            side
            for side in free
            if any(r.inferred and FORMATS[r.format or ""].normalised == shared.normalised for r in found[side].readings)
        ]
        for side in guessed or free[-1:]:
            found[side] = read_side(side, arguments.format)

    for side, boxes in found.items():
        report_reading(boxes, f"{_SIDES[side].capitalize()}, ")
    dataset = join(found.get("truth"), found.get("pred"), photos)
    for note in dataset.notes:
        say(note)
    return dataset
