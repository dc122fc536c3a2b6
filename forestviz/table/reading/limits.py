"""The largest table that is read."""

from forestviz.errors import DataError

THREADED_ROWS = 20_000  # On shorter columns, threads only contend for the GIL.
MOST_ROWS = 50_000_000
MOST_COLUMNS = 50_000
MOST_BYTES = 8 << 30


def check_size(*, rows: int = 0, columns: int = 0, unpacked: int = 0) -> None:
    for count, most, noun in (rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns"):
        if count > most:
            raise DataError(f"The table has {count:,} {noun}, and the limit is {most:,}. Keep fewer {noun}.")
    if unpacked > MOST_BYTES:
        raise DataError(f"The file holds over {MOST_BYTES >> 30} GB unpacked. Keep fewer rows or columns.")
