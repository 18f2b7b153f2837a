import re
import signal
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from iouviz.diagram import PARTS, pair_marks
from iouviz.geometry import Box
from iouviz.marks import Drawing
from iouviz.rotated import overlap_of
from iouviz.tracing import OPERATIONS
from iouviz.ui.canvas import bundle
from iouviz.ui.canvas.live import trace
from iouviz.variants import VARIANTS
from tests.browser.harness import PHONE, choose, download, drag, number, point_in, settle

PAIR = "/?a=50,50,150,150&b=100,100,200,200"


def iou(page):
    return page.get_by_test_id("metric-iou")


def field(page, label):
    return page.get_by_role("spinbutton", name=label, exact=True)


def enter(locator, text):
    locator.fill(str(text))
    locator.press("Enter")


def link(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def expect_link(page, **parameters):
    for name, text in parameters.items():
        expect(page).to_have_url(re.compile(f"[?&]{name}={re.escape(text).replace(',', '(,|%2C)')}(&|$)"))


def scale(page):
    """Screen pixels to an image pixel, while A is 100 wide."""
    return page.get_by_test_id("box-a").bounding_box()["width"] / 100


def menu(page, name):
    page.get_by_role("button", name=name).click()


def test_a_cold_link_fits_the_first_screen(visit):
    page = visit(PAIR + "&format=xyxy&variant=giou")
    expect(iou(page)).to_have_text("0.143")
    expect(page.get_by_test_id("metric-giou")).to_have_text("−0.079")
    expect(page.get_by_test_id("metric-diou")).to_have_text("0.032")
    expect(page.get_by_test_id("formula")).to_contain_text("5,000 over 22,500")
    for part in (page.get_by_test_id("formula"), page.get_by_test_id("box-b"), field(page, "B y2")):
        expect(part).to_be_in_viewport(ratio=1)


def test_values_follow_a_drag_while_the_server_is_stalled(visit, server):
    page = visit(PAIR)
    step = 50 * scale(page)
    server.send_signal(signal.SIGSTOP)
    try:
        drag(page, point_in(page.get_by_test_id("box-b")), -step, 0, release=False)
        expect(iou(page)).to_have_text("0.333")
        page.mouse.up()
    finally:
        server.send_signal(signal.SIGCONT)
    expect(field(page, "B x1")).to_have_value("50")
    expect_link(page, b="50,100,150,200")


def test_resizing_by_a_corner_and_an_edge(visit):
    page = visit(PAIR)
    b, step = page.get_by_test_id("box-b"), 10 * scale(page)
    drag(page, point_in(b, 1, 1), -step, -2 * step)
    drag(page, point_in(b, 1, 0.6), -step, 0)
    expect_link(page, a="50,50,150,150", b="100,100,180,180")


def test_ten_quick_drags_never_snap_back(visit):
    page = visit(PAIR)
    b, step = page.get_by_test_id("box-b"), 3 * scale(page)
    start = b.bounding_box()["x"]
    for count in range(1, 11):
        drag(page, point_in(b), step, 0, steps=1)
        page.wait_for_timeout(8 * count)
        assert b.bounding_box()["x"] == pytest.approx(start + count * step, abs=0.5)
    expect(field(page, "B x1")).to_have_value("130")
    settle(page)
    assert b.bounding_box()["x"] == pytest.approx(start + 10 * step, abs=0.5)


def test_a_box_inside_or_under_another_can_be_grabbed(visit):
    page = visit("/?a=50,50,150,150&b=0,0,200,200")
    drag(page, point_in(page.get_by_test_id("box-a")), 10 * scale(page), 0)
    expect_link(page, a="60,50,160,150", b="0,0,200,200")
    page = visit("/?a=50,50,150,150&b=50,50,150,150")
    drag(page, point_in(page.locator('[data-grabs="a"]')), 10 * scale(page), 0)
    expect_link(page, a="60,50,160,150", b="50,50,150,150")


def test_touch(visit):
    page = visit(PAIR, device=PHONE)
    x, y = point_in(page.get_by_test_id("box-b"), 0.75, 0.75)
    step = 50 * scale(page)
    touch = page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - share * step}]})
    expect(iou(page)).to_have_text("0.333")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect_link(page, b="100,50,200,150")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_keys_move_resize_and_turn(visit):
    page = visit("/?format=cxcywha&a=0,0,100,100,0&b=0,0,100,100,0")
    page.get_by_test_id("box-b").focus()
    for key in ("ArrowRight", "Shift+ArrowDown", "Shift+Alt+ArrowRight", "]", "]"):
        page.keyboard.press(key)
    expect_link(page, b="6,10,110,100,2")


def test_the_rotation_handle(visit):
    page = visit("/?format=cxcywha&a=0,0,100,100,0&b=0,0,100,100,0")
    centre = point_in(page.get_by_test_id("box-b"))
    knob = point_in(page.locator("circle.turn").last)
    drag(page, knob, centre[1] - knob[1], 0)
    expect(iou(page)).to_have_text("0.707")
    expect(page.get_by_test_id("panel")).to_contain_text("upright boxes round these have IoU 0.500")


def test_typing_keeps_the_last_good_scene_and_fits_the_view(visit):
    page = visit(PAIR)
    enter(field(page, "B x1"), 4000)
    expect(page.get_by_role("alert")).to_contain_text("inverted corners")
    expect(iou(page)).to_have_text("0.143")
    enter(field(page, "B x2"), 4008)
    expect_link(page, b="4000,100,4008,200")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_test_id("box-b")).to_be_in_viewport(ratio=1)


