"""The Playground in Chromium, beside a plain Streamlit app with sliders and st.pyplot."""

import signal
import sys
from functools import partial

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.timing import duration, report
from benchmarks.watching import delays, dragging
from tests.browser.harness import LAPTOP, launch, point_in, serving, settle

SLIDER_APP = (
    sys.executable,
    "-m",
    "streamlit",
    "run",
    "benchmarks/slider_app.py",
    "--server.headless=1",
    "--server.port",
)
HEAVIEST = "/?format=cxcywha&a=250,200,260,180,20&b=300,220,240,160,-15&variant=ciou&map=1&photo=coffee"


def typing(page, label, watched):
    field = page.get_by_role("spinbutton", name=label, exact=True)

    def type_in(value):
        field.fill(str(value))
        field.press("Enter")

    return np.median(delays(page, watched, "keydown", [partial(type_in, 101 + n) for n in range(20)], pause=400))


def main():
    with sync_playwright() as playwright, serving() as ours, serving(command=SLIDER_APP) as plain:
        page = launch(playwright).new_page(**LAPTOP)
        page.goto(plain.url)
        value = page.get_by_test_id("stMetricValue")
        value.wait_for()
        page.get_by_role("slider").focus()
        nudges = [partial(page.keyboard.press, "ArrowRight")] * 20
        slider = np.percentile(delays(page, value, "keydown", nudges, pause=400), 95)
        plain_typing = typing(page, "top", value)

        for what, path, grabbed, stalled in (
            ("Pointer to new number, 95th percentile", "/", "b", False),
            ("The same with the server stopped", "/", "b", True),
            ("The same, redrawing a rotated value map on a photograph", HEAVIEST, "a", False),
        ):
            page.goto(ours.url + path)
            start = point_in(page.locator(f'[data-grabs="{grabbed}"]'))
            settle(page)
            page.wait_for_timeout(1500)
            ours.send_signal(signal.SIGSTOP if stalled else signal.SIGCONT)
            seconds, rate = dragging(page, page.get_by_test_id("panel"), start)
            ours.send_signal(signal.SIGCONT)
            late = np.percentile(seconds, 95)
            effort = np.percentile(page.evaluate("efforts"), 95) / 1000
            measured = (
                f"{duration(late)}, of which our code takes {duration(effort)}; {rate:.0f} frames a second; "
                f"{slider / late:.1f}× sooner than the slider app's {duration(slider)}"
            )
            report(what, measured, "17 ms; 10×", late <= 0.017 and slider >= 10 * late)

        page.goto(ours.url)
        typed = typing(page, "B y1", page.get_by_test_id("metric-iou"))
        measured = f"{duration(typed)}; the slider app takes {duration(plain_typing)}"
        report("A typed edit to the new picture", measured, "no slower", typed <= plain_typing)


if __name__ == "__main__":
    main()
