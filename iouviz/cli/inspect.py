"""`iouviz inspect`: why each prediction on one image did or didn't count."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from iouviz.cli.options import add_reading_options, load_dataset, printable, say
from iouviz.detections import Dataset, ImageInfo
from iouviz.doctor import Finding, diagnose
from iouviz.doctor.images import check_images
from iouviz.errors import InputError, quote
from iouviz.explanations import Explanations, explain
from iouviz.joining import find_photos, in_pixels
from iouviz.photos import Photo
from iouviz.protocols import checked_threshold
from iouviz.readers.pairing import pair_images
from iouviz.verdicts import judge

_MOST_NAMED = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("image", metavar="IMAGE", help="the photograph; or, to do without it, its name in the files")
    parser.add_argument("--truth", metavar="T", help="file, folder or ZIP of true boxes; it may cover other images too")
    parser.add_argument("--pred", metavar="P", help="the same, of predictions")
    parser.add_argument("--iou", type=float, default=0.5, help="the IoU that a hit needs (default 0.5)")
    parser.add_argument("--score", type=float, default=0.0, help="ignore predictions below this score")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="save the annotated image, such as out.png")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.truth is None and arguments.pred is None:
        raise InputError("There are no boxes to inspect. Give --truth, --pred or both.")
    checked_threshold(arguments.iou)
    path, output = Path(arguments.image), arguments.output
    if output and output.exists() and path.exists() and output.samefile(path):
        raise InputError(f"{quote(output, 300)} is the photograph itself. Save the annotated image under another name.")

    photo = Photo(path.as_posix(), path.read_bytes()) if path.is_file() else None
    if photo and not arguments.size:
        # Only this image's boxes are wanted, so the others in a set of 0–1 labels may as well take its size.
        arguments.size = "{}x{}".format(*photo.size)
    whole = load_dataset(arguments.truth, arguments.pred, arguments, [photo] if photo else None)
    dataset = whole.on_image(_pick(whole, path, photo))
    dataset = replace(dataset, truth=in_pixels(dataset.truth), predictions=in_pixels(dataset.predictions))
    if photo is None:
        say(f"There is no file {quote(path, 300)}, so the boxes of that name are inspected without a photograph.")

    verdicts = judge(dataset, arguments.iou, arguments.score)
    findings = diagnose(dataset, photo)
    if not len(dataset.predictions) or not len(dataset.truth):
        findings += check_images(whole)  # the missing side may be filed under another name
    if output:
        from iouviz.annotating import annotate, image_bytes  # OpenCV and Matplotlib are slow to import

        output.write_bytes(image_bytes(annotate(verdicts, photo), output.suffix))
        say(f"Saved {output}")
    print((_as_json if arguments.json else _as_text)(explain(verdicts), findings))


def _pick(dataset: Dataset, path: Path, photo: Photo | None) -> int:
    images = dataset.images
    if photo:
        found = [index for index, match in enumerate(find_photos(images, [photo])) if match]
    else:
        found = list(pair_images([ImageInfo(path.as_posix())], images).values())
    found = found or [index for index, image in enumerate(images) if str(image.id) == (path.stem.lstrip("0") or "0")]
    if found:
        return found[0]
    names = ", ".join(quote(image.name) for image in images[:_MOST_NAMED]) or "none"
    more = f" and {len(images) - _MOST_NAMED:,} more" if len(images) > _MOST_NAMED else ""
    start = f"The files have no image {quote(path.name)}" if photo else f"There is no file or image {quote(path, 300)}"
    raise InputError(f"{start}. The images they name: {names}{more}.")


def _as_json(rows: Explanations, findings: list[Finding]) -> str:
    sides = {name: [row._asdict() for row in side] for name, side in rows._asdict().items()}
    return json.dumps({**sides, "findings": [finding.as_json() for finding in findings]}, indent=2)


def _as_text(rows: Explanations, findings: list[Finding]) -> str:
    lines = []
    width = min(30, max((len(row.name) for side in rows for row in side), default=0))
    for title, side in rows._asdict().items():
        lines.append(f"{title.capitalize()}: {len(side):,}")
        for row in side:
            score = "" if row.score is None else f"{row.score:.4g}"
            lines.append(f"  {row.name:{width}}  {score:6}  {row.verdict:12}  {row.reason}")
    if findings:
        lines.append("Findings")
    for finding in findings:
        lines.append(f"  {finding.kind}: {finding.message}")
        if finding.mend:
            lines.append(f"    To mend ({finding.mend.side}): {finding.mend.code}")
    return "\n".join(map(printable, lines))
