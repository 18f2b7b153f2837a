import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import iouviz
from benchmarks.doctor import NUMBERS, mislabellings, misplace, misplacements, relabel, simulated
from iouviz.detections import Category, Dataset, Detections, ImageInfo
from iouviz.doctor import diagnose
from iouviz.doctor.classes import COCO_IDS
from iouviz.doctor.suspects import FAMILIES, ORIENTATIONS, UNKNOWN_SIZE, fixed_suspects
from iouviz.evaluation import evaluate_dataset
from iouviz.joining import join
from iouviz.readers import read_files
from tests.one_image import one_image

MISTAKES = list(misplacements(**NUMBERS["tuning"]))
SUSPECTS = [
    *(suspect for largest in (1, 100, 900) for suspect in fixed_suspects(largest)),
    *(family.suspect(*(640, 37)[: family.unknowns]) for family in (*FAMILIES, UNKNOWN_SIZE)),
]


def run(code, **names):
    exec(code, names | {"np": np, "iouviz": iouviz}, names)
    return names


def kinds(dataset):
    return [finding.kind for finding in diagnose(dataset)]


def sharing(dataset, **shared):
    return replace(dataset, truth=replace(dataset.truth, **shared), predictions=replace(dataset.predictions, **shared))


@pytest.fixture(scope="module")
def healthy():
    """Thirty images of differing sizes, on which the predictions are the truths."""
    dataset = simulated(30, 6, 6, 80, side=400)
    images = tuple(ImageInfo(str(n), n, (400 + 37 * (n % 7), 410 + 53 * (n % 5))) for n in range(30))
    dataset = sharing(dataset, images=images, classes=tuple(Category(f"kind {n}", n) for n in COCO_IDS))
    return Dataset(dataset.truth, dataset.truth)


@pytest.mark.parametrize("side", ["predictions", "truth"])
@pytest.mark.parametrize(("kind", "name", "change"), MISTAKES, ids=[name for _, name, _ in MISTAKES])
def test_each_mistake_is_named_and_mended_on_either_side(healthy, side, kind, name, change):
    spoilt = misplace(healthy, change, side)
    before = getattr(spoilt, side).xyxy.copy()
    finding = diagnose(spoilt)[0]
    mended = finding.mend.apply(spoilt)
    assert finding.kind == kind
    assert mended.predictions.xyxy == pytest.approx(mended.truth.xyxy, abs=0.5)
    assert np.array_equal(getattr(spoilt, side).xyxy, before)
    if side == "predictions" or kind in ("format", "normalised", "letterbox"):
        assert finding.mend.side == side or name in ("centre as xywh", "y first", "sides swapped")
        assert kinds(mended) in ([], ["outside"] * 2)


@pytest.mark.parametrize("move", [*(s.move for s in SUSPECTS), *ORIENTATIONS.values()], ids=lambda move: move.code)
def test_the_line_of_python_makes_the_same_change(move):
    dataset = one_image([], [("dog", 10, 12, 130, 170), ("dog", 20, 25, 400, 300)], size=(500, 333))
    mend = move.mend("predictions")
    boxes = run(mend.code, boxes=dataset.predictions.xyxy, w=500, h=333)["boxes"]
    assert boxes == pytest.approx(mend.apply(dataset).predictions.xyxy)


@pytest.mark.parametrize("name", ["capitals", "ids one too low", "ids one too high", "80 for 91", "another list"])
def test_classes_are_mended_and_the_code_agrees(healthy, name):
    changes = dict(mislabellings(healthy.classes))
    changes["another list"] = lambda category: healthy.classes[-1 - healthy.classes.index(category)]
    if name == "another list":
        healthy = Dataset(*[replace(healthy.truth, label=healthy.truth.label % 5)] * 2)
    spoilt = relabel(healthy, changes[name])
    [finding] = diagnose(spoilt)
    assert (finding.kind, finding.mend.apply(spoilt).predictions.label.tolist()) == ("classes", [*healthy.truth.label])
    field = "name" if name in ("capitals", "another list") else "id"
    given, right = ([getattr(d.classes[n], field) for n in d.predictions.label] for d in (spoilt, healthy))
    assert list(run(finding.mend.code, labels=np.array(given))["labels"]) == right


def test_one_cat_taken_for_a_dog_is_not_an_id_off_by_one():
    dataset = one_image([("cat", 0, 0, 50, 50)], [("dog", 0, 0, 50, 50)])
    assert kinds(sharing(dataset, classes=(Category("cat", 17), Category("dog", 18)))) == []


def test_bad_boxes_are_counted_and_their_code_agrees():
    good = [("dog", 10, 10, 50, 50)] * 298
    bad = [("dog", 60, 10, 20, 50), ("dog", 5, 5, 5, 9), ("dog", 80, 10, 130, 50), ("dog", 120, 0, 140, 9)]
    dataset = one_image([], [*good, *bad, ("dog", -0.4, 0, 100.3, 100)], size=(100, 100))
    findings = diagnose(dataset)
    assert [(f.kind, f.severity) for f in findings] == [
        ("inverted", "warning"),
        ("degenerate", "warning"),
        ("outside", "alarm"),
    ]
    assert "2 of 303 (0.66%)" in findings[2].message
    for finding in findings:
        mended = finding.mend.apply(dataset)
        boxes = run(finding.mend.code, boxes=dataset.predictions.xyxy, w=100, h=100)["boxes"]
        assert np.array_equal(boxes, mended.predictions.xyxy)
        assert finding.kind not in kinds(mended)