def test_pasting_and_rereading(visit):
    page = visit(PAIR)
    menu(page, "Paste")
    enter(page.get_by_label("Paste box A"), "tensor([[4000., 10., 4008., 18.]], device='cuda:0')")
    expect(field(page, "A x2")).to_have_value("4008")
    enter(page.get_by_label("Paste box B"), "[4000 10 8 4]")
    expect(page.get_by_role("alert")).to_contain_text("xywh")
    page.keyboard.press("Escape")
    menu(page, "Reread")
    page.get_by_role("button", name=re.compile("^xywh.*IoU 0.500")).click()
    expect(iou(page)).to_have_text("0.500")
    expect_link(page, a="4000,10,8,8", b="4000,10,8,4", format="xywh")
    assert page.get_by_test_id("box-a").bounding_box()["width"] > 100


def test_switching_format_rewrites_the_numbers(visit):
    page = visit(PAIR + "&size=400x200")
    choose(page, "Format", "yolo")
    expect(field(page, "B centre x")).to_have_value("0.375")
    choose(page, "Format", "xyxy:")
    expect_link(page, format="xyxy", a="50,50,150,150", b="100,100,200,200")


def test_presets_options_and_verdicts(visit):
    page = visit()
    menu(page, "Presets")
    page.get_by_role("menuitem", name="Just under 0.5").click()
    expect(iou(page)).to_have_text("0.4996")
    expect(page.get_by_text("Miss at 0.5", exact=True)).to_be_visible()
    menu(page, "Options")
    page.get_by_text("+1 convention").click()
    expect(page.get_by_text("Hit at 0.5", exact=True)).to_be_visible()
    page.get_by_text("Value map").click()
    expect(page.get_by_test_id("value-map")).to_be_visible()
    enter(field(page, "Your own threshold"), 0.3)
    expect(page.get_by_text("Hit at 0.3")).to_be_visible()
    expect_link(page, inclusive="1", map="1", threshold="0.3")


def test_an_uploaded_photograph_keeps_its_own_pixels(visit, tmp_path):
    Image.new("RGB", (3000, 2000), "teal").save(tmp_path / "large.jpg")
    (tmp_path / "notes.jpg").write_text("no picture")
    page = visit("/?a=0,0,1500,1000&b=0,0,3000,2000")
    menu(page, "Photograph")
    page.locator("input[type=file]").set_input_files(tmp_path / "large.jpg")
    photo = page.locator(".photo")
    expect(photo).to_be_visible()
    assert photo.bounding_box() == pytest.approx(page.get_by_test_id("box-b").bounding_box(), abs=1)
    page.locator("input[type=file]").set_input_files(tmp_path / "notes.jpg")
    expect(page.get_by_role("alert")).to_contain_text("is not a JPEG")
    expect(photo).to_be_visible()
    assert "photo" not in link(page)


def test_zoom_shows_countable_pixels(visit):
    page = visit(PAIR + "&inclusive=1")
    before = scale(page)
    page.mouse.move(*point_in(page.get_by_test_id("box-a")))
    page.mouse.wheel(0, -1000)
    expect(page.locator(".grid .pixels")).to_be_attached()
    page.get_by_role("button", name="Fit").click()
    assert scale(page) == pytest.approx(before)


@pytest.mark.parametrize(("kind", "start"), [("PNG", b"\x89PNG"), ("SVG", b"<?xml")])
def test_downloads(visit, kind, start):
    page = visit(PAIR + "&photo=coffee&map=1")
    menu(page, "Export")
    assert download(page, f"Download {kind}").path().read_bytes().startswith(start)


def test_a_bad_link_is_explained_as_text(visit):
    page = visit("/?format=![](http://localhost/x)<b>")
    expect(page.get_by_role("alert")).to_contain_text("Unknown format '![](http://localhost/x)<b>'")
    assert 0 < number(iou(page)) < 1


@pytest.mark.parametrize("rotated", [False, True])
def test_the_browser_computes_what_python_does(browser, rotated):
    def draw(a, b, pixel):
        overlap = overlap_of(a, b, rotated=rotated)
        values = {name: variant.of(overlap) for name, variant in VARIANTS.items()}
        return Drawing(pair_marks(a, b, overlap, pixel, PARTS), overlap, values)

    # Small whole numbers, so that there are ties, zero areas and shared edges.
    pairs = np.random.default_rng(3).integers(0, 6, (400, 2, 5)).astype(float)
    pairs[..., 2:4] += pairs[..., :2]
    pairs[..., 4] *= 25 * rotated
    script = f"""([text, pairs]) => {{
        {bundle("program").replace("export ", "")}
        const live = JSON.parse(text);
        const run = compile(live.nodes, Object.values(live.values).map((position) => live.outputs[position]));
        return [Object.keys(OPERATIONS), pairs.map((pair) => run([...pair.flat(), 1]))];
    }}"""
    with browser.new_page() as page:
        known, values = page.evaluate(script, [trace(draw, "")["json"], pairs.tolist()])
    assert set(known) == OPERATIONS
    expected = draw(Box.of(pairs[:, 0]), Box.of(pairs[:, 1]), 1).values
    np.testing.assert_allclose(values, np.stack(list(expected.values()), axis=-1), atol=1e-12)
