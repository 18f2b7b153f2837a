import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.harness import LAPTOP, find_chromium, launch, serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if not find_chromium(playwright):
            advice = "no Chromium: install it with your package manager, or run `.venv/bin/playwright install chromium`"
            (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with serving() as process:
        yield process


@pytest.fixture
def visit(browser, server):
    """Open a path as a new visitor. No page may raise, show a traceback or fetch anything from outside."""
    pages, faults = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname != "localhost":
            faults.append(f"fetched {request.url}")

    def open_page(path="/", *, device=LAPTOP, url=None, **options):
        page = browser.new_context(**device, **options).new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", note_request)
        pages.append(page)
        page.goto((url or server.url) + path)
        page.locator(".brand").wait_for(state="attached")
        page.locator('[data-test-script-state="notRunning"]').wait_for()
        return page

    yield open_page
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert not faults
