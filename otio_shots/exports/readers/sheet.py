"""A table as spreadsheets save it: any common delimiter, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from charset_normalizer import from_bytes

_ROWS_ABOVE_HEADER = 100


def column_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def _header(text: str, wanted: set[str]) -> tuple[str, int, list[str]]:
    for number, line in enumerate(islice(io.StringIO(text, newline=""), _ROWS_ABOVE_HEADER), 1):
        for delimiter in ",;\t|":
            keys = [column_key(cell) for cell in line.split(delimiter)]
            if wanted & set(keys):
                return delimiter, number, keys
    raise ValueError("it is not a cut list of ours: no header has Start Frame or Start Timecode")


def read_sheet(data: bytes) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line number and the cells, by `column_key`, of each row under the header."""
    # Windows-1252 is what Excel's plain "CSV" is in western locales.
    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None:
        raise ValueError("it is not text that we can read; save it as CSV UTF-8")
    text = str(decoded)
    delimiter, skipped, keys = _header(text, {"startframe", "starttimecode"})
    if repeated := next((key for index, key in enumerate(keys) if key and key in keys[:index]), None):
        raise ValueError(f"line {skipped}: two columns are called {repeated!r}")
    lines = islice(io.StringIO(text, newline=""), skipped, None)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            if list(map(column_key, row[:4])) != keys[:4]:
                yield skipped + rows.line_num, dict(zip(keys, row, strict=False))
    except csv.Error as error:
        raise ValueError(f"line {skipped + rows.line_num}: {error}") from None
