"""`iouviz boxes`: show how a file or folder is read."""

import argparse
import sys
from itertools import starmap

import msgspec
import numpy as np

from iouviz.cli.options import add_reading_options, printable, report_reading, say
from iouviz.parsing import parse_size
from iouviz.readers import read
from iouviz.readers.sizes import scale, size_table


class _Record(msgspec.Struct, gc=False):
    image: str
    label: str | None
    xyxy: list[float]
    score: float | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="+", metavar="PATH", help="annotation file, folder or ZIP")
    parser.add_argument("--json", action="store_true", help="print a list of image, label, xyxy and score")
    add_reading_options(parser, sides=False)


def run(arguments: argparse.Namespace) -> None:
    size = parse_size(arguments.size) if arguments.size else None
    boxes = read(arguments.path, format=arguments.format, size=size, images=arguments.images, names=arguments.names)
    report_reading(boxes)
    if boxes.normalised:
        sizes = size_table(boxes.images)
        unknown = np.isnan(sizes[boxes.image, 0]).sum()
        say(f"Left as 0–1, with no image size: {unknown:,} of {len(boxes):,}. Give --size WxH or --images DIR.")
        boxes = scale(boxes, np.nan_to_num(sizes, nan=1))

    images = [boxes.images[at].name for at in boxes.image.tolist()]
    labels = [boxes.classes[at].name or None for at in boxes.label.tolist()]
    scores = [None] * len(boxes) if boxes.score is None else boxes.score.tolist()
    rows = zip(images, labels, boxes.xyxy.tolist(), scores, strict=True)
    if arguments.json:
        lines = msgspec.json.Encoder().encode_lines(starmap(_Record, rows)).splitlines()
        sys.stdout.buffer.write(b"[" + b",\n ".join(lines) + b"]\n")
        return
    image_width, label_width = (min(60, max([5, *(len(name or "") for name in names)])) for names in (images, labels))
    heads = "".join(f"{head:>11}" for head in ("x1", "y1", "x2", "y2", "score"))
    print(f"{'image':{image_width}}  {'label':{label_width}}{heads}")
    for image, label, corners, score in rows:
        numbers = "".join(f" {number:10.6g}" for number in (*corners, score) if number is not None)
        print(printable(f"{image:{image_width}}  {label or '':{label_width}}{numbers}"))
