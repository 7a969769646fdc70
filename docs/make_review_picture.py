"""Make review.png from the project's sample: python docs/make_review_picture.py"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import otio_shots
from otio_shots.exports.write import write

DOCS = Path(__file__).resolve().parent

with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    page = Path(scratch) / "review.html"
    write(otio_shots.detect(DOCS.parent / "samples" / "sample.mp4"), page)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    tab = browser.new_page(viewport={"width": 1440, "height": 680}, device_scale_factor=1.5)
    tab.goto(page.as_uri())
    tab.locator("#video").wait_for()
    tab.locator(".shot").nth(2).click()
    tab.mouse.move(0, 0)
    tab.wait_for_timeout(2000)
    tab.screenshot(path=DOCS / "review.png")
