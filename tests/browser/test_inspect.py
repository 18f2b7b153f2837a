import re

import pytest
from PIL import Image
from playwright.sync_api import expect

import iouviz
from tests.browser.harness import choose, download, drag, number, point_in, serving, settle, upload

HEADER = "image,label,x1,y1,x2,y2"
TRUTH = f"{HEADER}\npark.png,dog,100,100,200,200\npark.png,cat,300,100,400,300\n"
PREDICTIONS = f"{HEADER},score\npark.png,dog,100,100,200,180,0.9\npark.png,cat,300,100,340,300,0.8\n"


@pytest.fixture
def write(tmp_path):
    def write_file(name, text=None):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8") if text else Image.new("RGB", (500, 400), "olive").save(path)
        return path

    return write_file


@pytest.fixture
def park(visit, write):
    page = visit("/Inspect")
    upload(page, Photographs=write("park.png"), Truth=write("t.csv", TRUTH), Predictions=write("p.csv", PREDICTIONS))
    expect(summary(page)).to_contain_text("1 hit, 1 false positive, 1 missed")
    return page


def summary(page):
    return page.locator("[data-text=summary]")


def sentence(page):
    return page.locator("[data-text=sentence]")


def row(page, text):
    return page.get_by_role("listbox", name="Boxes").get_by_role("option").filter(has_text=re.compile(text))


def at(page, x, y):
    """The screen point of one of the 500 × 400 photograph's pixels."""
    return point_in(page.locator(".photo"), x / 500, y / 400)


