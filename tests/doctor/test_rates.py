"""The two rates in docs/symptoms.md. To stay quick, mistakes are planted in a share of the images."""

import pytest

from benchmarks.doctor import NUMBERS, PAIRS, load, naming, single_images, tally
from iouviz.doctor import diagnose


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
