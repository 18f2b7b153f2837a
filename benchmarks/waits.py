"""The other places where a person waits: starting up, changing page, a photograph, downloads and the commands."""

import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.evaluation import COCO, write_files
from benchmarks.inspecting import write_scene
from benchmarks.playground import SLIDER_APP
from benchmarks.timing import duration, report, seconds, side_by_side
from tests.browser.harness import LAPTOP, download, launch, serving, settle

FIRST_PICTURE = {
    "Playground": "[data-testid=metric-iou]",
    "Learn": ".st-key-card_iou",
    "Inspect": ".photo",
    "Evaluate": "[data-testid=stVegaLiteChart] svg .mark-line",
}
PHOTOGRAPHS = {"640×480": (640, 480), "24 megapixels": (6000, 4000)}


def cold_start(browser, picture, **server_options):
    page = browser.new_page(**LAPTOP)
    start = time.perf_counter()
    with serving(**server_options) as server:
        page.goto(server.url)
        page.locator(picture).first.wait_for()
        taken = time.perf_counter() - start
    page.close()
    return taken


def starting(browser):
    ours = partial(cold_start, browser, FIRST_PICTURE["Playground"])
    plain = partial(cold_start, browser, "[data-testid=stMain] img", command=SLIDER_APP)
    ours, plain = map(statistics.median, zip(*((ours(), plain()) for _ in range(5)), strict=True))
    report("Command to first picture", f"{duration(ours)}; the slider app takes {duration(plain)}")


def changing_page(page):
    def go(name):
        page.get_by_role("link", name=name, exact=True).click()
        page.locator(FIRST_PICTURE[name]).first.wait_for()

    times = {name: [] for name in ("Learn", "Inspect", "Evaluate", "Playground")}
    for name in [*times] * 6:
        page.wait_for_timeout(700)
        times[name].append(seconds(go, name))
    for name, (first, *later) in times.items():
        report(f"Changing page to {name}", f"{duration(statistics.median(later))}; the first time {duration(first)}")


def photographs(page, url, folder):
    for name, size in PHOTOGRAPHS.items():
        page.goto(url)
        page.get_by_role("button", name="Photograph").click()
        settle(page)
        photo = write_scene(folder, size, 2)["Photographs"]
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(photo)
        page.locator(".photo").wait_for()
        times = {"shown": time.perf_counter() - start}
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Export").click()
        settle(page)
        times |= {kind: seconds(download, page, f"Download {kind}") for kind in ("PNG", "SVG")}
        measured = ", ".join(f"{what} {duration(each)}" for what, each in times.items())
        report(f"A Playground photograph, {name}", measured)


def worksheet(page, url):
    page.goto(f"{url}/Learn")
    page.get_by_text("Printable worksheets").click()
    settle(page)
    report("A worksheet", duration(seconds(download, page, "Download PDF")))


def commands(folder):
    def timed(*words):
        command = [Path(sys.executable).with_name("iouviz"), *words]
        return duration(side_by_side(partial(subprocess.run, command, check=True, capture_output=True), rounds=3)[0])

    for name, settings in (("300 images", {"images": 300}), ("COCO's size", COCO)):
        truth, predictions = write_files(folder, settings)
        report(f"`iouviz boxes --json`, {name}", timed("boxes", predictions, "--json"))
        with_report = timed("eval", truth, predictions, "-o", folder / "report.html")
        report(f"`iouviz eval`, {name}", f"{timed('eval', truth, predictions)}; with an HTML report {with_report}")
    for (name, size), count in zip(PHOTOGRAPHS.items(), (40, 2000), strict=True):
        photo, truth, predictions = write_scene(folder, size, count).values()
        words = ("inspect", photo, "--truth", truth, "--pred", predictions)
        drawn = timed(*words, "-o", folder / "annotated.jpg")
        report(f"`iouviz inspect`, {name} with {count:,} boxes", f"{timed(*words)}; with a picture {drawn}")


def main():
    with tempfile.TemporaryDirectory() as folder:
        with sync_playwright() as playwright:
            browser = launch(playwright)
            starting(browser)
            with serving() as server:
                page = browser.new_page(**LAPTOP)
                page.goto(server.url)
                page.locator(FIRST_PICTURE["Playground"]).wait_for()
                changing_page(page)
                photographs(page, server.url, Path(folder))
                worksheet(page, server.url)
        commands(Path(folder))


if __name__ == "__main__":
    main()