def click(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def test_it_opens_cold_on_a_working_sample(visit):
    page = visit("/Inspect")
    expect(summary(page)).to_contain_text("3 hits")
    expect(page.locator(".photo")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Undo")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_selecting_dragging_and_undoing(park):
    park.mouse.click(*at(park, 320, 200))
    expect(row(park, "localisation")).to_have_attribute("aria-selected", "true")
    expect(sentence(park)).to_contain_text("IoU 0.40 with cat 1, below 0.5; it is 60% too narrow")
    start = point_in(park.get_by_test_id("box-b"), 1, 0.5)
    drag(park, start, at(park, 380, 0)[0] - start[0], 0, release=False)
    assert number(park.get_by_test_id("metric-iou")) == pytest.approx(0.8, abs=0.011)
    expect(row(park, "localisation")).to_have_count(1)
    park.mouse.up()
    expect(summary(park)).to_contain_text("2 hits")
    click(park, "Undo")
    expect(summary(park)).to_contain_text("1 hit,")


def test_drawing_relabelling_and_deleting(park):
    click(park, "+ Prediction")
    (x1, y1), (x2, y2) = at(park, 300, 100), at(park, 400, 300)
    drag(park, (x1, y1), x2 - x1, y2 - y1)
    expect(summary(park)).to_contain_text("2 hits, 1 false positive, 0 missed")
    choose(park, "Class of the selected box", "dog")
    expect(sentence(park)).to_contain_text("but it is labelled dog")
    row(park, "localisation").click()
    park.keyboard.press("Delete")
    expect(row(park, "localisation")).to_have_count(0)
    click(park, "Reset")
    expect(row(park, "localisation")).to_have_count(1)


def test_sliders_and_the_class_filter(park):
    park.get_by_role("slider", name="IoU threshold").press("Home")
    expect(summary(park)).to_contain_text("2 hits")
    park.get_by_role("slider", name="Score cut").press("End")
    expect(row(park, "missed").first).to_contain_text("below the cut")
    click(park, "Show")
    choose(park, "Classes", "cat")
    expect(row(park, "dog")).to_have_count(0)


def test_a_pair_opens_in_the_playground_and_the_work_stays(park):
    row(park, "localisation").click()
    click(park, "Open the pair")
    expect(park.get_by_test_id("metric-giou")).to_have_text("0.400")
    expect(park.locator(".photo")).to_be_visible()
    park.get_by_role("link", name="Inspect").click()
    expect(sentence(park)).to_contain_text("too narrow")
    expect(park.locator(".photo")).to_be_visible()


def test_the_matrix_chooses_any_pair(park):
    park.get_by_text("Matrix", exact=True).click()
    cell = park.get_by_test_id("stVegaLiteChart").get_by_text("0.80")
    park.mouse.click(*point_in(cell))
    click(park, "Open the pair")
    expect(park.get_by_test_id("metric-giou")).to_have_text("0.800")


def test_nms_says_who_dropped_whom_and_what_it_cost(visit, write):
    page = visit("/Inspect")
    boxes = ("park.png,dog,0,0,100,100", "park.png,dog,20,0,120,100")
    truth, predictions = f"{HEADER}\n{boxes[0]}\n{boxes[1]}", f"{HEADER},score\n{boxes[0]},0.9\n{boxes[1]},0.8"
    upload(page, Truth=write("t.csv", truth), Predictions=write("p.csv", predictions))
    page.get_by_text("NMS", exact=True).click()
    expect(row(page, "dropped")).to_contain_text("Dropped by dog 1: IoU 0.67 is above 0.5")
    expect(row(page, "lost to NMS")).to_contain_text("dog 2")
    page.get_by_text("Soft", exact=True).click()
    expect(summary(page)).to_have_text("NMS keeps 2 of 2 predictions")


def test_the_doctor_previews_applies_and_undoes(park, write):
    corners_as_sizes = TRUTH.replace("x1,y1,x2,y2", "left,top,width,height")
    upload(park, Predictions=write("results.csv", corners_as_sizes))
    finding = park.get_by_role("alert").filter(has_text="corners stored as xywh")
    expect(finding).to_be_visible()
    click(park, "Preview")
    expect(summary(park)).to_contain_text("2 hits")
    click(park, "End preview")
    expect(summary(park)).to_contain_text("0 hits")
    click(park, "Apply")
    expect(summary(park)).to_contain_text("2 hits")
    expect(finding).to_have_count(0)
    click(park, "Undo")
    expect(finding).to_be_visible()


def test_an_ambiguous_file_shows_each_reading(park, write):
    upload(park, Predictions=write("park.txt", "dog 0.9 100 100 200 200"))
    expect(park.get_by_alt_text("The boxes read as xywh")).to_be_visible()
    click(park, "xyxy:")
    expect(summary(park)).to_contain_text("1 hit, 0 false positives")


def test_a_failed_upload_changes_nothing(park, write):
    upload(park, Truth=write("broken.json", '{"images": ['))
    expect(park.get_by_role("alert").first).to_contain_text("broken.json")
    expect(summary(park)).to_contain_text("1 hit, 1 false positive, 1 missed")


def test_exports_hold_the_edits_and_read_back(park, tmp_path):
    row(park, "cat 1.*missed").click()
    park.get_by_test_id("box-a").press("Shift+ArrowLeft")
    expect(park.get_by_role("button", name="Reset")).to_be_enabled()
    click(park, "Export")
    image = download(park, "Annotated image")
    assert Image.open(image.path()).size == (500, 400)
    assert "localisation" in download(park, "Verdict table").path().read_text()
    for kind in ("COCO", "YOLO", "VOC", "CSV"):
        file = download(park, kind)
        file.save_as(tmp_path / file.suggested_filename)
        boxes = iouviz.read(tmp_path / file.suggested_filename, size=(500, 400))
        assert boxes.xyxy.round(9).tolist() == [[100, 100, 200, 200], [290, 100, 390, 300]]


def test_labels_stay_text_and_visitors_stay_apart(visit, write):
    label = "<img src=http://x.test/a> ![](http://x.test/b) $x$"
    page, other = visit("/Inspect"), visit("/Inspect")
    hostile = write("![](x)<b>.csv", f"{HEADER}\n{label},{label},0,0,10,10\n{label},{label},0,0,oops,10")
    upload(page, Truth=hostile, Predictions=hostile)
    expect(page.get_by_role("alert").first).to_contain_text("![](x)<b>.csv, line 3")
    row(page, "hit").click()
    expect(sentence(page)).to_contain_text(label)
    for name in ("Class of the selected box", "Image"):
        page.get_by_role("combobox", name=name).click()
        expect(page.get_by_role("listbox").last).to_contain_text(label)
        page.keyboard.press("Escape")
    page.get_by_text("Matrix", exact=True).click()
    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("<img src")
    other.get_by_role("slider", name="IoU threshold").press("ArrowLeft")
    expect(summary(other)).to_contain_text("3 hits, 1 false positive, 1 missed at IoU 0.49")


def test_real_files_from_two_tools(visit, corpus):
    page, voc = visit("/Inspect"), corpus / "voc100"
    predictions = [*(voc / "det_rel_xywh").glob("2007_0000*"), voc / "voc.names"]
    upload(
        page, Truth=voc / "gt_cvat/annotations.xml", Predictions=predictions, Photographs=[*(voc / "images").iterdir()]
    )
    choose(page, "Image", "2007_000027")
    expect(row(page, "hit")).to_contain_text("IoU 0.87 with person 1")
    expect(page.locator(".photo")).to_be_visible()


def test_files_named_on_the_command_line(visit, write):
    with serving("--truth", write("t.csv", TRUTH), "--pred", write("p.csv", PREDICTIONS)) as server:
        page = visit(url=server.url)
        expect(summary(page)).to_contain_text("1 hit, 1 false positive, 1 missed")
        upload(page, Photographs=write("park.png"))
        expect(page.locator(".photo")).to_be_visible()
        expect(summary(page)).to_contain_text("1 hit, 1 false positive, 1 missed")
