"""What holds across the pages: settings, menus, the keyboard and the browser's history."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import choose, drag, point_in, settle


def go(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    expect(page).to_have_title(re.compile(name))
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def test_a_menu_first_opened_late_shows_the_scene_and_changes_one_thing(visit):
    page = visit("/?inclusive=1&threshold=0.3")
    drag(page, point_in(page.locator('[data-grabs="b"]')), 20, 0)
    choose(page, "Variant", "GIoU")
    press(page, "Options")
    expect(page.get_by_label("Your own threshold")).to_have_value("0.3")
    page.get_by_text("Value map", exact=True).click()
    for kept in ("map=1", "inclusive=1", "threshold=0.3"):
        expect(page).to_have_url(re.compile(kept))
    expect(page.get_by_test_id("panel")).to_contain_text("+1 is on")


def test_the_sliders_show_what_is_in_force_after_a_change_of_page(visit):
    page = visit("/Evaluate")
    slider = page.get_by_role("slider", name="IoU threshold")
    for name, value in (("Inspect", "0.51"), ("Evaluate", "0.52"), ("Inspect", "0.53")):
        slider.press("ArrowRight")
        expect(page.get_by_text(f"at IoU {value}").first).to_be_visible()
        go(page, name)
        expect(slider).to_have_attribute("aria-valuetext", value)


def test_a_menu_stays_open_while_it_is_used(visit):
    page = visit("/Evaluate")
    press(page, "Filter")
    page.get_by_text("Ignore class", exact=True).click()
    expect(page.get_by_text("Filtered:")).to_be_visible()
    expect(page.get_by_test_id("stPopoverBody")).to_be_visible()


@pytest.mark.parametrize("start", ["/Learn?lesson=nms&step=soft", "/Learn?quiz=7", "/Evaluate"])
def test_back_returns_in_one_step(visit, server, start):
    page = visit(start)
    go(page, "Playground")
    page.go_back()
    expect(page).to_have_url(server.url + start)


def test_the_keyboard_enters_a_menu_and_comes_back(visit):
    page = visit()
    button = page.get_by_role("button", name="Paste")
    button.press("Enter")
    expect(page.get_by_label("Paste box A")).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.get_by_label("Paste box A")).to_be_focused()
    page.keyboard.press("Escape")
    expect(button).to_be_focused()

    presets = page.get_by_role("button", name="Presets")
    presets.press("Enter")
    page.get_by_role("menuitem", name="Just under 0.5").press("Enter")
    expect(page.get_by_test_id("metric-giou")).to_have_text("0.4996")
    expect(presets).to_be_focused()


def test_a_worksheets_choices_outlast_a_change_of_page(visit):
    page = visit("/Learn")
    page.get_by_text("Printable worksheets").click()
    choose(page, "Seed", "3")
    go(page, "Inspect")
    go(page, "Learn")
    page.get_by_text("Printable worksheets").click()
    expect(page.get_by_role("combobox", name="Seed")).to_have_value("3")


def test_a_menu_stays_open_until_its_upload_has_arrived(visit):
    page, held = visit("/Inspect"), []
    page.route("**/upload_file/**", lambda route: held.append(route))
    press(page, "Open files")
    file = {"name": "slow.csv", "mimeType": "text/csv", "buffer": b"x1,y1,x2,y2\n1,2,3,4"}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_test_id("stFileChipIconSpinner")).to_be_visible()
    page.keyboard.press("Escape")
    page.mouse.click(1200, 690)
    settle(page)
    held[0].continue_()
    expect(page.get_by_text("Truth, slow.csv")).to_be_visible()
