"""Other people's files, against pycocotools and against the figures published with them."""

import json

import pytest

import iouviz
from iouviz.protocols import PROTOCOLS
from tests.evaluation.sets import pycocotools_run, twelve

COCO = "coco_val2014_100/instances_val2014_100.json", "coco_val2014_100/instances_val2014_fakebbox100_results.json"
DETR_800, DETR_320 = (("coco_photos/instances.json", f"coco_photos/detr_{side}.json") for side in (800, 320))
VOC = "voc100/gt_voc", "voc100/det_coco_format"
CATS = "toy_cats/gts_vocpascal_format", "toy_cats/dets_coco_format"
CATS_AS_COCO = "toy_cats/gts_coco_format", "toy_cats/dets_coco_format"
CATDOG = "ultralytics_catdog/labels", "ultralytics_catdog/predictions.json"
TEXT = "text_7_images/groundtruths", "text_7_images/detections"

COCO_FIGURES = {
    COCO: ".504581 .696973 .572982 .585626 .519400 .501398 .386813 .593680 .595353 .639811 .566421 .564291",
    DETR_800: ".550344 .706181 .603519 .182718 .647795 .830123 .420701 .600239 .611517 .242007 .710583 .849306",
    DETR_320: ".456690 .633589 .486558 .024797 .485825 .780146 .374786 .503512 .505330 .086589 .543667 .796528",
    VOC: ".346958 .610030 .353714 .075181 .339482 .497881 .373505 .520647 .522570 .158333 .446662 .580923",
    CATS: ".597923 .890264 .509241 -1 -1 .597923 .550000 .658333 .658333 -1 -1 .658333",
    CATS_AS_COCO: ".597923 .890264 .509241 -1 -1 .597923 .550000 .658333 .658333 -1 -1 .658333",
    CATDOG: ".540767 .762118 .573606 -1 -1 .541678 .447529 .636000 .636000 -1 -1 .636000",
    TEXT: ".004620 .023102 0 -1 .004620 -1 .013333 .013333 .013333 -1 .013333 -1",
}


def evaluate(corpus, pair, protocol="coco", iou=None):
    options = {TEXT: {"format": "xywh"}, CATDOG: {"size": (640, 640)}}.get(pair, {})
    return iouviz.evaluate(*(iouviz.read(corpus / path, **options) for path in pair), protocol, iou=iou)


@pytest.mark.parametrize("pair", [COCO, DETR_800, DETR_320])
def test_twelve_figures_equal_pycocotools(corpus, pair):
    truth, results = (corpus / path for path in pair)
    expected = pycocotools_run(json.loads(truth.read_bytes()), json.loads(results.read_bytes())).stats
    assert twelve(iouviz.evaluate(truth, str(results)).metrics) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("pair", "figures"), COCO_FIGURES.items())
def test_coco_figures(corpus, pair, figures):
    assert twelve(evaluate(corpus, pair).metrics) == pytest.approx([*map(float, figures.split())], abs=5e-7)


@pytest.mark.parametrize(
    ("pair", "iou", "settings", "figures"),
    [
        (TEXT, 0.3, {}, {"voc12": 0.245687, "voc07": 0.268398}),
        (TEXT, 0.3, {"inclusive": False}, {"voc12": 0.225397, "voc07": 0.268398}),
        (VOC, 0.5, {}, {"voc12": 0.613875, "voc07": 0.607511}),
        (CATDOG, 0.5, {"inclusive": False}, {"voc12": 0.762015}),
        *(
            (pair, iou, {"inclusive": inclusive, "ignores": None}, {"voc12": whole, "voc07": eleven})
            for inclusive in (True, False)
            for pair, iou, whole, eleven in [
                (TEXT, 0.5, 0.022222, 0.030303),
                (CATS, 0.5, 0.895833, 0.886364),
                (CATS, 0.75, 0.509722, 0.492424),
                (VOC, 0.5, 0.610913, 0.604126),
            ]
        ),
    ],
)
def test_voc_figures(corpus, pair, iou, settings, figures):
    found = {name: evaluate(corpus, pair, PROTOCOLS[name]._replace(**settings), iou).ap for name in figures}
    assert found == pytest.approx(figures, abs=5e-7)
