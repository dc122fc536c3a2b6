"""The syntax of delimited text: separators, quotes and line ends.

A record is a row of the file. It takes several lines where a quoted cell holds a line break.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from mmap import mmap

import numpy as np

from forestviz.table.reading.heading import ASIDES, COMMENT, HEAD_ROWS
from forestviz.text.facts import Fact
from forestviz.text.messages.reading import cell_of_several_lines, stray_quotes_kept

Bytes = bytes | mmap
# Groups are atomic rather than possessive, which Python matches wrongly before 3.11.5.
_QUOTED = rb'"(?>(?:[^"]++|"")*)"'
_LINE_END = rb"(?:\r\n?|\n|\Z)"
_COMMENTS = re.compile(rb"(?:[\r\n]*+%b[^\r\n]*+[\r\n]++)+" % COMMENT.encode())


@dataclass(frozen=True)
class DelimitedText:
    """UTF-8 in which every cell that starts with a quote is properly quoted. `mend_quotes` makes one."""

    data: Bytes
    separator: str
    first_line: int = 1  # If it is a later part of a file.

    def records(self, start: int = 0) -> Iterator[re.Match[bytes]]:
        mark = re.escape(self.separator).encode()
        record = rb'(?!\Z)((?>(?:[^"\r\n]++|(?<![^%b\r\n])%b|")*))%b' % (mark, _QUOTED, _LINE_END)
        return re.compile(record).finditer(self.data, start)

    def head(self, start: int = 0) -> list[re.Match[bytes]]:
        """The comments at the top, however many, and the first records below them."""
        n_comments = self.data[start : after_comments(self.data, start)].count(b"\n")
        return list(islice(self.records(start), n_comments + HEAD_ROWS))

    def written_cells(self, record: re.Match[bytes]) -> list[str]:
        """With their quotes."""
        line, mark = record[1].decode(), re.escape(self.separator)
        if '"' not in line:
            return line.split(self.separator)
        return re.findall(f"(?:^|{mark})({_QUOTED.decode()}|[^{mark}]*)", line)

    def cells(self, record: re.Match[bytes]) -> list[str]:
        cells = self.written_cells(record)
        return [(cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell).strip() for cell in cells]

    def holds_row(self, record: re.Match[bytes], width: int) -> bool:
        """A line that starts like a comment is a row all the same if it is as wide as the table."""
        line = record[1].decode()
        return not self.is_blank(line) and (not line.startswith(ASIDES) or len(self.cells(record)) == width)

    def is_blank(self, record: str) -> bool:
        return not record.replace(self.separator, " ").replace('"', " ").strip()

    def line_at(self, offset: int) -> int:
        return self.first_line + count_lines(self.data[:offset])


def count_lines(data: bytes) -> int:
    """Those that have an end."""
    feeds = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))  # Quicker than `count`.
    return feeds + data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else feeds


def after_lines(data: Bytes, count: int, start: int = 0) -> int:
    """The offset that lies `count` lines after `start`."""
    lines = re.compile(rb"[^\r\n]*+" + _LINE_END).finditer(data, start)
    return max((line.end() for line in islice(lines, count)), default=start)


def after_comments(data: Bytes, start: int) -> int:
    """The offset of the first line from `start` on that is not a comment."""
    comments = _COMMENTS.match(data, start)
    return comments.end() if comments else start


def mend_quotes(data: Bytes, separator: str, quotes: bool, notes: list[Fact]) -> DelimitedText:
    """Drop spaces around quoted cells, and make a stray quote plain text so that it swallows no rows."""
    return mend_first_records(DelimitedText(data, separator), len(data), quotes, notes)[0]


def mend_first_records(
    text: DelimitedText, stop: int, quotes: bool, notes: list[Fact]
) -> tuple[DelimitedText, int]:
    """As `mend_quotes`, up to the line that ends at `stop`. Also returns where its last record ends."""
    data, separator = text.data, text.separator
    last = data.rfind(b'"', 0, stop)
    mark = separator.encode()
    ends = re.escape(mark) + rb"\r\n"
    sound = rb'(?<![^%b])"(?>(?:[^"\r\n]++|"")*)"(?![^%b])' % (ends, ends)
    # The bound lets other threads run between matches.
    skip = re.compile(rb'[^"]*+(?:%b[^"]*+){0,%d}' % (sound, 1000 if quotes else 0))
    quoted, bare = re.compile(rb"(%b) *?(?![^%b])" % (_QUOTED, ends)), re.compile(rb"[^%b]*" % ends)
    parts: list[bytes] = []
    first_offsets: dict[Callable[[int], Fact], int] = {}  # By the note that names the line.
    done = at = 0
    while at <= last and (skipped := skip.match(data, at, last + 2)) and (at := skipped.end()) <= last:
        start = at
        while start and data[start - 1] == ord(" ") != mark[0]:
            start -= 1
        if start and data[start - 1] not in mark + b"\r\n":  # Inside a cell, as in 5", a quote is plain text.
            at += 1
            continue
        found = quoted.match(data, at) if quotes else None
        like_rows = found and mark in found[1] and len(found[1].splitlines()) > 1
        if found and not (like_rows and separator == "\t"):
            cell = found[1]
            if like_rows:
                first_offsets.setdefault(cell_of_several_lines, at)
        else:
            found = bare.match(data, at)
            assert found
            cell = b'"%b"' % found[0].replace(b'"', b'""')
            if quotes:
                first_offsets.setdefault(stray_quotes_kept, at)
        at = found.end()
        if at > stop:
            stop = after_lines(data, 1, at)
            last = data.rfind(b'"', 0, stop)
        if data[start:at] != cell:
            parts += data[done:start], cell
            done = at
    notes += [note(text.line_at(offset)) for note, offset in first_offsets.items()]
    if parts or stop < len(data):
        data = b"".join([*parts, data[done:stop]])
    return replace(text, data=data), stop
