"""`iouviz compare`: every variant of two boxes."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from iouviz.errors import InputError
from iouviz.formats import FORMATS, find_format
from iouviz.measure import image_scale
from iouviz.parsing import parse_box, parse_size
from iouviz.readings import READINGS
from iouviz.rounding import beside
from iouviz.scene import SIDES, USUAL_THRESHOLDS, Scene
from iouviz.variants import VARIANTS, find_variant

_DISTANCES = {
    "distance": "Centre distance",
    "aspect_error": "Aspect-ratio error",
    "normalised_distance": "Normalised distance",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", help="the truth, such as 50,50,150,150")
    parser.add_argument("b", help="the prediction")
    parser.add_argument("--format", default="xyxy", help=f"{', '.join(FORMATS)} (default: xyxy)")
    parser.add_argument("--size", metavar="WxH", help="the image's size, for normalised formats")
    parser.add_argument("--inclusive", action="store_true", help="count widths as x2 - x1 + 1, as the VOC kit does")
    parser.add_argument("--variant", default="iou", help=f"the one that the figure draws: {', '.join(VARIANTS)}")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="save a figure: .png, .svg or .pdf")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> None:
    scene = _scene(arguments)
    unsized = scene.format.normalised and not arguments.size
    overlap = scene.overlap
    values: dict[str, float | None] = {
        name: None if unsized and variant.needs_pixels else float(variant.of(overlap))
        for name, variant in VARIANTS.items()
    }
    values |= {name: None if unsized else float(getattr(overlap, name)) for name in _DISTANCES}
    if unsized:
        print("Distances, and the variants that use them, need the image's size: pass --size WxH.", file=sys.stderr)
    if arguments.output:
        from iouviz.figures import scene_figure, to_bytes

        arguments.output.write_bytes(to_bytes(scene_figure(scene), arguments.output.suffix[1:]))

    if arguments.json:
        print(json.dumps(values))
        return
    labels = {name: variant.label for name, variant in VARIANTS.items()} | _DISTANCES
    for name, value in values.items():
        if value is not None:
            print(f"{labels[name]:20}{beside(value, *USUAL_THRESHOLDS, least=6).replace('−', '-'):>12}")
    for reading in READINGS.values():
        if not unsized and reading.applies(overlap):
            print(reading.text)


def _scene(arguments: argparse.Namespace) -> Scene:
    format = find_format(arguments.format)
    boxes = [parse_box(text, format) for text in (arguments.a, arguments.b)]
    if boxes[0].format.normalised and boxes[1].format.normalised:
        format = boxes[0].format
    size = parse_size(arguments.size) if arguments.size else None
    if size is None and any(box.format.normalised != format.normalised for box in boxes):
        raise InputError("One box is normalised and the other in pixels, so the image's size is needed: --size WxH.")
    scale = image_scale(VARIANTS["diou" if arguments.output else "iou"], format, size, arguments.inclusive)
    scene = replace(Scene(), format=format, size=scale, inclusive=arguments.inclusive)
    for side, box in zip(SIDES, boxes, strict=True):
        scene = scene.with_numbers(side, box.numbers, box.format)
    return replace(scene, variant=find_variant(arguments.variant))
