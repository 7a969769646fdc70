from fractions import Fraction
from itertools import count, islice

import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otio_shots.timecode import format_timecode, frames_in_a_day, parse_timecode
from otio_shots.times import Time
from tests.exports.cuts import NTSC_24, NTSC_30, NTSC_60

USUAL = [(Fraction(rate), False) for rate in (NTSC_24, 24, 25, NTSC_30, 30, 50, NTSC_60, 60)]
USUAL += [(NTSC_30, True), (NTSC_60, True)]
UNUSUAL = [(Fraction(rate), False) for rate in ("1/2", "25/2", 15, 120, 240, 2000)] + [(2 * NTSC_60, True)]
almost_times = st.text() | st.text("0123456789:;.,fs -+e_\u0663", max_size=14)
almost_times |= st.from_regex(r"\d{1,3}([:;.]\d{1,3}){0,4}[sf]?", fullmatch=True)


@given(st.sampled_from(USUAL), st.integers(0, 24 * 3600 * 23))
def test_timecode_agrees_with_opentimelineio(clock, frame):
    rate, drop_frame = clock
    time = otio.opentime.RationalTime(frame, float(rate))
    assert format_timecode(frame, *clock) == otio.opentime.to_timecode(time, float(rate), drop_frame)


@given(st.sampled_from(USUAL + UNUSUAL), st.integers(0, 10**9))
def test_timecode_reads_back_and_starts_again_each_day(clock, frame):
    assert parse_timecode(format_timecode(frame, *clock), clock[0]) == (
        frame % frames_in_a_day(*clock),
        clock[1],
    )


@pytest.mark.parametrize(("rate", "skipped"), [(NTSC_30, 2), (NTSC_60, 4)])
def test_drop_frame_labels_are_those_found_by_counting(rate, skipped):
    labels = (
        f"00:{minute:02d}:{second:02d};{frame:02d}"
        for minute in count()
        for second in range(60)
        for frame in range(round(rate))
        if second or minute % 10 == 0 or frame >= skipped
    )
    frames = round(11 * 61 * rate)
    assert [format_timecode(frame, rate, True) for frame in range(frames)] == list(islice(labels, frames))


@pytest.mark.parametrize(
    "text",
    ["", "1:2:3:4", "00:60:00:00", "00:00:00:30", "00:01:00;01", "24:00:00:00", "-1:00:00:00", "01:00:00"],
)
def test_a_timecode_that_does_not_exist_is_refused(text):
    with pytest.raises(ValueError, match="timecode"):
        parse_timecode(text, NTSC_30)


@given(almost_times, st.sampled_from(USUAL + UNUSUAL))
def test_any_text_is_a_timecode_or_a_value_error(text, clock):
    try:
        frame, drop_frame = parse_timecode(text, clock[0])
    except ValueError as error:
        assert "timecode" in str(error)
    else:
        assert 0 <= frame < frames_in_a_day(clock[0], drop_frame)


@pytest.mark.parametrize(
    ("value", "frames"),
    [(2, 60), (0.5, 15), ("1.5s", 45), (" .5 ", 15), ("12f", 12), ("1:30.5", 2712), ("1:00:00", 107892)],
)
def test_times_as_users_write_them(value, frames):
    assert Time.parse(value).frames(NTSC_30, start_timecode=1000) == frames


@pytest.mark.parametrize("text", ["01:00:10;00", "01:00:10:00"])
def test_a_timecode_counts_as_the_media_does_whichever_separator_is_typed(text):
    assert Time.parse(text).frames(NTSC_30, 107892, drop_frame=True) == 300
    assert Time.parse(text).frames(NTSC_30, 108000, drop_frame=False) == 300


@given(almost_times | st.floats() | st.integers(), st.sampled_from(USUAL + UNUSUAL))
def test_any_value_is_a_time_or_a_value_error(value, clock):
    try:
        frames = Time.parse(value).frames(clock[0])
    except ValueError as error:
        assert "timecode" in str(error)
    else:
        assert isinstance(frames, int) and frames >= 0
