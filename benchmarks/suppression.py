"""`iouviz.nms` against OpenCV's, on 10,000 boxes."""

import tracemalloc
from functools import partial

import cv2
import numpy as np

import iouviz
from benchmarks.timing import duration, report, side_by_side


def clustered(count, objects, seed=0):
    """What a detector gives before NMS: many jittered boxes round each object."""
    random = np.random.default_rng(seed)
    which = random.integers(objects, size=count)
    centres, sizes = random.uniform(0, (1920, 1080), (objects, 2))[which], random.uniform(30, 250, (objects, 2))[which]
    centres = centres + sizes * random.normal(0, 0.08, (count, 2))
    sizes = sizes * random.lognormal(0, 0.12, (count, 2))
    return np.hstack([centres - sizes / 2, centres + sizes / 2]), (random.permutation(count) + 1) / count


def scattered(count, seed=0):
    random = np.random.default_rng(seed)
    corners = random.uniform(0, (1920, 1080), (count, 2))
    return np.hstack([corners, corners + random.uniform(10, 120, (count, 2))]), (random.permutation(count) + 1) / count


def main():
    scenes = {
        "round 20 objects": clustered(10_000, 20),
        "round 200 objects": clustered(10_000, 200),
        "scattered": scattered(10_000),
    }
    for name, (boxes, scores) in scenes.items():
        ours = partial(iouviz.nms, boxes, scores, 0.5)
        theirs = partial(cv2.dnn.NMSBoxes, iouviz.convert(boxes, "xyxy", "xywh"), scores.astype(np.float32), 0, 0.5)
        same = np.array_equal(ours(), theirs())
        our_time, their_time = side_by_side(ours, theirs)
        tracemalloc.start()
        ours()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        report(
            f"`nms`, 10,000 boxes {name}",
            f"{duration(our_time)} and {peak / 1e6:.0f} MB; OpenCV {duration(their_time)} "
            f"({their_time / our_time:.1f}×); {'the same' if same else 'different'} boxes kept",
            "2× as fast as `cv2.dnn.NMSBoxes`",
            same and their_time >= 2 * our_time,
        )


if __name__ == "__main__":
    main()
