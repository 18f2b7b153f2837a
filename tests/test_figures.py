import pytest
from matplotlib.colors import to_hex
from matplotlib.text import Text

import iouviz
from iouviz.palette import COLOURS
from iouviz.paths import ASSETS
from iouviz.variants import VARIANTS


def words(figure):
    return "".join(text.get_text() for text in figure.findobj(Text))


def test_the_figure_has_the_numbers_and_the_palette():
    figure = iouviz.plot([50, 50, 150, 150], [100, 100, 200, 200], "giou")
    assert "IoU 0.143" in words(figure)
    assert "0.143 − 5,000 / 22,500 = −0.079" in words(figure)
    inks = {to_hex(patch.get_edgecolor()).upper() for patch in figure.axes[0].patches}
    assert inks == {colour.light for colour in COLOURS.values()}


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_is_drawn_for_turned_boxes(variant):
    figure = iouviz.plot([0, 0, 10, 10, 0], [0, 0, 10, 10, 45], variant, format="cxcywha")
    assert f"{VARIANTS[variant].label} = " in words(figure)
    assert "IoU 0.707" in words(figure)


def test_a_photograph_gives_the_size():
    figure = iouviz.plot([0.5, 0.5, 1, 1], [0.25, 0.5, 0.5, 1], format="yolo", image=ASSETS / "coffee.png")
    assert "120,000" in words(figure)
    assert figure.axes[0].images[0].get_extent() == [0, 600, 400, 0]
