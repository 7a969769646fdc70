"""The cells of our `.csv`, after a spreadsheet has formatted them and a person has changed some."""

import re

from otio_shots.exports.readers.sheet import column_key
from otio_shots.exports.writers.shots_csv import FORMULA
from otio_shots.timecode import format_timecode, frames_in_a_day, parse_timecode
from otio_shots.values import Media

Cells = dict[str, str]
_GROUPED = re.compile(r"(\d{1,3}(?:[.,'\u2019\s]\d{3})+)(?:[.,]0{1,2})?")
_DECIMAL = re.compile(r"(\d{1,9}|\d{1,3}(?:[.,'\u2019\s]\d{3}){1,2}(?=[.,]))(?:[.,](\d{0,20}))?", re.ASCII)
_PLAIN = re.compile(r"(\d{1,12})(?:[.,]0+)?")


def text_in(cells: Cells, column: str) -> str:
    text = cells.get(column_key(column), "").strip(" \xa0")
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def number_in(cells: Cells, column: str, written: int | None = None) -> int | None:
    """Read a whole number, with or without separators. `written` settles what 1.000 means."""
    if not (text := text_in(cells, column).strip().lstrip("'")):
        return None
    matches = (form.fullmatch(text) for form in (_PLAIN, _GROUPED))
    readings = {int(re.sub(r"\D", "", match[1])) for match in matches if match}
    if written in readings:
        return written
    if len(readings) != 1:
        raise ValueError(f"{column} is {text!r}; give a whole number in plain digits")
    return readings.pop()


def yes_in(cells: Cells, column: str) -> bool:
    text = text_in(cells, column).lower()
    if text not in ("yes", "y", "true", "1", "x", "no", "n", "false", "0", ""):
        raise ValueError(f"{column} is {text!r}; give yes or no")
    return text in ("yes", "y", "true", "1", "x")


def _timecode_in(cells: Cells, column: str, media: Media, written: int | None) -> int | None:
    if not (text := text_in(cells, column).strip().lstrip("'")):
        return None
    if written is not None and text == format_timecode(
        media.start_timecode + written, media.rate, media.drop_frame
    ):
        return written
    # The media says how its timecode counts, whichever separator was typed.
    frame = parse_timecode(text, media.rate, media.drop_frame)[0] - media.start_timecode
    return frame % frames_in_a_day(media.rate, media.drop_frame)


def _seconds_in(cells: Cells, column: str, media: Media, written: int | None) -> int | None:
    """Return the frame, which is `written` however a spreadsheet has grouped the digits of what we wrote."""
    if not (text := text_in(cells, column).strip().lstrip("'")):
        return None
    seconds = 0.0 if written is None else written / float(media.rate)
    # Where the decimal mark is a comma, our 1.500 is taken for 1500.
    if written is not None and re.sub(r"\D", "", text).lstrip("0") == f"{seconds:.3f}".replace(
        ".", ""
    ).lstrip("0"):
        return written
    if not (match := _DECIMAL.fullmatch(text)):
        raise ValueError(f"{column} is {text!r}; give a number such as 12.5, or empty the column")
    decimals = match[2] or ""
    value = float(re.sub(r"\D", "", match[1]) + f".{decimals}0")
    frame = round(value * media.rate)
    if written is not None and frame != written and abs(value - seconds) <= 0.5001 / 10 ** len(decimals):
        raise ValueError(
            f"{column} is {text}, which may be {seconds:.3f} rounded; empty the column, or change the frame"
        )
    return frame


def _edited(edge: str, claims: dict[str, int | None], written: int | None) -> int:
    """A person changes one of the columns that give an edge, and the others go stale."""
    given = {column: frame for column, frame in claims.items() if frame is not None}
    changed = {column: frame for column, frame in given.items() if frame != written}
    if len(set(changed.values())) > 1:
        said = " and ".join(f"{column} gives frame {frame}" for column, frame in changed.items())
        raise ValueError(f"{said}; change only one of them, or empty the others")
    if not given:
        raise ValueError(f"{edge} Frame, {edge} Timecode and {edge} Seconds are all empty")
    return next(iter((changed or given).values()))


def frames_in_row(cells: Cells, media: Media, start: int | None, end: int | None) -> tuple[int, int]:
    """Return the row's range. `start` and `end` are what we wrote there, if the row is ours."""

    def claims(edge: str, written: int | None) -> dict[str, int | None]:
        return {
            f"{edge} Frame": number_in(cells, f"{edge} Frame", written),
            f"{edge} Timecode": _timecode_in(cells, f"{edge} Timecode", media, written),
            f"{edge} Seconds": _seconds_in(cells, f"{edge} Seconds", media, written),
        }

    first = _edited("Start", claims("Start", start), start)
    length_written = None if start is None or end is None else end - start
    length = number_in(cells, "Frames", length_written)
    by_length = {} if length is None or length == length_written else {"Frames": first + length}
    last = _edited("End", claims("End", end) | by_length, end)
    if not first < last <= media.frames:
        raise ValueError(
            f"the shot runs from frame {first} to {last}, and its media from 0 to {media.frames}"
        )
    return first, last
