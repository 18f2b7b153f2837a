from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iouviz import InputError
from iouviz.formats import FORMATS
from iouviz.parsing import parse_box, parse_size
from iouviz.scene import Scene

XYXY = FORMATS["xyxy"]


@pytest.mark.parametrize(
    "text",
    [
        "10, 20, 30, 40",
        "10,20,30,40",
        "10,20 30,40",
        "[10 20 30 40]",
        "(10, 20), (30, 40)",
        "10\t20\t30\t40\r\n",
        "10,0; 20,0; 30,0; 40,0",
        "1.0e+01 2e1 +30 40.",
        "tensor([[10., 20., 30., 40.]], device='cuda:0')",
        "tensor([10., 20., 30., 40.], device='cuda:1', dtype=torch.float16, grad_fn=<SelectBackward0>)",
        "array([10., 20., 30., 40.], dtype=float32)",
        "[np.float32(10.0), np.float32(20.0), np.int64(30), np.float64(40.0)]",
        "<tf.Tensor: shape=(4,), dtype=float32, numpy=array([10., 20., 30., 40.], dtype=float32)>",
        '"bbox": [10, 20, 30, 40],',
        "{'xmin': 10, 'xmax': 30, 'ymin': 20, 'ymax': 40}",
        "x1=10 y1=20 x2=30 y2=40",
    ],
)
def test_a_box_as_people_have_it(text):
    assert parse_box(text, XYXY) == ((10, 20, 30, 40), XYXY)


@pytest.mark.parametrize("line", ["17 0.5 0.25 0.2 0.1", "0 0.5 0.25 0.2 0.1 0.93"])
def test_a_yolo_label_line_shows_its_own_format(line):
    assert parse_box(line, XYXY) == ((0.5, 0.25, 0.2, 0.1), FORMATS["yolo"])


def test_a_small_rotated_box_is_no_yolo_line():
    assert parse_box("0,0,1,1,0", FORMATS["cxcywha"]).format.name == "cxcywha"


def test_a_true_minus_sign():
    assert parse_box("−5, 0, 5, 5", XYXY).numbers == (-5, 0, 5, 5)


@pytest.mark.parametrize(("text", "message"), [("10, 2o, 30, 40", "'2o' is not a number"), ("1 " * 1001, "at most")])
def test_bad_text_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_box(text, XYXY)


def test_sizes():
    assert parse_size("640x480") == parse_size(" 640 × 480") == (640, 480)
    with pytest.raises(InputError, match="such as 640x480"):
        parse_size("640")


@given(st.text() | st.text("0123456789 ,.;-+e[]()=:'xy"), st.sampled_from(list(FORMATS.values())))
def test_any_text_gives_a_box_or_a_message(text, format):
    with suppress(InputError):
        box = Scene(format=format).with_numbers("a", *parse_box(text, format)).a
        assert box.width >= 0 and box.height >= 0
