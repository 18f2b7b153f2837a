"""Whatever arrives, the result is usable boxes or an InputError."""

import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.reading import every_format
from iouviz.errors import InputError
from iouviz.formats import FORMATS
from iouviz.joining import join
from iouviz.readers import read_files, split_files
from iouviz.writers import WRITERS, write, write_results
from tests.readers.test_exports import LABELLED, SCORED

pytestmark = pytest.mark.filterwarnings("error")

SAMPLES = [
    next(data for name, data in split_files(files).files.items() if "yaml" not in name).decode()
    for files in every_format(10).values()
] + ["{'boxes': tensor([[1., 2., 3., 4.]]), 'labels': [1]}", "0 .1 .1 .5 .1 .5 .5 .1 .5\n", "a.jpg,1,2,3,4,dog\n"]
SAMPLES += [*SCORED.values(), *LABELLED.values()]
ODD = [
    "",
    "nan",
    "1e999",
    "-1",
    "0",
    "9" * 30,
    "null",
    "[]",
    "{}",
    "true",
    '"',
    '"x"',
    "\n",
    ",",
    "\0",
    '"\\ud800"',
    "0.5",
]
KEYS = "bbox boxes box labels scores image_id category_id annotations images categories shapes points data result id"
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.just([1, 2, 3, 4]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=12,
)
OPTIONS = st.fixed_dictionaries(
    {"format": st.none() | st.sampled_from(list(FORMATS)), "size": st.none() | st.just((64, 48))}
)


def check(data, options):
    try:
        boxes = read_files({"a": data}, **options)
        assert boxes.xyxy.shape == (len(boxes), 4)
        assert np.isfinite(boxes.xyxy).all()
        assert np.isfinite(boxes.scores).all()
        assert (boxes.image < len(boxes.images)).all()
        assert (boxes.label < len(boxes.classes)).all()
        dataset = join(boxes, boxes)
        for kind in WRITERS:
            write(dataset.truth, kind)
        write_results(dataset.predictions)
    except InputError:
        pass


@given(st.binary(max_size=60) | st.text('0123456789.,; \n"-eab[]', max_size=60).map(str.encode), OPTIONS)
def test_any_bytes(data, options):
    check(data, options)


@given(VALUES, OPTIONS)
def test_any_json(value, options):
    check(json.dumps(value).encode(), options)


@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 9999), st.sampled_from(ODD)), max_size=4), OPTIONS)
def test_damaged_files(sample, changes, options):
    words = re.findall(r'"[^"]*"|\[[^\[\]{}]*\]|[\w.]+|.', sample, re.DOTALL)
    for place, word in changes:
        words[place % len(words)] = word
    check("".join(words).encode(), options)
