"""Each correction, by mouse and by keyboard, reaches the timeline that `export` writes."""

from itertools import pairwise
from random import Random

import pytest
from playwright.sync_api import expect

from otio_shots.exports.load import load_cut_list
from otio_shots.timeline.regroup import regroup
from tests.numbered import numbers_in, timeline_for
from tests.review.reviewer import sequence_starts, spans

EDGES = (0, 20, 40, 60, 80, 120, 150)


def test_saving_without_a_correction_changes_nothing(page, timeline):
    assert load_cut_list(page.save()) == load_cut_list(timeline)


def test_the_slider_regroups_while_it_is_held_and_is_one_step_of_undo(page):
    box, mouse = page.find("#threshold").bounding_box(), page.tab.mouse
    seen = [page.sizes()]
    mouse.move(box["x"] + 0.6 * box["width"], box["y"] + box["height"] / 2)
    mouse.down()
    for share in (1, 0.41, 0.28):
        mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        seen.append(page.sizes())
    mouse.up()
    assert seen == [[3, 3], [6], [3, 2, 1], [2, 1, 2, 1]]
    cuts = page.exported()
    assert (list(sequence_starts(cuts)), 0.2 < cuts.sequence_threshold < 0.3) == ([0, 40, 60, 120], True)
    page.press("Control+z")
    assert page.sizes() == [3, 3]


def test_the_line_in_the_plot_can_be_dragged_and_a_click_selects_a_shot(page):
    box, mouse = page.find("#plot").bounding_box(), page.tab.mouse
    mouse.click(box["x"] + 0.9 * box["width"], box["y"] + 5)
    expect(page.find("#facts strong")).to_have_text("Shot 006")
    for down in range(0, int(box["height"]), 8):
        mouse.move(box["x"] + 60, box["y"] + down)
        if page.find("#plot").evaluate("plot => plot.style.cursor"):
            break
    mouse.down()
    mouse.move(box["x"] + 60, box["y"] + box["height"])
    mouse.up()
    assert page.sizes() == [1] * 6


def test_corrections_by_mouse(page):
    page.cards.nth(1).click()
    page.click("Remove cut")
    page.cards.nth(3).click()
    page.find("#scrubber").fill("99")
    page.click("One frame on")
    page.click("Add cut")
    page.find(".grip").nth(1).drag_to(page.cards.nth(4))
    page.find(".name").nth(1).fill("Harbour")
    page.click("Start one shot earlier")
    page.cards.nth(5).click()
    page.click("Start sequence")
    cuts = page.exported()
    assert spans(cuts) == list(pairwise((0, 40, 60, 80, 100, 120, 150)))
    assert sequence_starts(cuts) == {0: "Sequence 1", 80: "Harbour", 120: "Sequence 3"}
    assert [clip.name for clip in cuts.clips] == [f"Shot 00{number}" for number in range(1, 7)]
    page.click("Join", "#board")
    assert sequence_starts(page.exported()) == {0: "Sequence 1", 120: "Sequence 2"}


def test_corrections_by_keyboard_then_split(page, run, tmp_path):
    page.press("ArrowRight", "Delete", "End", ",", ",", "c", "Home", "ArrowDown", "]", "r")
    page.type("Harbour, dusk")
    page.press("Enter", "End", "s")
    assert sequence_starts(page.exported()) == {0: "Sequence 1", 80: "Harbour, dusk", 120: "Sequence 3"}
    run("split", page.save(), "--output-dir", tmp_path / "out", "--preset", "ultrafast")
    clips = [numbers_in(clip) for clip in sorted((tmp_path / "out").iterdir())]
    assert clips == [list(range(*span)) for span in pairwise((0, 40, 60, 80, 118, 120, 150))]


def test_doubts_come_least_sure_first_with_the_frames_on_both_sides(page):
    expect(page.doubts.locator(".opening")).to_have_text(["Cut 55%", "Dissolve 70%", "Cut 80%"])
    assert [page.numbers_pictured(doubt) for doubt in page.doubts.all()] == [[39, 40], [75, 84], [19, 20]]
    page.press("d", "Delete", "d", "Enter")
    page.doubts.nth(2).get_by_role("button", name="Keep").click()
    expect(page.doubts.locator(".opening")).to_have_text(["Removed", "Kept", "Kept"])
    expect(page.find("#doubts-left")).to_have_text("nothing to check")
    boundaries = [clip.shot.boundary for clip in page.exported().clips[1:]]
    assert [(found.frame, found.kind, found.confidence) for found in boundaries] == [
        (20, "cut", 1),
        (60, "cut", 1),
        (80, "dissolve", 1),
        (120, "cut", 1),
    ]


