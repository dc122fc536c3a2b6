"""The largest table that is read."""

from forestviz.errors import DataError
from forestviz.text.messages import reading as messages

THREADED_ROWS = 20_000  # On shorter columns, threads only contend for the GIL.
MOST_ROWS = 50_000_000
MOST_COLUMNS = 50_000
MOST_BYTES = 8 << 30


def check_size(*, rows: int = 0, columns: int = 0, unpacked: int = 0) -> None:
    if rows > MOST_ROWS:
        raise DataError(messages.too_many_rows(rows, MOST_ROWS))
    if columns > MOST_COLUMNS:
        raise DataError(messages.too_many_columns(columns, MOST_COLUMNS))
    if unpacked > MOST_BYTES:
        raise DataError(messages.too_many_bytes(MOST_BYTES >> 30))
