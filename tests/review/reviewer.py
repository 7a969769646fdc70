"""Uses the page as a person does, and reads what it shows."""

import time
from base64 import b64decode

import cv2
import numpy as np
from playwright.sync_api import expect

from otio_shots.exports.load import load_cut_list
from tests.numbered import number_in


def decoded(data):
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)


def spans(cuts):
    return [(clip.shot.start, clip.shot.end) for clip in cuts.clips]


def sequence_starts(cuts):
    return {sequence.start: sequence.name for sequence in cuts.sequences}


class Reviewer:
    def __init__(self, tab, run, timeline):
        self.tab, self._run, self.path = tab, run, timeline.with_name("review.html")
        result = run("export", timeline, "-o", self.path)
        assert result.exit_code == 0, result.output
        tab.goto(self.path.as_uri())
        self.find = tab.locator
        self.cards, self.doubts = self.find(".shot"), self.find(".doubt")

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def type(self, text):
        self.tab.keyboard.type(text)

    def click(self, name, within="body"):
        self.find(within).get_by_role("button", name=name).locator("visible=true").first.click()

    def slide_to(self, threshold):
        self.find("#threshold").fill(str(threshold))
        self.find("#threshold").blur()

    def sizes(self):
        """Return the number of shots under each sequence."""
        return self.find(".sequence .shots").evaluate_all("lists => lists.map(list => list.children.length)")

    def numbers_pictured(self, element):
        element.scroll_into_view_if_needed()
        expect(element.locator("img").first).to_be_attached()
        urls = element.locator("img").evaluate_all("images => images.map(image => image.src)")
        return [number_in(decoded(b64decode(url.split(",")[1]))) for url in urls]

    def wait_for_video(self):
        expect(self.find("#video")).to_be_visible()

    def expect_on_screen(self, number):
        """The browser paints a frame some time after it has sought it."""
        self.wait_for_video()
        self.tab.wait_for_function("() => !video.seeking && video.readyState >= 2")
        box, deadline = self.find("#video").bounding_box(), time.monotonic() + 20
        while (seen := number_in(decoded(self.tab.screenshot(clip=box)))) != number:
            assert time.monotonic() < deadline, f"the video shows {seen}, not {number}"

    def save(self):
        with self.tab.expect_download() as download:
            self.press("Control+s")
        saved = self.path.parent / "downloads" / download.value.suggested_filename
        download.value.save_as(saved)
        return saved

    def exported(self, *options):
        """Save, run `export` on the saved file, and return the timeline that it wrote."""
        output = self.path.with_name("corrected.otio")
        result = self._run("export", self.save(), "-o", output, *options)
        assert result.exit_code == 0, result.output
        return load_cut_list(output)
