import io

import numpy as np
import pytest
from PIL import Image, ImageColor

from iouviz import InputError
from iouviz.annotating import annotate, image_bytes
from iouviz.palette import COLOURS
from iouviz.photos import Photo
from iouviz.verdicts import judge
from tests.one_image import one_image

BLUE, AMBER, PINK = (ImageColor.getrgb(COLOURS[role].dark) for role in ("a", "b", "overlap"))
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


def white(size):
    return Photo("white.png", image_bytes(Image.new("RGB", size, "white")))


def colours(pixels):
    return set(map(tuple, pixels.reshape(-1, 3).tolist()))


@pytest.mark.parametrize("zoom", [1, 3])
def test_truths_are_solid_and_predictions_dashed_on_a_casing(zoom):
    boxes = np.array([[100, 100, 300, 300], [100, 100, 300, 340], [400, 100, 600, 300], [400, 400, 600, 500]]) * zoom
    predictions = [("dog", *box, score) for box, score in zip(boxes[1:], (0.9, 0.8, 0.1), strict=True)]
    verdicts = judge(one_image([("dog", *boxes[0])], predictions), score=0.5)
    pixels = np.array(annotate(verdicts, white((800 * zoom, 600 * zoom))))[::zoom, ::zoom]
    assert pixels.shape == (600, 800, 3)
    assert colours(pixels[300, 120:280]) == {BLUE}
    assert colours(pixels[340, 120:280]) == {PINK, BLACK}
    assert colours(pixels[300, 420:580]) == {AMBER, BLACK}
    assert colours(pixels[290:310, 200]) == {WHITE, BLACK, BLUE}
    assert colours(pixels[380:]) == {WHITE}


def test_the_blank_has_the_files_size_or_holds_the_boxes():
    assert annotate(judge(one_image([("dog", 0, 0, 9, 9)], [], (320, 200)))).size == (320, 200)
    width, height = annotate(judge(one_image([], [("dog", 0, 0, 900, 300)]))).size
    assert 900 < width < 1000 and 300 < height < 340
    with pytest.raises(InputError, match="150 megapixels"):
        annotate(judge(one_image([("dog", 0, 0, 1e9, 1e9)], [])))


def test_any_label_is_drawn_and_no_two_look_alike():
    labels = ["犬", "猫", "кошка", "🐕", "$x$", "$y$", "<script>", "two\nlines", "long " * 1000]
    pictures = {annotate(judge(one_image([(name, 9, 40, 200, 90)], [], (400, 100)))).tobytes() for name in labels}
    assert len(pictures) == len(labels)


def test_boxes_far_outside_leave_the_picture_alone():
    dataset = one_image([("dog", 1e12, 1e12, 2e12, 2e12)], [("dog", -1e14, -1e14, -1e13, -1e13)])
    assert colours(np.array(annotate(judge(dataset), white((60, 40))))) == {WHITE}


def test_saves_the_kind_that_the_suffix_names():
    picture = Image.new("RGB", (4, 4))
    kinds = [Image.open(io.BytesIO(image_bytes(picture, suffix))).format for suffix in (".JPG", "png", "webp", "tif")]
    assert kinds == ["JPEG", "PNG", "WEBP", "TIFF"]
    with pytest.raises(InputError, match="png"):
        image_bytes(picture, ".pdf")
