"""Inspect in Chromium: dragging in a crowd, and a slider over a small and a large photograph."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.timing import duration, report, seconds
from benchmarks.watching import delays, dragging
from iouviz.paths import ASSETS
from tests.browser.harness import LAPTOP, download, launch, point_in, serving, settle, upload

EXPORTS = ("Annotated image", "Verdict table", "COCO", "VOC")


def write_scene(folder, size, count):
    """A photograph, and `count` boxes on it, half of them truths."""
    random = np.random.default_rng(count)
    corner = random.uniform(0, 0.9, (count // 2, 2))
    truth = np.hstack([corner, corner + random.uniform(0.02, 0.1, corner.shape)]) * [*size, *size]
    predictions = truth + random.normal(0, size[0] / 400, truth.shape)
    files = {"Photographs": folder / "scene.jpg", "Truth": folder / "t.csv", "Predictions": folder / "p.csv"}
    Image.open(ASSETS / "hubble_deep_field.jpg").resize(size).save(files["Photographs"], quality=92)
    for side, boxes in (("Truth", truth), ("Predictions", predictions)):
        rows = (f"scene.jpg,c{at % 30},{','.join(map(str, box))},{random.random()}" for at, box in enumerate(boxes))
        files[side].write_text("image,label,x1,y1,x2,y2,score\n" + "\n".join(rows))
    return files


def opened(browser, url, size, count):
    page = browser.new_page(**LAPTOP)
    page.goto(url + "/Inspect")
    page.locator(".photo").wait_for()
    with tempfile.TemporaryDirectory() as folder:
        files = write_scene(Path(folder), size, count)
        start = time.perf_counter()
        upload(page, **files)
    report(f"Three uploads, {size[0]}×{size[1]} with {count:,} boxes", duration(time.perf_counter() - start))
    page.wait_for_timeout(1000)
    return page


def slider_delay(page):
    page.get_by_role("slider", name="IoU threshold").focus()
    nudges = [partial(page.keyboard.press, "ArrowRight")] * 15
    return np.median(delays(page, page.locator("[data-text=summary]"), "keydown", nudges, pause=400))


def main():
    with sync_playwright() as playwright, serving() as server:
        browser = launch(playwright)
        small, large = (slider_delay(opened(browser, server.url, size, 40)) for size in ((640, 480), (6000, 4000)))
        measured = f"{duration(large)}, {large / small:.2f}× its time on 640×480"
        report("A slider move on 24 megapixels", measured, "1.5×", large <= 1.5 * small)

        for count in (2000, 20_000):
            page = opened(browser, server.url, (6000, 4000), count)
            report(f"A slider move among {count:,} boxes", duration(slider_delay(page)))
            start = point_in(page.locator(".photo"))
            page.mouse.click(*start)
            settle(page)
            page.wait_for_timeout(1000)
            late, rate = dragging(page, page.locator(".marks"), start)
            measured = f"{rate:.0f} frames a second; {duration(np.percentile(late, 95))} to the new picture"
            target = ("60 a second", rate >= 59) if count == 2000 else ()
            report(f"Dragging among {count:,} boxes", measured, *target)
            settle(page)
            page.get_by_role("button", name="Export").click()
            times = (f"{name} {duration(seconds(download, page, name))}" for name in EXPORTS)
            report(f"Exports, 24 megapixels with {count:,} boxes", ", ".join(times))


if __name__ == "__main__":
    main()
