"""pairwise, rotated IoU and the compare command, beside what people would otherwise use."""

import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import powerboxes

import iouviz
from benchmarks.timing import duration, report, side_by_side


def broadcast_iou(a, b):
    sides = np.clip(np.minimum(a[:, None, 2:], b[:, 2:]) - np.maximum(a[:, None, :2], b[:, :2]), 0, None)
    shared = sides[..., 0] * sides[..., 1]
    areas_a, areas_b = ((rows[:, 2] - rows[:, 0]) * (rows[:, 3] - rows[:, 1]) for rows in (a, b))
    return shared / (areas_a[:, None] + areas_b - shared)


def opencv_loop(a, b):
    values = []
    for (ax, ay, aw, ah, aa), (bx, by, bw, bh, ba) in zip(a.tolist(), b.tolist(), strict=True):
        _, points = cv2.rotatedRectangleIntersection(((ax, ay), (aw, ah), aa), ((bx, by), (bw, bh), ba))
        shared = 0 if points is None else cv2.contourArea(cv2.convexHull(points))
        values.append(shared / (aw * ah + bw * bh - shared))
    return values


def pairwise(count, random):
    a, b = iouviz.convert(random.uniform(1, [1000, 1000, 200, 200], (2, count, 4)), "xywh", "xyxy")
    ours, plain, rust = side_by_side(
        *(partial(f, a, b) for f in (iouviz.pairwise, broadcast_iou, powerboxes.iou_distance))
    )
    tracemalloc.start()
    extra = -iouviz.pairwise(a, b).nbytes + tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    report(
        f"`pairwise`, {count:,} × {count:,}",
        f"{duration(ours)}, {plain / ours:.1f}× NumPy broadcasting, {rust / ours:.1f}× powerboxes; "
        f"{extra / 1e6:.1f} MB extra",
        "1.5× NumPy; 64 MB",
        plain / ours >= 1.5 and extra <= 64e6,
    )


def rotated(random):
    a = random.uniform([0, 0, 5, 5, -180], [2000, 2000, 200, 200, 180], (100_000, 5))
    b = abs(a + random.normal(0, 5, a.shape) * [1, 1, 1, 1, 0]) * np.sign(a) + [0, 0, 0, 0, 7]
    ours, loop = side_by_side(lambda: iouviz.iou(a, b, format="cxcywha"), lambda: opencv_loop(a, b), rounds=5)
    error = abs(iouviz.iou(a, a[:, [0, 1, 3, 2, 4]] + [0, 0, 0, 0, 90], format="cxcywha") - 1).max()
    report(
        "Rotated IoU, 100,000 pairs",
        f"{duration(ours)}, {loop / ours:.1f}× a loop over OpenCV; off by {error:.0e} on coincident boxes",
        "10×; 1e-9",
        loop / ours >= 10 and error <= 1e-9,
    )


def command():
    compare = [Path(sys.executable).with_name("iouviz"), "compare", "50,50,150,150", "100,100,200,200"]
    runs = (partial(subprocess.check_output, words) for words in (compare, [sys.executable, "-c", "import numpy"]))
    ours, bare = side_by_side(*runs, rounds=15)
    report(
        "`iouviz compare`", f"{duration(ours)}, {ours / bare:.2f}× the time of `import numpy`", "2×", ours <= 2 * bare
    )


def main():
    random = np.random.default_rng(7)
    for count in (1000, 4000):
        pairwise(count, random)
    rotated(random)
    command()


if __name__ == "__main__":
    main()
