from dataclasses import replace

import pytest
from pytest import approx

from iouviz.formats import FORMATS
from iouviz.geometry import Box
from iouviz.presets import PRESETS
from iouviz.readings import READINGS
from iouviz.rounding import beside
from iouviz.scene import Scene


def preset(name):
    return Scene(PRESETS[name].a, PRESETS[name].b).overlap


def test_retyping_a_box_in_every_format_does_not_move_it():
    start = scene = Scene(Box(100.1, 7, 333.3, 479), size=(641, 479))
    for format in [*FORMATS.values()] * 20:
        scene = replace(scene, format=format)
        scene = scene.with_numbers("a", scene.numbers("a"))
    assert scene.a == start.a


def test_an_upright_format_shows_a_turned_box_as_its_hull_and_keeps_the_angle():
    scene = Scene(Box.around(0, 0, 40, 10, 90))
    assert scene.numbers("a") == [-5, -20, 5, 20]
    assert replace(scene, format=FORMATS["cxcywha"]).numbers("a") == [0, 0, 40, 10, 90]


def test_rereading_keeps_the_numbers_and_moves_one_box():
    scene = Scene(Box(100, 100, 150, 150)).reread("b", [100, 100, 50, 50], FORMATS["xywh"])
    assert scene.numbers("b") == [100, 100, 50, 50]
    assert scene.a == scene.b == Box(100, 100, 150, 150)


def test_normalised_boxes_stretch_with_the_image_and_pixel_boxes_stay():
    scene = Scene(Box(0, 0, 320, 240))
    assert scene.with_size((100, 100)).a == scene.a
    assert replace(scene, format=FORMATS["yolo"]).with_size((100, 100)).a == Box(0, 0, 50, 50)


def test_counting_pixels_draws_the_last_pixel_too():
    scene = Scene(Box(2, 2, 4, 4), inclusive=True)
    assert scene.drawn("a").area == 9
    assert scene.with_drawn("a", Box(3, 3, 4, 4)).numbers("a") == [3, 3, 3, 3]


def test_presets_show_what_their_names_say():
    line, diagonal = preset("Same IoU, different GIoU: in line"), preset("Same IoU, different GIoU: diagonal")
    assert line.iou == diagonal.iou == approx(1 / 7)
    assert line.giou > 0 > diagonal.giou
    centred, corner = preset("Same GIoU, different DIoU: centred"), preset("Same GIoU, different DIoU: in a corner")
    assert centred.giou == corner.giou == centred.diou > corner.diou
    assert [preset(name).iou for name in ("Identical", "Touching", "Disjoint")] == [1, 0, 0]
    assert beside(preset("Just under 0.5").iou, 0.5) == "0.4996"


@pytest.mark.parametrize(
    ("b", "expected"),
    [
        (Box(6, 0, 106, 100), {"off_centre", "near"}),
        (Box(-7, 8, 107, 92), {"wrong_shape", "near"}),
        (Box(10, 0, 10, 100), {"no_area"}),
        (Box(50, 50, 150, 150), set()),
    ],
)
def test_readings(b, expected):
    overlap = Scene(Box(0, 0, 100, 100), b).overlap
    assert {name for name, reading in READINGS.items() if reading.applies(overlap)} == expected
