"""Small data sets written out in full, seeded awkward ones, and pycocotools' figures for them."""

import contextlib
import copy
import io
import json

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from iouviz.detections import Category, Dataset, Detections, ImageInfo

TWELVE = ["AP", "AP50", "AP75", "APs", "APm", "APl", "AR1", "AR10", "AR100", "ARs", "ARm", "ARl"]


def side(boxes, label=None, image=None, *, names=("dog", "cat"), images=1, **columns):
    """Corners, all dogs on one image unless told otherwise."""
    zeros = [0] * len(boxes)
    return Detections(
        np.array(boxes, float).reshape(-1, 4),
        np.array(zeros if image is None else image, np.intp),
        np.array(zeros if label is None else label, np.intp),
        tuple(ImageInfo(f"{number}.jpg", number, (640, 480)) for number in range(images)),
        tuple(map(Category, names)),
        **{name: np.array(value) if isinstance(value, list) else value for name, value in columns.items()},
    )


def squares(*places):
    """10-pixel squares in a row, far apart."""
    return [[20 * place, 0, 20 * place + 10, 10] for place in places]


def random_coco(seed):
    """COCO truth and results on a coarse grid, so that IoUs tie and land on thresholds, and areas on boundaries."""
    rng = np.random.default_rng(seed)
    image_ids = rng.permutation(40)[:8].tolist()
    offset = [0, 0.1, 0.37][seed % 3]  # with decimals, (x + w) − x is not always w

    def box():
        corner = (rng.integers(0, 6, 2) * 8 + offset).round(2)
        return [*corner.tolist(), *rng.choice([0, 16, 24, 32, 32, 32, 40, 48, 64, 96, 96, 120, 160], 2).tolist()]

    annotations = []
    for number in range(rng.integers(20, 120)):
        bbox = box()
        area = [bbox[2] * bbox[3], 32**2, 96**2, 0.6 * bbox[2] * bbox[3]][rng.integers(4)]
        where = {"image_id": image_ids[rng.integers(6)], "category_id": int(rng.choice([1, 3, 9]))}
        annotations.append({"id": number + 1, **where, "bbox": bbox, "area": area, "iscrowd": int(rng.random() < 0.1)})
    results = []
    for _ in range(rng.choice([30, 300])):
        where = {"image_id": image_ids[rng.integers(1, 7)], "category_id": int(rng.choice([1, 3, 7]))}
        results.append({**where, "bbox": box(), "score": rng.integers(1, 12) / 12})
    for truth in rng.choice(annotations, 60):
        bbox = [*truth["bbox"][:2], round(truth["bbox"][2] * rng.integers(9, 21) / 20, 2), truth["bbox"][3]]
        where = {key: truth[key] for key in ("image_id", "category_id")}
        results.append({**where, "bbox": bbox, "score": rng.integers(1, 12) / 12})
    if seed % 4 == 0:  # past the limit
        results += [{**results[-1], "bbox": box(), "score": rng.integers(1, 12) / 12} for _ in range(130)]
    images = [{"id": id_, "file_name": f"{id_}.jpg", "width": 640, "height": 480} for id_ in image_ids]
    categories = [{"id": id_, "name": f"class {id_}"} for id_ in (1, 3, 7, 9)]
    return {"images": images, "categories": categories, "annotations": annotations}, results


def dataset_of(truth, results):
    images = tuple(ImageInfo(image["file_name"], image["id"], (640, 480)) for image in truth["images"])
    classes = tuple(Category(category["name"], category["id"]) for category in truth["categories"])

    def detections(rows, **columns):
        xywh = np.array([row["bbox"] for row in rows], float)
        image = np.array([[image.id for image in images].index(row["image_id"]) for row in rows])
        label = np.array([[category.id for category in classes].index(row["category_id"]) for row in rows])
        values = {name: np.array([row[key] for row in rows], kind) for name, (key, kind) in columns.items()}
        return Detections(np.hstack([xywh[:, :2], xywh[:, :2] + xywh[:, 2:]]), image, label, images, classes, **values)

    truths = detections(truth["annotations"], crowd=("iscrowd", bool), area=("area", float))
    return Dataset(truths, detections(results, score=("score", float)))


def pycocotools_run(truth, results, **settings):
    with contextlib.redirect_stdout(io.StringIO()):
        labels = COCO()
        labels.dataset = copy.deepcopy(truth)
        labels.createIndex()
        run = COCOeval(labels, labels.loadRes(copy.deepcopy(results)), "bbox")
        vars(run.params).update(settings)
        run.evaluate()
        run.accumulate()
        if not settings:
            run.summarize()
    return run


def twelve(metrics):
    """In pycocotools' order, with its −1 for a figure that has no truth."""
    assert list(metrics) == TWELVE
    return [-1 if value is None else value for value in metrics.values()]


def write_coco(folder, annotations, results, name="dog"):
    """Files for one image and one class, with annotation ids from 0."""
    truth = {
        "images": [{"id": 1, "file_name": "a.jpg", "width": 640, "height": 480}],
        "categories": [{"id": 1, "name": name}],
        "annotations": [{"id": number, **row} for number, row in enumerate(annotations)],
    }
    paths = folder / "truth.json", folder / "results.json"
    for path, content in zip(paths, (truth, results), strict=True):
        path.write_text(json.dumps(content))
    return paths
