from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iouviz import InputError
from iouviz.formats import FORMATS
from iouviz.geometry import Box
from iouviz.links import from_query, to_python, to_query
from iouviz.scene import Scene
from iouviz.variants import VARIANTS
from tests.strategies import boxes

# Links that people may have kept. Add to this list; never change what is in it.
KEPT_LINKS = {
    "a=50,50,150,150&b=100,100,200,200&format=xyxy&variant=giou": Scene(
        Box(50, 50, 150, 150), Box(100, 100, 200, 200), variant=VARIANTS["giou"]
    ),
    "a=0.5,0.5,0.5,0.5&b=0.5,0.5,1,1&format=yolo&variant=iou&size=600x400"
    "&inclusive=1&threshold=0.3&map=1&photo=coffee": (
        Scene(
            Box(150, 100, 450, 300),
            Box(0, 0, 600, 400),
            FORMATS["yolo"],
            VARIANTS["iou"],
            (600, 400),
            True,
            0.3,
            True,
            "coffee",
        )
    ),
    "a=0,0,10,10,0&b=0,0,10,10,45&format=cxcywha&variant=diou": Scene(
        Box(-5, -5, 5, 5), Box(-5, -5, 5, 5, 45), FORMATS["cxcywha"], VARIANTS["diou"]
    ),
}


@pytest.mark.parametrize(("link", "scene"), KEPT_LINKS.items())
def test_kept_links_keep_opening(link, scene):
    assert from_query(dict(parse_qsl(link))) == scene
    assert to_query(scene) == dict(parse_qsl(link))


@given(boxes, boxes, st.sampled_from(list(FORMATS.values())))
def test_a_link_gives_back_the_same_boxes(a, b, format):
    scene = Scene(Box(*a), Box(*b), format, size=(641, 479))
    assert from_query(to_query(scene)) == scene


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("a=1,2,3", "3 numbers"),
        ("b=9,9,1,1", "inverted"),
        ("format=xyz", "Unknown format"),
        ("variant=miou", "Unknown variant"),
        ("size=0x0", "positive"),
        ("threshold=50", "from 0 to 1"),
        ("photo=../app.py", "Unknown sample"),
        ("map=maybe", "Choose one of"),
    ],
)
def test_a_bad_link_names_its_cause(link, message):
    with pytest.raises(InputError, match=message):
        from_query(dict(parse_qsl(link)))


@given(
    st.dictionaries(
        st.sampled_from(["a", "b", "format", "size", "threshold", "inclusive", "photo", "utm_source"]),
        st.text() | st.sampled_from(list(FORMATS)) | st.lists(st.floats(), max_size=5).map(lambda n: str(n)[1:-1]),
    )
)
def test_any_link_gives_a_scene_or_a_message(query):
    with suppress(InputError):
        assert 0 <= from_query(query).overlap.iou <= 1


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_the_snippet_prints_the_numbers_in_its_comments(format, capsys):
    snippet = to_python(replace(Scene(), format=format, variant=VARIANTS["siou"], inclusive=True))
    exec(snippet, {})
    promised = [float(line.split("#")[1]) for line in snippet.splitlines() if "#" in line]
    assert list(map(float, capsys.readouterr().out.split())) == pytest.approx(promised, abs=1e-6)
    assert len(promised) == 4
