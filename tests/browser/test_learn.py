import math
import re

import pytest
from playwright.sync_api import expect

from iouviz.lessons import LESSONS
from tests.browser.harness import PHONE, drag, number, point_in, settle


def open_step(visit, lesson, step, more="", **options):
    page = visit(f"/Learn?lesson={lesson}&step={step}{more}", **options)
    expect_step(page, lesson, step)
    return page


def expect_step(page, lesson, name):
    [step] = (each for each in LESSONS[lesson].steps if each.name == name)
    expect(page.get_by_test_id("step-title")).to_have_text(step.title)
    expect(page).to_have_url(re.compile(rf"lesson={lesson}&step={name}(&|$)"))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def place(page, x1, y1, x2, y2):
    """Drag B's body until its top left is in place, and then its bottom right corner."""

    def pull(start, shift):
        where = """(stage, [x, y]) => {
            const { view } = stage.parentElement.canvas, { left, top } = stage.getBoundingClientRect();
            const [across, down] = view.toScreen([x, y]);
            return [left + across, top + down, view.scale];
        }"""
        *at, scale = page.locator(".stage").evaluate(where, start)
        drag(page, at, shift[0] * scale, shift[1] * scale, steps=2)

    left, top, right, bottom, _ = page.locator(".canvas").evaluate("(holder) => holder.canvas.boxes.b")
    width, height = right - left, bottom - top
    pull([left + width / 2, top + height / 2], (x1 - left, y1 - top))
    pull([x1 + width, y1 + height], (x2 - x1 - width, y2 - y1 - height))


def slide(page, **knobs):
    for name, value in knobs.items():
        page.locator(f"input[name={name}]").fill(str(value))


def turn(page, tens):
    page.get_by_test_id("box-b").focus()
    for _ in range(tens):
        page.keyboard.press("Shift+]")


# A near miss, then a solution from where that left things.
ATTEMPTS = {
    "iou": (lambda page: place(page, 50, 50, 130, 130), lambda page: place(page, 50, 50, 170, 130)),
    "formats": (lambda page: place(page, 380, 240, 620, 480), lambda page: place(page, 360, 120, 600, 360)),
    "no-overlap": (lambda page: place(page, 230, 230, 330, 330), lambda page: place(page, 290, 290, 390, 390)),
    "diou": (lambda page: place(page, 120, 90, 200, 160), lambda page: place(page, 52, 52, 82, 82)),
    "race": (lambda page: place(page, 280, 140, 380, 220), lambda page: place(page, 240, 100, 440, 280)),
    "small-objects": (lambda page: slide(page, side=10), lambda page: slide(page, side=11)),
    "pixels": (lambda page: place(page, 3, 2, 9, 8), lambda page: place(page, 3, 3, 10, 9)),
    "wrong-shape": (lambda page: turn(page, 3), lambda page: turn(page, 4)),
    "nms": (lambda page: slide(page, threshold=0.2), lambda page: slide(page, threshold=0.3)),
    "anchors": (lambda page: slide(page, size=72), lambda page: slide(page, ratio=4)),
    "map": (lambda page: place(page, 81, 39, 120, 73), lambda page: place(page, 84, 107, 122, 144)),
}
OVERFLOW = """(side) => [side, document.querySelector('[data-testid="stMain"]')].map(
    (each) => Math.max(each.scrollHeight - each.clientHeight, each.scrollWidth - each.clientWidth))"""


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_from_its_first_step_to_its_challenge(visit, name):
    steps = LESSONS[name].steps
    page = open_step(visit, name, steps[0].name)
    for step in steps:
        expect_step(page, name, step.name)
        assert max(page.locator(".side").evaluate(OVERFLOW)) <= 1, step.name
        if not step.racers:
            shown = page.locator(".canvas").evaluate(
                "({ canvas }) => Object.keys(canvas.live.values).map((name) => [name, canvas.values[name]])"
            )
            expected = step.at()
            for value, found in shown:
                assert math.isclose(found, expected.value(value), abs_tol=1e-6), (step.name, value)
        if step is not steps[-1]:
            button(page, "Next").click()

    miss, solve = ATTEMPTS[name]
    miss(page)
    expect(page.get_by_test_id("unsolved")).to_be_visible()
    expect(page.get_by_test_id("solved")).to_be_hidden()
    solve(page)
    expect(page.get_by_test_id("solved")).to_be_visible()
    button(page, "Lessons").click()
    expect(page.get_by_role("link", name="✓ solved")).to_contain_text(LESSONS[name].title)


