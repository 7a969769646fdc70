import shutil
from fractions import Fraction

import pytest
from playwright.sync_api import expect, sync_playwright

from otio_shots.values import Boundary
from tests.numbered import cut_at, numbered_video, timeline_for
from tests.review.reviewer import Reviewer

expect.set_options(timeout=30_000)


# Playwright holds the thread's event loop, which other tests need back.
@pytest.fixture(scope="package")
def browser():
    program = shutil.which("chromium")
    assert program, "these tests need chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "reel.mp4"
    return numbered_video(path, range(150), Fraction(25), g="60", bf="3", preset="superfast")


@pytest.fixture
def timeline(video, tmp_path):
    """Shots from 0, 20, 40, 60, 80 and 120. The one from 60 starts the second sequence."""
    boundaries = (cut_at(20, 0.8), cut_at(40, 0.55), 60, Boundary(80, "dissolve", 76, 83, 0.7), 120)
    return timeline_for(video, tmp_path / "cuts.json", boundaries, distances=(0.1, 0.3, 0.8, 0.2, 0.4))


@pytest.fixture(scope="package")
def tab(browser):
    return browser.new_context(offline=True).new_page()


@pytest.fixture
def review(tab, run):
    """Export a timeline as a page and open it. An error, or a request to a network, fails the test."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        "request": lambda request: (
            request.url.startswith(("file:", "data:", "blob:")) or faults.append(request)
        ),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1280, "height": 900})
    yield lambda timeline: Reviewer(tab, run, timeline)
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def page(review, timeline):
    return review(timeline)
