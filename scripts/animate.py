"""Record the README's animation from a real drag: python -m scripts.animate"""

import io

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests.browser.harness import LAPTOP, ROOT, launch, point_in, serving, settle

SCENE = "/?a=172,18,410,287&b=300,130,510,340&variant=giou&photo=coffee"
POINTER = np.array([(0, 0), (0, 22), (6, 17), (10, 26), (14, 24), (10, 16), (17, 16)])


def record(page):
    frames = []

    def snap(at):
        frame = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
        # A screenshot leaves the pointer out.
        ImageDraw.Draw(frame).polygon([tuple(point) for point in POINTER + at], "white", "black")
        frames.append(frame.resize((960, 540), Image.Resampling.LANCZOS))

    def drag(start, end, steps):
        page.mouse.move(*start)
        page.mouse.down()
        for share in (1 - np.cos(np.linspace(0, np.pi, steps))) / 2:
            at = np.add(start, np.subtract(end, start) * share)
            page.mouse.move(*at)
            snap(at)
        page.mouse.up()
        settle(page)
        snap(at)

    a, b = page.get_by_test_id("box-a"), page.get_by_test_id("box-b")
    drag(point_in(b, 0.7, 0.8), point_in(a, 0.76, 0.7), 18)
    drag(point_in(b, 1, 1), point_in(a, 1.03, 0.98), 8)
    return frames


def main():
    with sync_playwright() as playwright, serving() as server:
        page = launch(playwright).new_page(**LAPTOP)
        page.goto(server.url + SCENE)
        page.locator(".photo").wait_for()
        page.wait_for_timeout(2000)
        frames = record(page)
    # One palette for all frames, so that what doesn't move isn't stored again.
    palette = frames[len(frames) // 3].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=200)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    pauses = [900, *[70] * (len(rest) - 1), 1800]
    first.save(ROOT / "docs" / "drag.gif", save_all=True, append_images=rest, duration=pauses, loop=0)


if __name__ == "__main__":
    main()
