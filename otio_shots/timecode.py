"""SMPTE timecode, which counts frames and not seconds."""

import re
from fractions import Fraction

_TIMECODE = re.compile(r"(\d{1,2})[:;.](\d\d)[:;.](\d\d)([:;.,])(\d{2,4})", re.ASCII)


def nominal_rate(rate: Fraction) -> int:
    """Return the number of labels in one second of timecode."""
    return max(round(rate), 1)


def allows_drop_frame(rate: Fraction) -> bool:
    """Tell whether the rate is 29.97 or a multiple of it."""
    return (rate / Fraction(30000, 1001)).denominator == 1


def _dropped_each_minute(rate: Fraction, drop_frame: bool) -> int:
    return nominal_rate(rate) // 15 if drop_frame and allows_drop_frame(rate) else 0


def parse_timecode(text: str, rate: Fraction, drop_frame: bool | None = None) -> tuple[int, bool]:
    """Return the frame count of `HH:MM:SS:FF`, and whether it is drop-frame.

    Give `drop_frame` where the media says how it counts. Without it, `;` before the frames says so.
    """
    match = _TIMECODE.fullmatch(text.strip())
    if not match:
        raise ValueError(f"{text!r:.60} is not a timecode such as 01:00:00:00")
    hours, minutes, seconds, frames = (int(match[group]) for group in (1, 2, 3, 5))
    drop_frame = (match[4] != ":" if drop_frame is None else drop_frame) and allows_drop_frame(rate)
    nominal, dropped = nominal_rate(rate), _dropped_each_minute(rate, drop_frame)
    skipped_label = seconds == 0 and minutes % 10 != 0 and frames < dropped
    if hours > 23 or minutes > 59 or seconds > 59 or frames >= nominal or skipped_label:
        raise ValueError(f"timecode {match[0]} does not exist at {float(rate):.5g} frames a second")
    minutes += 60 * hours
    return (minutes * 60 + seconds) * nominal + frames - dropped * (minutes - minutes // 10), drop_frame


def format_timecode(frame: int, rate: Fraction, drop_frame: bool = False) -> str:
    """Return the label of a frame count. It starts again at midnight, as a camera's does."""
    nominal, dropped = nominal_rate(rate), _dropped_each_minute(rate, drop_frame)
    if dropped:
        tens, rest = divmod(frame, 600 * nominal - 9 * dropped)
        frame += dropped * (9 * tens + max(rest - dropped, 0) // (60 * nominal - dropped))
    seconds, frames = divmod(frame, nominal)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours % 24:02d}:{minutes:02d}:{seconds:02d}{';' if dropped else ':'}{frames:02d}"


def frames_in_a_day(rate: Fraction, drop_frame: bool = False) -> int:
    """Return the frame count at which timecode starts again."""
    return 24 * 6 * (600 * nominal_rate(rate) - 9 * _dropped_each_minute(rate, drop_frame))
