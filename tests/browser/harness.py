"""Starts the real app and a real browser, for tests, benchmarks and screenshots."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@contextmanager
def serving(*arguments, command=(sys.executable, "-m", "iouviz", "--headless", "--port")):
    """Run a server on a free port. The process has its address as `url`."""
    with socket.socket() as probe:
        probe.bind(("localhost", 0))
        port = probe.getsockname()[1]
    process = subprocess.Popen([*command, str(port), *map(str, arguments)], cwd=ROOT, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + 60
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The server didn't start.")
            time.sleep(0.02)
        process.url = f"http://localhost:{port}"
        yield process
    finally:
        process.kill()
        process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("localhost", port)) == 0


def find_chromium(playwright):
    names = (os.environ.get("IOUVIZ_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, (*names, playwright.chromium.executable_path))), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(playwright))


def point_in(locator, across=0.5, down=0.5):
    box = locator.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(page, start, dx, dy, *, steps=5, release=True):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + dx, start[1] + dy, steps=steps)
    if release:
        page.mouse.up()


def settle(page):
    """Wait until the server has finished with whatever was just done."""
    page.wait_for_timeout(150)
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()


def choose(page, label, option):
    field = page.get_by_role("combobox", name=label)
    field.click()
    field.fill(option)
    page.get_by_role("listbox").last.get_by_role("option", name=option).first.click()
    settle(page)


def upload(page, **paths):
    """Send files through "Open files", each to the uploader whose label starts with the keyword."""
    page.get_by_role("button", name="Open files").click()
    for label, files in paths.items():
        uploader = page.get_by_test_id("stFileUploader").filter(has_text=re.compile(f"^{label}"))
        field = uploader.locator("input[type=file]").element_handle()
        field.set_input_files(files)
        # The uploader is replaced once its files have been read.
        page.wait_for_function("field => !field.isConnected", arg=field, timeout=120_000)
        settle(page)
    page.keyboard.press("Escape")
    page.get_by_test_id("stPopoverBody").wait_for(state="hidden")


def download(page, name):
    """Press the first button whose name starts so."""
    with page.expect_download() as started:
        page.get_by_role("button", name=re.compile(f"^{name}")).first.click()
    return started.value


def number(locator):
    return float(locator.inner_text().replace("−", "-").replace(",", ""))
