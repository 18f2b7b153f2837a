import re

import pytest
from playwright.sync_api import expect

from iouviz import iou
from iouviz.classroom.game import deal
from iouviz.classroom.worksheet import worksheet
from tests.browser.harness import LAPTOP, PHONE, choose, download, drag, number, point_in, settle

GAME = "/Learn?quiz=7"
ROUNDS = deal(7)


def button(page, name):
    return page.get_by_role("button", name=name)


def expect_question(page, count):
    expect(page.get_by_test_id("round")).to_have_text(f"Round {count} of 10")
    expect(button(page, "Check")).to_be_visible()


def play(page, count):
    """Play the first rounds by keyboard alone, typing the right estimates and leaving B where it starts."""
    for index, (a, b, target) in enumerate(ROUNDS[:count]):
        expect_question(page, index + 1)
        if not target:
            page.keyboard.type(f"{iou(a[:4], b[:4]):.3f}")
        page.keyboard.press("Enter")
        expect(page.get_by_test_id("points")).to_have_text("0" if target else "100")
        page.keyboard.press("Enter")


def fits(page):
    sizes = "main => [main.scrollHeight - main.clientHeight, main.scrollWidth - main.clientWidth]"
    return page.get_by_test_id("stMain").evaluate(sizes) == [0, 0]


def test_the_value_is_hidden_until_the_guess_is_in_and_then_explained(visit):
    page = visit(GAME)
    expect_question(page, 1)
    assert "0.605" not in page.get_by_test_id("panel").inner_html()
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    expect(page.get_by_label("Your guess, typed")).to_have_value("0.55")
    button(page, "Check").click()
    # 107 × 150 is shared by boxes of 128 × 171 and 117 × 177.
    expect(page.get_by_test_id("metric-iou")).to_have_text("0.605")
    expect(page.get_by_test_id("formula")).to_contain_text(re.compile(r"21,888 \+ 20,709 − 16,050"))
    expect(page.get_by_test_id("panel")).to_contain_text("0.055 too low")
    expect(page.get_by_test_id("score")).to_have_text("78")


@pytest.mark.parametrize("typed", ["", "50", "-0.2"])
def test_an_impossible_guess_does_not_use_up_the_round(visit, typed):
    page = visit(GAME)
    field = page.get_by_label("Your guess, typed")
    field.fill(typed)
    field.press("Enter")
    settle(page)
    assert field.evaluate("input => input.validationMessage")
    field.fill("0")
    field.press("Enter")
    expect(page.get_by_test_id("panel")).to_contain_text("0.605 too low")


def test_a_held_enter_key_does_not_skip_the_answer(visit):
    page = visit(GAME)
    expect_question(page, 1)
    page.keyboard.down("Enter")
    expect(button(page, "Next round")).to_be_focused()
    page.keyboard.down("Enter")
    settle(page)
    expect(page.get_by_test_id("round")).to_have_text("Round 1 of 10")


def test_nudges_count_even_when_enter_follows_at_once(visit):
    page = visit(GAME)
    play(page, 2)
    expect_question(page, 3)
    expect(page.get_by_test_id("box-b")).to_be_focused()
    for _ in range(20):
        page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("metric-iou")).to_have_text("0.755")  # 160 × 139 of 29,444
    expect(page.get_by_test_id("score")).to_have_text("298")
    expect(page.get_by_test_id("box-b")).to_be_hidden()


def test_a_game_and_its_dragged_box_survive_a_visit_to_another_page(visit):
    page = visit(GAME)
    play(page, 2)
    expect_question(page, 3)
    box = page.get_by_test_id("box-b")
    drag(page, point_in(box), -250, 0)
    settle(page)
    dragged = point_in(box)
    expect(page.get_by_test_id("metric-iou")).to_have_count(0)
    page.get_by_role("link", name="Playground").click()
    expect(page.get_by_test_id("verdicts")).to_be_visible()
    page.get_by_role("link", name="Learn").click()
    expect_question(page, 3)
    button(page, "Back to the lessons").click()
    page.get_by_role("link", name="Guess the IoU").click()
    button(page, "Resume game 7").click()
    expect_question(page, 3)
    expect(page.get_by_test_id("score")).to_have_text("200")
    assert point_in(box) == pytest.approx(dragged, abs=1)
    button(page, "Check").click()
    assert number(page.get_by_test_id("metric-iou")) > 0


@pytest.mark.parametrize(
    ("device", "scheme", "onward", "seed"),
    [(LAPTOP, "light", "Play the next game", 8), (PHONE, "dark", "Play this one again", 7)],
)
def test_a_whole_game_fits_the_screen_and_ends_in_a_plot(visit, device, scheme, onward, seed):
    page = visit(GAME, device=device, color_scheme=scheme)
    expect_question(page, 1)
    assert fits(page)
    play(page, 10)
    expect(page.get_by_role("heading", name="You scored 600 of 1000")).to_be_visible()
    expect(page.locator('[aria-roledescription="point"]')).to_have_count(10)
    assert device is PHONE or fits(page)
    button(page, onward).click()
    expect(page).to_have_url(re.compile(f"quiz={seed}$"))
    expect_question(page, 1)
    expect(page.get_by_test_id("score")).to_have_text("0")
    button(page, "Back to the lessons").click()
    expect(page.get_by_role("link", name="IoU, step by step")).to_be_visible()


def test_a_finger_drags_and_answers(visit):
    page = visit(GAME, device=PHONE)
    for _ in range(2):
        button(page, "Check").tap()
        button(page, "Next round").tap()
    expect_question(page, 3)
    x, y = point_in(page.get_by_test_id("box-b"))
    screen = page.context.new_cdp_session(page)
    for kind, points in (("Start", [{"x": x, "y": y}]), ("Move", [{"x": x - 120, "y": y}]), ("End", [])):
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    button(page, "Check").tap()
    assert number(page.get_by_test_id("metric-iou")) > 0.3


def test_a_bad_seed_is_named_as_text_and_offers_a_game(visit):
    page = visit("/Learn?quiz=<b>monday</b>")
    expect(page.get_by_role("alert")).to_contain_text("The seed is '<b>monday</b>'; it must be a whole number")
    button(page, "Play game 1").click()
    expect_question(page, 1)


def test_the_download_is_the_worksheet_that_the_form_describes(visit):
    page = visit("/Learn")
    page.get_by_text("Printable worksheets").click()
    for topic in ("Formats", "Hit or miss", "GIoU", "NMS"):
        page.get_by_test_id("stExpander").get_by_text(topic, exact=True).click()
        settle(page)
    choose(page, "Seed", "3")
    saved = download(page, "Download PDF")
    assert saved.suggested_filename == "iouviz-worksheet-3.pdf"
    assert saved.path().read_bytes() == worksheet(3, ["iou", "nms"], 2)
