"""A file of delimited text, read a few megabytes at a time."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forestviz.table.reading.contents import as_utf8, opened, wrong_encoding
from forestviz.table.reading.delimited import TOP_ROWS, find_layout
from forestviz.table.reading.grid import column_names, ends_in_totals, no_rows
from forestviz.table.reading.heading import HEAD_ROWS
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import ReadingLog
from forestviz.table.reading.records import (
    DelimitedText,
    after_comments,
    after_lines,
    count_lines,
    mend_first_records,
)
from forestviz.table.reading.separators import collapsed
from forestviz.table.reading.survey import Survey, excerpt_of
from forestviz.text.facts import Fact
from forestviz.text.messages import reading as messages

PIECE_BYTES = 1 << 23
_LONGEST_CELL = 1 << 22  # A quote that is not closed within this many bytes is a stray one.
_COUNTED = {"n_rows", "n_comments"}  # The details of notes that add up over the pieces.


def text_blocks(path: Path, encoding: str, is_detected: bool) -> Iterator[bytes]:
    """Whole lines, as UTF-8."""
    try:
        with opened(path) as stream, io.TextIOWrapper(stream, encoding, newline="") as text:
            while block := text.read(_LONGEST_CELL):
                yield as_utf8(block + text.readline())
    except UnicodeError:
        raise wrong_encoding(path.name, _undecodable_line(path, encoding), encoding, is_detected) from None


def _undecodable_line(path: Path, encoding: str) -> int:
    """It is the first that depends on what is done with errors."""
    with (
        opened(path) as first,
        opened(path) as second,
        io.TextIOWrapper(first, encoding, "replace") as one,
        io.TextIOWrapper(second, encoding, "ignore") as other,
        suppress(UnicodeError),
    ):
        return next((line for line, (a, b) in enumerate(zip_longest(one, other), 1) if a != b), 1)
    return 1


class DelimitedFile:
    def __init__(self, path: Path, encoding: str, options: Options, log: ReadingLog) -> None:
        self._blocks = partial(text_blocks, path, encoding, not options.encoding)
        self._options = options
        self._log = log
        self._layout = find_layout(self._top(), options, log, [])
        self._n_head_lines = self._layout.text.line_at(self._layout.start) - 1

    def survey(self) -> Survey:
        log, layout = self._log, self._layout
        notes: list[Fact] = []
        top: list[pa.Table] = []
        last = pa.table({})

        def noting_ends(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
            nonlocal last
            for table in tables:
                if (n_wanted := TOP_ROWS - sum(each.num_rows for each in top)) > 0:
                    top.append(table.slice(0, n_wanted))
                last = table.slice(len(table) - 1)
                yield table

        if (excerpt := excerpt_of(noting_ends(self._tables(notes)))) is None:
            raise no_rows()
        log.notes += _merged(notes)
        n_rows = excerpt.n_rows
        if self._options.drop_totals and ends_in_totals(last, n_rows, self._count):
            log.notes.append(messages.totals_left_out())
            n_rows -= 1
        cells = [excerpt.column(position, n_rows)[0] for position in range(layout.width)]
        are_distinct = partial(self._has_row_names, n_rows)
        names = column_names(cells, layout.head.names, self._line_of, are_distinct, log)
        columns = dict(zip(names, pa.concat_tables(top).slice(0, n_rows).columns, strict=False))
        return Survey(layout.grid(columns, self._line_of), excerpt, n_rows, lambda: self._tables([]))

    def _top(self) -> bytes:
        """Enough of the file to find its layout."""
        top, n_lines = b"", (self._options.skip_lines or 0) + 2 * HEAD_ROWS
        for block in self._blocks():
            top += block
            if count_lines(top[after_comments(top, 0) :]) > n_lines:
                break
        return top

    def _texts(self, notes: list[Fact]) -> Iterator[DelimitedText]:
        """The records below the header. What is read beyond a piece tells where its last quote ends."""
        blocks = map(collapsed, self._blocks()) if self._layout.is_lined_up else self._blocks()
        window, first_line = b"", 1
        while True:
            is_head = first_line <= self._n_head_lines
            wanted = _LONGEST_CELL + (len(self._layout.text.data) if is_head else PIECE_BYTES)
            if not (window := _filled(window, blocks, wanted)):
                return
            stop = after_lines(window, self._n_head_lines) if is_head else _line_end(window, PIECE_BYTES)
            whole = DelimitedText(window, self._layout.text.separator, first_line)
            text, stop = mend_first_records(whole, stop, self._options.quotes, notes)
            if not is_head:
                yield text
            window, first_line = window[stop:], first_line + count_lines(text.data[:])

    def _tables(self, notes: list[Fact]) -> Iterator[pa.Table]:
        return filter(len, (self._layout.rows(text, 0, notes) for text in self._texts(notes)))

    def _line_of(self, row: int) -> int:
        for text in self._texts([]):
            if row < (n_rows := len(self._layout.rows(text, 0, []))):
                break
            row -= n_rows
        return self._layout.line_of(text, 0, row)

    def _count(self, position: int, cell: str) -> int:
        return sum(
            pc.sum(pc.equal(each.column(position), cell), min_count=0).as_py() for each in self._tables([])
        )

    def _has_row_names(self, n_rows: int) -> bool:
        """Whether no cell of the first column is blank or repeated. Hashes take little memory."""
        hashes = np.concatenate([_hashes(table.column(0)) for table in self._tables([])])[:n_rows]
        hashes.sort()
        return bool((hashes[1:] != hashes[:-1]).all()) and _hashes(pa.nulls(1, pa.string()))[0] not in hashes


def _hashes(cells: pa.ChunkedArray) -> np.ndarray:
    return pd.util.hash_array(cells.fill_null("").to_numpy(zero_copy_only=False), categorize=False)


def _filled(window: bytes, blocks: Iterator[bytes], size: int) -> bytes:
    parts = [window]
    while sum(map(len, parts)) < size and (block := next(blocks, None)) is not None:
        parts.append(block)
    return b"".join(parts)


def _line_end(data: bytes, offset: int) -> int:
    return after_lines(data, 1, min(offset, len(data)))


def _merged(notes: list[Fact]) -> list[Fact]:
    """The first note of each kind, with the counts of them all."""
    merged: dict[str, Fact] = {}
    for note in notes:
        if (first := merged.setdefault(note.kind, note)) is not note:
            before, more = dict[str, Any](first.details), dict(note.details)
            sums = {name: before[name] + more[name] for name in _COUNTED & more.keys()}
            merged[note.kind] = first.with_details(**sums)
    return list(merged.values())
