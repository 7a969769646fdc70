"""Measure the review page of a film with many shots: its size, and how soon Chromium shows and regroups it.

python -m benchmarks.review_page [--shots 2000] [--runs 5] [--video FILE] [--keep FILE.html]
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import av
import numpy as np
from playwright.sync_api import sync_playwright

from otio_shots.exports.load import load_cut_list
from otio_shots.exports.write import write
from tests.numbered import cut_at, timeline_for
from tests.videos import encode, take

FRAMES_A_SHOT = 3
# Done once the pictures in sight are decoded and a frame with them has been drawn.
OPENED = """async () => {
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  while (!document.querySelector(".shot img")) await drawn();
  await Promise.all([...document.images].map((image) => image.decode()));
  await drawn();
  return performance.now() / 1000;
}"""
SLID = """async () => {
  const slider = document.querySelector("#threshold"), began = performance.now();
  for (let step = 0; step < 20; step += 1) {
    slider.value = slider.max * (0.2 + step / 40);
    slider.dispatchEvent(new Event("input"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  }
  return (performance.now() - began) / 20;
}"""


def grainy_film(path, shots):
    """Grain makes each picture as large as the page allows."""
    random = np.random.default_rng(0)
    scenes = [take(seed, 1, (480, 270))[0] + random.normal(0, 25, (270, 480, 1)) for seed in range(50)]
    scenes = [scene.clip(0, 255).astype(np.uint8) for scene in scenes]
    frames = [scenes[frame // FRAMES_A_SHOT % len(scenes)] for frame in range(shots * FRAMES_A_SHOT)]
    return encode(path, frames, preset="ultrafast", crf="28", sc_threshold="0")


def even_shots(video, shots, output):
    """Cut evenly, with a tenth of the boundaries in doubt and a sequence about every 20 shots."""
    random = np.random.default_rng(0)
    with av.open(str(video)) as container:
        frames = container.streams.video[0].frames
    starts = [frames * shot // shots for shot in range(1, shots)]
    boundaries = [cut_at(start, float(random.uniform(0.888, 1))) for start in starts]
    distances = random.exponential(1, len(starts)).tolist()
    return timeline_for(video, output, boundaries, distances=distances, threshold=3)


def open_once(playwright, page):
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    tab = browser.new_page(viewport={"width": 1920, "height": 1080})
    tab.goto(page.as_uri(), wait_until="domcontentloaded")
    figures = tab.evaluate(OPENED), tab.evaluate(SLID)
    browser.close()
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, default=2000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument(
        "--video", type=Path, help="an MP4 file to cut evenly, in place of a drawn, grainy one"
    )
    parser.add_argument("--keep", type=Path, help="write the page here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch = Path(name)
        video = (arguments.video or grainy_film(scratch / "film.mp4", arguments.shots)).absolute()
        cuts = load_cut_list(even_shots(video, arguments.shots, scratch / "film.json"))
        page, began = (arguments.keep or scratch / "review.html").absolute(), time.perf_counter()
        write(cuts, page)
        seconds, megabytes = time.perf_counter() - began, page.stat().st_size / 1e6
        print(f"{len(cuts.clips)} shots: {megabytes:.1f} MB, written in {seconds:.1f} s")
        opened, slid = zip(*(open_once(playwright, page) for _ in range(arguments.runs)), strict=True)
    print(f"opens in {statistics.median(opened):.2f} s (slowest {max(opened):.2f} s)")
    print(f"a step of the slider takes {statistics.median(slid):.0f} ms")