@pytest.mark.parametrize(("step", "frame"), [(",", 58), (".", 62)])
def test_a_sequence_follows_its_first_cut_when_that_is_moved(page, step, frame):
    page.press("ArrowDown", step, step, "c", "t")
    page.type("2:10")
    page.press("Enter", "Delete")
    assert list(sequence_starts(page.exported())) == [0, frame]
    page.slide_to(0.6)
    assert page.sizes() == [3, 3]


def test_what_was_set_by_hand_survives_the_slider_and_a_later_regrouping(page):
    page.press("ArrowRight", "s", "ArrowDown", "s", "End", "s", "r")
    page.type("Credits")
    page.press("Enter")
    page.slide_to(0.25)
    assert page.sizes() == [1, 1, 3, 1]
    assert sequence_starts(regroup(page.exported(), threshold=0.7)) == {
        0: "Sequence 1",
        20: "Sequence 2",
        120: "Credits",
    }


def test_the_slider_groups_as_export_does(review, video, tmp_path):
    random, edges = Random(0), range(5, 150, 5)
    distances = [random.choice([float("inf"), *(random.random() for _ in range(8))]) for _ in edges]
    timeline = timeline_for(video, tmp_path / "a.json", edges, distances=distances, black={30, 35, 100})
    page, cuts = review(timeline), load_cut_list(timeline)
    for threshold in (0, 0.2, 0.45, 0.7, 0.9):
        page.slide_to(threshold)
        sequences = regroup(cuts, threshold=threshold).sequences
        assert page.sizes() == [(sequence.end - sequence.start) // 5 for sequence in sequences]


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_keys_saves_a_timeline_that_tiles_and_can_all_be_undone(page, timeline, seed):
    keys = ["ArrowLeft", "ArrowRight", "ArrowRight", "ArrowDown", "Delete", "Enter", *",..jccds[]-+"]
    page.press(*Random(seed).choices(keys, k=50))
    cuts, sizes = page.exported(), page.sizes()
    assert [frame for span in spans(cuts) for frame in range(*span)] == list(range(150))
    assert [cuts.sequence_indices().count(number) for number in range(len(cuts.sequences))] == sizes
    assert cuts.clips != load_cut_list(timeline).clips
    steps = 0
    while page.find('[data-do="undo"]').is_enabled():
        page.press("Control+z")
        steps += 1
    assert load_cut_list(page.save()) == load_cut_list(timeline)
    page.press(*["Control+Shift+z"] * steps)
    assert page.exported() == cuts


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        (["Delete"], "does not run on from the one before"),
        (["ArrowRight", "c"], "already starts here"),
        (["]"], "first sequence starts with the first shot"),
        (["t", "x", "Enter"], "Type a timecode such as 00:00:00:00"),
        (["t", *"9:00", "c"], "No shot holds 9:00"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why(page, keys, reason):
    page.press(*keys)
    expect(page.find("#status")).to_contain_text(reason)
    expect(page.find('[data-do="undo"]')).to_be_disabled()


def test_letters_typed_into_a_name_are_not_commands_and_escape_drops_them(page):
    page.press("ArrowRight", "r")
    page.type("cuts [2]")
    page.press("Backspace", "Escape")
    expect(page.find(".name").first).to_have_value("Sequence 1")
    assert spans(page.exported()) == list(pairwise(EDGES))
    page.press("r")
    page.type("Still being typed")
    assert page.exported().sequences[0].name == "Still being typed"


def test_leaving_with_unsaved_corrections_asks_first(page):
    page.press("ArrowRight", "Delete")
    page.tab.once("dialog", lambda dialog: dialog.dismiss())
    with page.tab.expect_event("dialog") as asked:
        page.tab.evaluate("() => void setTimeout(() => location.reload())")
    assert (asked.value.type, page.sizes()) == ("beforeunload", [2, 3])
