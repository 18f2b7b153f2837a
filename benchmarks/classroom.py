"""The lessons in Chromium, alone and beside a class on the same server.

One student is a real browser. The others are websocket clients that ask for each step as a browser would, and draw
nothing.
"""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.timing import duration, report
from benchmarks.watching import delays, dragging
from iouviz.lessons import LESSONS, Place
from tests.browser.harness import LAPTOP, launch, point_in, serving, settle

STUDENTS, CLASSES = 30, 10
SECONDS_A_STEP = 10
QUERIES = [urlencode(Place(lesson, step).query) for lesson in LESSONS.values() for step in lesson.steps]
HEAVIEST = {
    "all six racers' start": ("lesson=race&step=all", "b"),
    "a truth among anchors": ("lesson=anchors&step=best", "a"),
    "a prediction, with its curve": ("lesson=map&step=area", "b"),
}
PLAY = """async (button) => {
    button.click();
    const times = [];
    while (times.length < 200) times.push(await new Promise(requestAnimationFrame));
    return (1000 * (times.length - 1)) / (times.at(-1) - times[0]);
}"""


def student(url, number, *, steps, pause=0.0):
    """Take so many steps, from a place and at moments of this student's own."""
    with connect(url.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None) as socket:
        time.sleep(pause * number / STUDENTS)
        for step in range(steps):
            request = BackMsg()
            request.rerun_script.page_name = "Learn"
            request.rerun_script.query_string = QUERIES[(2 * number + step) % len(QUERIES)]
            socket.send(request.SerializeToString())
            shown = set()
            while not (message := ForwardMsg.FromString(socket.recv(timeout=60))).HasField("script_finished"):
                shown.add(message.delta.new_element.WhichOneof("type"))
            if "bidi_component" not in shown:
                raise RuntimeError(f"{request.rerun_script.query_string} showed no lesson.")
            time.sleep(pause * (step < steps - 1))


def open_step(page, url, query):
    page.goto(f"{url}/Learn?{query}")
    page.get_by_test_id("step-title").wait_for()
    settle(page)
    page.wait_for_timeout(500)


def drag_tag(page, name):
    return dragging(page, page.get_by_test_id("panel"), point_in(page.locator(f"[data-grabs={name}]:visible")))


def work_through(page):
    """In the first lesson: the median time of a step change, and the 95th percentile from pointer to number."""
    presses = [partial(page.keyboard.press, key) for key in (["PageDown"] * 4 + ["PageUp"] * 4) * 3]
    change = np.median(delays(page, page.locator(".bar [role=status]"), "keydown", presses, pause=350))
    return change, np.percentile(drag_tag(page, "b")[0], 95)


def megabytes(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024


def main():
    with sync_playwright() as playwright, serving() as server, ThreadPoolExecutor(STUDENTS) as pool:
        page = launch(playwright).new_page(**LAPTOP)
        open_step(page, server.url, "lesson=race&step=all")
        rate = page.get_by_role("button", name="Play", exact=True).evaluate(PLAY)
        report("The descent race, playing", f"{rate:.0f} frames a second", "60", rate >= 58)
        for what, (query, name) in HEAVIEST.items():
            open_step(page, server.url, query)
            for slider in page.locator("input[name=move]").all():
                slider.press("End")
            _, rate = drag_tag(page, name)
            report(f"Dragging {what}", f"{rate:.0f} frames a second", "60", rate >= 58)

        student(server.url, 0, steps=len(QUERIES))  # every step is traced once, by whoever is first to reach it
        open_step(page, server.url, "lesson=iou")
        alone, late_alone = work_through(page)
        others = pool.map(partial(student, server.url, steps=3, pause=SECONDS_A_STEP), range(STUDENTS))
        together, late = work_through(page)
        list(others)
        measured = f"{duration(late)}; {duration(late_alone)} for one alone"
        report(f"Pointer to number among {STUDENTS} students, 95th percentile", measured, "17 ms", late <= 0.017)
        measured = f"{duration(together)}, {together / alone:.1f}× the {duration(alone)} of one alone"
        report(f"A step change among {STUDENTS} students", measured, "3×", together <= 3 * alone)

        memory = []
        for _ in range(CLASSES):
            list(pool.map(partial(student, server.url, steps=8), range(STUDENTS)))
            memory.append(megabytes(server))
        measured = ", ".join(f"{each:.0f}" for each in memory) + " MB"
        level = max(memory[CLASSES // 2 :]) <= 1.05 * max(memory[: CLASSES // 2])
        report(f"The server's memory after each of {CLASSES} classes", measured, "peak within 5% of half-way's", level)


if __name__ == "__main__":
    main()