def test_predictions_on_images_that_the_truth_lacks_are_named(healthy):
    dataset = Dataset(healthy.truth.take(healthy.truth.image != 7), healthy.predictions, frozenset({7}))
    [finding] = diagnose(dataset)
    assert (finding.kind, finding.severity) == ("images", "warning")
    assert "“7”" in finding.message
    strangers = Dataset(*(healthy.truth.take(healthy.truth.image == n) for n in (0, 1)), frozenset({1}))
    assert "The truth has “0” instead" in diagnose(strangers)[0].message


def test_without_image_sizes_it_says_what_it_can(healthy):
    unsized = tuple(image._replace(size=None) for image in healthy.images)
    for kind, name, change in MISTAKES:
        if name in ("corners as xywh", "times 1.3", "by (30, 20)", "0–1"):
            assert kinds(sharing(misplace(healthy, change), images=unsized))[0] == kind


def test_outlines_areas_and_angles_follow_their_boxes():
    outlines = np.fromiter([[[10, 20, 110, 20, 110, 70]]], dtype=object)
    columns = {"outlines": outlines, "area": np.array([2500.0]), "cxcywha": np.array([[60.0, 45, 100, 50, 0]])}
    dataset = one_image([("dog", 10, 20, 110, 70)], [], (300, 400), **columns)
    truth = ORIENTATIONS[6].mend("truth").apply(dataset).truth
    assert truth.outlines[0] == [[280, 10, 280, 110, 230, 110]]
    assert truth.cxcywha[0] == pytest.approx([255, 60, 100, 50, 90])
    assert FAMILIES[3].suspect(2).move.mend("truth").apply(dataset).truth.area.tolist() == [625]


def test_a_crowded_image():
    dataset = simulated(1, 1500, 1500, 1, side=2500)
    assert kinds(dataset) == []
    for kind, name, change in MISTAKES:
        if name in ("corners as xywh", "left to right", "times 0.5"):
            assert kinds(misplace(dataset, change))[0] == kind


@pytest.mark.parametrize(
    ("truths", "predictions"), [([], []), ([("dog", 0, 0, 9, 9)], []), ([], [("dog", 0, 0, 9, 9)])]
)
def test_a_missing_side_is_no_fault(truths, predictions):
    assert kinds(one_image(truths, predictions, (10, 10))) == []


@pytest.mark.filterwarnings("error")
def test_awkward_boxes_never_break_a_diagnosis_or_its_mend():
    random, found = np.random.default_rng(0), set()
    for _ in range(60):
        sides = [
            [(random.choice(["a", "A"]), *random.choice([-5, 0, 0.5, 1, 10, 100, 1e12], 4)) for _ in range(count)]
            for count in random.integers(1, 6, 2)
        ]
        dataset = one_image(*sides, size=(100, 50) if random.random() < 0.5 else None)
        for finding in diagnose(dataset):
            found.add(finding.kind)
            if finding.mend:
                mended = finding.mend.apply(dataset)
                assert np.isfinite(mended.truth.xyxy).all() and np.isfinite(mended.predictions.xyxy).all()
    assert found >= {"inverted", "degenerate", "outside"}


def test_predictions_for_one_split_leave_the_others_out():
    row = b"0 0.5 0.5 0.2 0.2"
    truth = read_files({f"{name}.txt": row for name in ("train/labels/a", "valid/labels/b", "valid/labels/c")})
    dataset = join(truth, read_files({"b.txt": row + b" 0.9", "c.txt": row + b" 0.8"}))
    [finding] = diagnose(dataset)
    mended = finding.mend.apply(dataset)
    assert (finding.kind, kinds(mended)) == ("images", [])
    assert [evaluate_dataset(each).ap for each in (dataset, mended)] == pytest.approx([67 / 101, 1])
    assert run(finding.mend.code, paths=[Path("train/a"), Path("valid/b")])["paths"] == [Path("valid/b")]


@pytest.mark.parametrize("size", [(640, 480), None])
def test_close_ups_are_not_taken_for_stretched_boxes(size):
    corners = np.random.default_rng(0).uniform([10, 10, 400, 350], [120, 100, 630, 470], (20, 4))
    images = tuple(ImageInfo(str(n), n, size) for n in range(20))
    truth = Detections(corners, np.arange(20), np.zeros(20, int), images, (Category("raccoon"),))
    finding = diagnose(Dataset(truth, replace(truth, xyxy=iouviz.convert(corners, "xyxy", "xywh"))))[0]
    assert (finding.kind, finding.mend.side) == ("format", "predictions")


def test_cocos_own_layout_names_its_splits_in_its_files():
    def labels(id):
        box = {"image_id": id, "category_id": 1, "bbox": [1, 2, 30, 40]}
        return json.dumps({"images": [{"id": id, "file_name": f"{id}.jpg"}], "categories": [], "annotations": [box]})

    truth = read_files(
        {f"instances_{split}.json": labels(id).encode() for id, split in enumerate(["train2017", "val2017"])}
    )
    [finding] = diagnose(join(truth, read_files({"p.json": labels(1).encode()})))
    assert finding.message.startswith("The predictions are all for val2017, but the truth also holds train2017.")