@pytest.mark.parametrize(("query", "said"), [("lesson=<b>x", "lesson '<b>x'"), ("lesson=nms&step=7", "step '7'")])
def test_a_link_to_nowhere_says_so_and_opens_the_list(visit, query, said):
    page = visit(f"/Learn?{query}")
    expect(page.get_by_role("alert")).to_contain_text(said)
    page.get_by_role("link", name="Small objects").click()
    expect_step(page, "small-objects", "slip")


def test_the_place_and_the_boxes_outlast_another_page_until_reset(visit):
    page = open_step(visit, "iou", "divide")
    place(page, 60, 60, 140, 140)
    expect(page.get_by_test_id("metric-iou")).to_have_text("0.640")
    page.get_by_role("link", name="Playground").click()
    expect(page.get_by_test_id("metric-giou")).to_be_visible()
    settle(page)
    page.get_by_role("link", name="Learn").click()
    expect_step(page, "iou", "divide")
    expect(page.get_by_test_id("metric-iou")).to_have_text("0.640")
    button(page, "Reset").click()
    expect(page.get_by_test_id("metric-iou")).to_have_text("0.143")


def test_the_browsers_back_button_retraces_the_steps(visit):
    page = visit("/Learn")
    page.get_by_role("link", name="Formats").click()
    button(page, "Next").click()
    expect_step(page, "formats", "every-format")
    page.go_back()
    expect_step(page, "formats", "three-ways")
    page.go_back()
    page.get_by_role("link", name="Guess the IoU").click()
    expect(page.get_by_test_id("round")).to_be_visible()


def test_quick_presses_of_a_clicker_add_up_and_a_focused_box_keeps_its_arrows(visit):
    page = open_step(visit, "iou", "idea")
    for key in ("PageUp", *["PageDown"] * 4, "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect_step(page, "iou", "divide")
    page.get_by_test_id("box-b").press("Shift+ArrowLeft")
    expect(page.get_by_test_id("metric-iou")).to_have_text("0.176")
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect_step(page, "formats", "three-ways")
    page.get_by_role("radio", name="xyxy").press("ArrowRight")
    expect(page.get_by_test_id("remarks")).to_contain_text("COCO", use_inner_text=True)
    expect_step(page, "formats", "three-ways")


def test_presenter_mode_fills_the_screen_and_has_a_link(visit):
    page = open_step(visit, "iou", "divide", "&present=1", color_scheme="dark")
    assert page.locator(".canvas").bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    assert page.get_by_test_id("metric-iou").bounding_box()["height"] > 80
    button(page, "Text").click()
    expect(page.get_by_text("Being a ratio")).to_be_visible()
    assert page.locator(".side").evaluate(OVERFLOW)[0] <= 1
    drag(page, point_in(page.get_by_test_id("box-b"), 0.8, 0.8), 30, 0)
    expect(page.get_by_test_id("box-b")).not_to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("step=levels&present=1"))
    page.keyboard.press("Escape")
    expect(page).to_have_url(re.compile("step=levels$"))
    button(page, "Present").click()
    expect(page).to_have_url(re.compile("step=levels&present=1"))
    assert page.evaluate("Boolean(document.fullscreenElement)")
    button(page, "Exit").click()
    expect(button(page, "Present")).to_be_visible()


def test_the_race_steps_plays_and_pauses(visit):
    page = open_step(visit, "race", "apart")
    move = page.locator("[data-value=move]")
    button(page, "Step").click()
    expect(move).to_have_text("1")
    button(page, "Play").click()
    expect(move).not_to_have_text("1")
    button(page, "Pause").click()
    paused = number(move)
    page.wait_for_timeout(200)
    assert number(move) == paused < 300


def test_with_reduced_motion_play_goes_straight_to_the_end(visit):
    page = open_step(visit, "race", "apart", reduced_motion="reduce")
    button(page, "Play").click()
    assert number(page.locator("[data-value=move]")) == 300
    expect(page.get_by_test_id("racer-iou")).to_contain_text("loss 1.00")
    expect(page.get_by_test_id("racer-giou")).to_contain_text("✓")


def test_on_a_phone_nothing_is_too_wide(visit):
    page = open_step(visit, "iou", "union", device=PHONE)
    for part in (".bar", ".stage", ".code"):
        assert page.locator(part).evaluate("(part) => part.scrollWidth - part.clientWidth") <= 1
        assert page.locator(part).bounding_box()["width"] < 390
    button(page, "Next").tap()
    expect_step(page, "iou", "divide")
