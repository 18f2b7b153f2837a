"""The Evaluate page in Chromium, at the built-in example's size and at COCO's."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.evaluation import COCO, write_files
from benchmarks.timing import duration, report, seconds
from benchmarks.watching import delays
from tests.browser.harness import LAPTOP, download, launch, serving, settle, upload

LAST_CHART = {"Classes": 0, "Thresholds": 1, "Errors": 3, "Slices": 0, "Two models": 2, "Protocols": 0}
ROUNDS = 4


def chart(page, number=0):
    return page.get_by_role("tabpanel").get_by_test_id("stVegaLiteChart").nth(number)


def arrive(browser, url):
    page = browser.new_page(**LAPTOP)
    page.set_default_timeout(60_000)
    page.goto(f"{url}/Evaluate")
    chart(page).locator("svg").wait_for()
    return page


def load(page, truth, predictions, rival):
    """Seconds from choosing the predictions to their figures."""
    upload(page, Truth=truth)
    page.get_by_role("button", name="Open files").click()
    field = page.get_by_test_id("stFileUploader").nth(1).locator("input[type=file]")
    field.wait_for(state="attached")
    start = time.perf_counter()
    field.set_input_files(predictions)
    page.get_by_text("The best score cut").wait_for()
    taken = time.perf_counter() - start
    page.keyboard.press("Escape")
    page.get_by_test_id("stPopoverBody").wait_for(state="hidden")
    upload(page, Model=rival)
    return taken


def slide(page):
    """From a key on the slider to the redrawn curve, from 0.5 up to 0.9 and back. Such steps always change it."""
    page.bring_to_front()
    page.get_by_role("slider", name="IoU threshold").focus()
    steps = [partial(page.keyboard.press, key) for key in ["PageUp"] * 4 + ["PageDown"] * 4]
    return delays(page, chart(page).locator("svg .mark-line"), "keydown", steps, pause=300)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    page.get_by_role("tabpanel", name=name).get_by_test_id("stVegaLiteChart").nth(LAST_CHART[name]).locator(
        "svg"
    ).wait_for()


def list_cases(page):
    page.get_by_role("button", name="hits,").click()
    page.locator(".case").first.wait_for()


def tour(page):
    """The seconds that each tab and report takes, the first time."""
    page.bring_to_front()
    times = {"A first list of cases": seconds(list_cases, page)}
    page.get_by_role("button", name="Close").click()
    for name in LAST_CHART:
        settle(page)
        times[f"The {name} tab"] = seconds(open_tab, page, name)
        if name == "Two models":
            times["Its bootstrap, after that"] = seconds(page.get_by_text("95% interval").first.wait_for)
    page.get_by_role("button", name="Export").click()
    return times | {f"The {kind} report": seconds(download, page, kind) for kind in ("HTML", "CSV", "JSON")}


def main():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright, serving() as server:
        browser, pages, loads = launch(playwright), [], []
        for name, settings in (("small", {}), ("large", COCO)):
            (folder := Path(scratch, name)).mkdir()
            files = *write_files(folder, settings), write_files(folder, settings, "b")[1]
            pages.append(arrive(browser, server.url))
            loads.append(load(pages[-1], *files))

        example = arrive(browser, server.url)
        turns = [(slide(example), slide(pages[1])) for _ in range(ROUNDS)]
        small, large = np.median(turns, axis=(0, 2))
        measured = f"{duration(large)} at COCO's size; {large / small:.2f}× the example's {duration(small)}"
        report("Slider to new curve", measured, "at most 2×", large <= 2 * small)

        small, large = ({"Upload to figures": taken} | tour(page) for page, taken in zip(pages, loads, strict=True))
        for what in small:
            report(what, f"{duration(large[what])} at COCO's size; {duration(small[what])} at the example's")


if __name__ == "__main__":
    main()
