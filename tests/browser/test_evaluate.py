import csv
import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.harness import PHONE, choose, download, point_in, settle, upload

HEADER = ["image", "label", "x1", "y1", "x2", "y2"]
TRUTH = [["park.png", "dog", 100, 100, 200, 200], ["park.png", "cat", 300, 100, 400, 300]]
# IoUs of 0.8 and 0.4.
PREDICTIONS = [["park.png", "dog", 100, 100, 200, 180, 0.9], ["park.png", "cat", 300, 100, 340, 300, 0.8]]
TABS = ["Overview", "Classes", "Thresholds", "Errors", "Slices", "Two models", "Protocols"]


@pytest.fixture
def write(tmp_path):
    def write_table(name, rows, extra=()):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([[*HEADER, *extra], *rows])
        return tmp_path / name

    return write_table


@pytest.fixture
def park(visit, write, tmp_path):
    Image.new("RGB", (500, 400), "olive").save(tmp_path / "park.png")
    page = visit("/Evaluate")
    files = {"Truth": write("t.csv", TRUTH), "Predictions": write("p.csv", PREDICTIONS, ["score"])}
    upload(page, **files, Photographs=tmp_path / "park.png")
    expect(figure(page, "AP")).to_have_text("0.350")
    return page


def figure(page, name):
    return page.get_by_test_id(f"figure-{name}")


def charts(page):
    return page.get_by_role("tabpanel").get_by_test_id("stVegaLiteChart")


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def close_cases(page):
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)


def report(page, kind):
    return download(page, kind).path().read_text(encoding="utf-8-sig")


def test_the_example_fits_the_first_screen_and_every_chart_lists_cases(visit):
    page = visit("/Evaluate")
    expect(figure(page, "AP")).to_have_text("0.471")
    for shown in (page.get_by_text("This example is simulated"), figure(page, "F1"), charts(page)):
        expect(shown).to_be_in_viewport(ratio=1)
    for tab, count in zip(TABS, [1, 1, 2, 4, 1, 3, 1], strict=True):
        click(page, tab, "tab")
        expect(charts(page)).to_have_count(count)
        for chart in charts(page).all():
            marks = chart.locator("svg .role-mark path").first
            marks.wait_for(state="attached")
            chart.scroll_into_view_if_needed()
            page.mouse.click(*point_in(chart, 0.5, 0.7 if tab == "Classes" else 0.2))
            expect(page.get_by_role("dialog")).to_be_visible()
            close_cases(page)


def test_from_a_bar_down_to_inspect_and_back(park):
    click(park, "Errors", "tab")
    expect(charts(park).first).to_contain_text("1 localisation")
    park.mouse.click(*point_in(charts(park).first, 0.5, 0.06))
    cases = park.get_by_role("dialog")
    expect(cases).to_contain_text("localisation IoU 0.400")
    expect(cases.locator(".crop img")).to_have_attribute("src", re.compile("^data:"))
    click(park, "Open in Inspect")
    expect(park.get_by_test_id("metric-iou")).to_have_text("0.400")
    expect(park.locator("[data-text=b]")).to_contain_text("cat")
    click(park, "Evaluate", "link")
    expect(cases).to_contain_text("localisation IoU 0.400")
    close_cases(park)

    click(park, "Thresholds", "tab")
    menu = park.get_by_role("combobox", name="List the boxes of a threshold")
    menu.press_sequentially("IoU 0.80")
    expect(park.get_by_role("option").first).to_contain_text("IoU 0.80")
    menu.press("Enter")
    expect(cases).to_contain_text("hit IoU 0.800")
    cases.get_by_role("button", name="Open in Inspect").press("Enter")
    expect(park.get_by_test_id("metric-iou")).to_have_text("0.800")
    expect(park.locator(".st-key-iou")).to_contain_text("0.80")


def test_the_slider_filters_and_reports(park):
    click(park, "Filter")
    expect(park.get_by_role("spinbutton", name="Most predictions")).to_have_value("100")
    area = park.get_by_role("spinbutton", name="Leave out truths")
    area.fill("15000")
    area.press("Enter")
    expect(park.get_by_text("(1 truths left out)")).to_be_visible()
    expect(figure(park, "at")).to_have_text("0.000")
    park.keyboard.press("Escape")
    park.get_by_role("slider", name="IoU threshold").press("PageDown")
    expect(figure(park, "at")).to_have_text("1.000")
    click(park, "Export")
    assert "area at least 15,000" in report(park, "HTML")
    assert "convention,protocol" in report(park, "CSV")
    assert json.loads(report(park, "JSON"))["metrics"]["AP"] == 0
    park.get_by_text("alone, in place of").click()
    settle(park)
    assert json.loads(report(park, "JSON"))["metrics"]["AP"] == 1


def test_mending_and_comparing_two_real_models(visit, corpus, tmp_path):
    folder = corpus / "coco_photos"
    results = json.loads((folder / "detr_800.json").read_text())
    for result in results:
        x, y, width, height = result["bbox"]
        result["bbox"] = [x, y, x + width, y + height]
    (tmp_path / "corners.json").write_text(json.dumps(results))
    page = visit("/Evaluate")
    upload(page, Truth=folder / "instances.json", Predictions=tmp_path / "corners.json", Model=folder / "detr_320.json")
    expect(page.get_by_role("alert").first).to_contain_text("AP goes from 0.095 to 0.550")
    click(page, "Apply")
    expect(figure(page, "AP")).to_have_text("0.550")
    click(page, "Export")
    assert json.loads(report(page, "JSON"))["conventions"]["mends"].startswith("format mended")
    page.keyboard.press("Escape")
    click(page, "Two models", "tab")
    expect(figure(page, "AP-B")).to_have_text("0.457")
    expect(page.get_by_text("so A is better")).to_have_count(2)
    click(page, "Undo")
    expect(figure(page, "AP-A")).to_have_text("0.095")
    choose(page, "List the boxes of a class", "snowboard")
    click(page, "Open in Inspect")
    expect(page.get_by_text("Model B's predictions. Edits here")).to_be_visible()


def test_hostile_names_stay_text_on_a_phone(visit, write):
    hostile = "![](http://example.invalid/a.png) <img src=//example.invalid/b> $x$ \"'"
    names = [hostile, "__proto__", "constructor"]
    rows = [[hostile, name, 50 * place, 0, 50 * place + 40, 40] for place, name in enumerate(names)]
    page = visit("/Evaluate", device=PHONE)
    truth = write("<img src=x>.csv", [[*row, row[1]] for row in rows], [hostile])
    upload(page, Truth=truth, Predictions=write("p.csv", rows[:2]), Model=write("b.csv", rows[1:]))
    for tab in ("Classes", "Two models", "Slices"):
        click(page, tab, "tab")
        if tab == "Slices":
            choose(page, "Slice by", "box: ![]")
        expect(charts(page).first).to_contain_text("__proto__")
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    choose(page, "List the boxes of a slice", "![](http")
    expect(page.get_by_role("dialog")).to_contain_text(f"Truth: {hostile}")
    expect(page.locator("img:not([src^='data:'])")).to_have_count(0)
