"""Reading: COCO's validation size against hotcoco, and ten times the boxes in each format."""

import contextlib
import io
import json
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np

from benchmarks.timing import duration, report, side_by_side
from iouviz.detections import Category, Detections, ImageInfo
from iouviz.joining import join
from iouviz.readers import read, read_files
from iouviz.writers import WRITERS, write


def simulate(images, count, *, scored=True, seed=0):
    random = np.random.default_rng(seed)
    corner, size = random.uniform(0, 300, (count, 2)), random.uniform(5, 180, (count, 2))
    return Detections(
        np.hstack([corner, corner + size]).round(2),
        np.sort(random.integers(images, size=count)),
        random.integers(80, size=count),
        tuple(ImageInfo(f"{id:012}.jpg", id, (640, 480)) for id in range(1, images + 1)),
        tuple(Category(f"class {id}", id) for id in range(1, 81)),
        random.random(count).round(5) if scored else None,
    )


def records(boxes):
    xywh = np.hstack([boxes.xyxy[:, :2], boxes.xyxy[:, 2:] - boxes.xyxy[:, :2]]).round(2)
    return zip(
        (boxes.image + 1).tolist(), (boxes.label + 1).tolist(), xywh.tolist(), boxes.scores.tolist(), strict=True
    )


def results(boxes):
    keys = ("image_id", "category_id", "bbox", "score")
    return json.dumps([dict(zip(keys, record, strict=True)) for record in records(boxes)]).encode()


def every_format(count):
    """The same boxes, ten to an image, as the files of each format."""
    boxes = simulate(count // 10, count)
    found = {kind.upper(): dict([write(boxes, kind)]) for kind in WRITERS} | {
        "COCO results": {"r.json": results(boxes)}
    }
    images = {}
    for image, label, (x, y, w, h), _ in records(boxes):
        images.setdefault(f"{image}.jpg", []).append((f"c{label}", x, y, w, h))

    def per_image(extension, write_one):
        return {name.replace("jpg", extension): write_one(rows).encode() for name, rows in images.items()}

    def lines(write_row):
        return per_image("txt", lambda rows: "\n".join(write_row(*row) for row in rows))

    def one_json(write_image):
        return {"a.json": json.dumps([write_image(name, rows) for name, rows in images.items()]).encode()}

    def xywh(row):
        return dict(zip(("x", "y", "width", "height"), row[1:], strict=True))

    def region(row):
        return {"type": "rectangle", "original_width": 100, "original_height": 100, "value": xywh(row)}

    def shape(label, x, y, w, h):
        return {"label": label, "shape_type": "rectangle", "points": [[x, y], [x + w, y + h]]}

    def cvat(rows):
        return "".join(f'<box label="{c}" xtl="{x}" ytl="{y}" xbr="{x + w}" ybr="{y + h}"/>' for c, x, y, w, h in rows)

    via = {
        name: {"filename": name, "regions": [{"shape_attributes": {"name": "rect", **xywh(row)}} for row in rows]}
        for name, rows in images.items()
    }
    cvat_images = "".join(f'<image name="{name}">{cvat(rows)}</image>' for name, rows in images.items())
    return found | {
        "Text": lines(lambda *row: " ".join(map(str, row))),
        "DOTA": lines(lambda c, x, y, w, h: f"{x} {y} {x + w} {y} {x + w} {y + h} {x} {y + h} {c} 0"),
        "KITTI": lines(lambda c, x, y, w, h: f"{c} 0 0 0 {x} {y} {x + w} {y + h} 1 1 1 1 1 1 0"),
        "LabelMe": per_image("json", lambda rows: json.dumps({"shapes": [shape(*row) for row in rows]})),
        "CVAT": {"a.xml": f"<annotations>{cvat_images}</annotations>".encode()},
        "VIA": {"a.json": json.dumps(via).encode()},
        "Label Studio": one_json(
            lambda n, rows: {"data": {"image": n}, "annotations": [{"result": [*map(region, rows)]}]}
        ),
        "CreateML": one_json(lambda n, rows: {"image": n, "annotations": [{"coordinates": xywh(row)} for row in rows]}),
        "JSON list": one_json(lambda n, rows: {"image": n, "objects": [xywh(row) for row in rows]}),
    }


def peak(files):
    tracemalloc.start()
    read_files(files)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def growth(count=2_000):
    small, large = every_format(count), every_format(10 * count)
    for kind, few in small.items():
        many = large[kind]
        short, long = side_by_side(lambda few=few: read_files(few), lambda many=many: read_files(many), rounds=3)
        time, memory = long / short, peak(many) / peak(few)
        measured = f"{time:.1f}× the time ({duration(long)} for {10 * count:,}), {memory:.1f}× the memory"
        report(f"Reading ten times the boxes: {kind}", measured, "at most 12×", max(time, memory) <= 12)


def process_peak(code):
    """The most memory, in MB, that a fresh interpreter uses to run this (Linux)."""
    code += "\nprint([line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')][0])"
    return int(subprocess.check_output([sys.executable, "-c", code]).split()[-1]) / 1024


def validation_size(folder):
    import hotcoco

    truth, predictions = str(folder / "truth.json"), str(folder / "results.json")
    Path(truth).write_bytes(write(simulate(5_000, 36_000, scored=False), "coco").data)
    Path(predictions).write_bytes(results(simulate(5_000, 500_000, seed=1)))

    def theirs():
        with contextlib.redirect_stdout(io.StringIO()):
            return hotcoco.COCO(truth).load_res(predictions)

    ours, rival = side_by_side(lambda: join(read(truth), read(predictions)), theirs, rounds=5)
    report("Read and join 36,000 truths and 500,000 results", f"{duration(ours)}; hotcoco loads in {duration(rival)}")
    ours = process_peak(f"from iouviz import joining, read; joining.join(read({truth!r}), read({predictions!r}))")
    rival = process_peak(f"import hotcoco; hotcoco.COCO({truth!r}).load_res({predictions!r})")
    report("Peak memory for that", f"{ours:.0f} MB; hotcoco {rival:.0f} MB")


def main():
    with tempfile.TemporaryDirectory() as folder:
        validation_size(Path(folder))
    growth()


if __name__ == "__main__":
    main()
