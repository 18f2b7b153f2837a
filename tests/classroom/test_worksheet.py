import re
from itertools import combinations

from matplotlib.backends.backend_agg import FigureCanvasAgg

from iouviz.classroom.exercises import TOPICS, exercises
from iouviz.classroom.worksheet import pages, worksheet

A4, LETTER = (595.3, 841.9), (612, 792)  # points


def test_the_same_choices_give_the_same_file_and_it_fits_a4_and_letter():
    pdf = worksheet(3, ["iou"], 1)
    assert pdf == worksheet(3, ["iou"], 1) != worksheet(4, ["iou"], 1)
    sizes = re.findall(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+) \]", pdf)
    assert len(sizes) == 2
    assert all(float(side) <= min(limits) for size in sizes for side, *limits in zip(size, A4, LETTER, strict=True))


def test_answers_are_on_pages_of_their_own():
    sheet = exercises(1, ["iou"], 5)
    written = [{text.get_text() for text in page.axes[0].texts} for page in pages(1, sheet)]
    assert ["Box overlap: answer key" in page for page in written] == [False, False, True, True]
    solutions = {line for _, exercise in sheet for line in (*exercise.working, exercise.answer)}
    assert solutions <= written[2] | written[3]
    assert not solutions & (written[0] | written[1])


def test_text_keeps_clear_of_other_text_and_of_the_edge_of_the_paper():
    for page in pages(1, exercises(1, TOPICS, 3)):
        page.set_dpi(200)
        renderer = FigureCanvasAgg(page).get_renderer()
        lines = [text for text in page.axes[0].texts if not text.get_text().isdigit()]
        extents = {text: text.get_window_extent(renderer) for text in lines}
        printable = page.bbox.padded(-0.35 * page.dpi)
        for text, extent in extents.items():
            assert printable.count_contains(extent.corners()) == 4, text
        assert not [(one, other) for one, other in combinations(lines, 2) if extents[one].overlaps(extents[other])]
