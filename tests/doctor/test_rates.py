"""The two rates in docs/symptoms.md. To stay quick, mistakes are planted in a share of the images."""

import json

import pytest

import iouviz
from benchmarks.doctor import NUMBERS, PAIRS, load, misplace, naming, single_images, tally
from iouviz.doctor import diagnose
from iouviz.doctor.classes import COCO_IDS
from iouviz.joining import join


@pytest.fixture(scope="module", params=PAIRS)
def part(request, corpus):
    return list(load(corpus, request.param)), NUMBERS[request.param]


def test_untouched_files_raise_no_alarm(part):
    datasets = [dataset for whole in part[0] for dataset in (whole, *single_images(whole))]
    assert len(datasets) > 100
    assert [finding.message for dataset in datasets for finding in diagnose(dataset)] == []


def test_planted_mistakes_are_named(part):
    sets, numbers = part
    images = [image for whole in sets for image in single_images(whole)]
    right, harmful, _ = tally(naming(images[::6], numbers))
    assert harmful > 100
    assert right >= 0.95 * harmful


def test_a_file_numbered_0_to_79_gets_its_ap_back(corpus, tmp_path):
    results = json.loads((corpus / "coco_photos" / "detr_800.json").read_text())
    renumbered = [row | {"category_id": COCO_IDS.index(row["category_id"])} for row in results]
    (tmp_path / "results.json").write_text(json.dumps(renumbered))
    dataset = join(iouviz.read(corpus / "coco_photos" / "instances.json"), iouviz.read(tmp_path / "results.json"))
    [finding] = diagnose(dataset)
    mended = finding.mend.apply(dataset)
    assert finding.kind == "classes"
    assert iouviz.evaluate(mended.truth, mended.predictions).metrics["AP"] == pytest.approx(0.550344, abs=1e-6)


@pytest.mark.parametrize("side", ["truth", "predictions"])
def test_corners_read_as_xywh_are_blamed_on_their_own_side(part, side):
    """Stretching the other side to match gives tighter overlaps, and a higher AP than the true one."""
    for dataset in part[0][:3]:
        spoilt = misplace(dataset, lambda x1, y1, x2, y2, w, h: (x1, y1, x1 + x2, y1 + y2), side)
        assert diagnose(spoilt)[0].mend.apply(spoilt).side(side).xyxy == pytest.approx(dataset.side(side).xyxy)
