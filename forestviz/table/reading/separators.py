"""The mark that parts the cells of delimited text."""

import re
from collections import Counter

from forestviz.table.reading.header_evidence import Row, is_value
from forestviz.table.reading.heading import HEAD_ROWS
from forestviz.table.reading.records import Bytes, after_comments, after_lines, mend_quotes

_GAP = re.compile(rb'("[^"\r\n]*")|(?<![^\r\n])[ \t]++|[ \t]++(?![^\r\n])|([ \t]++)')
_LEAST_AGREEMENT = 0.25
_LEAST_SPACE_AGREEMENT = 0.8  # Spaces turn up in ordinary text, so they need more proof.


def find_separator(data: Bytes, start: int, quotes: bool) -> str:
    """The mark that cuts most of the first records into equal numbers of cells."""
    head = _first_lines(data, start)
    # The comma is last and so loses ties, because it also turns up inside numbers and text.
    scores = {mark: _agreement(_rows(head, mark, quotes)) for mark in "\t;|," if mark.encode() in head}
    best = max(scores, key=scores.__getitem__, default=",")
    score = scores.get(best, 0)
    if _is_spaced(head, best, score, quotes):
        return " "
    return best if score > _LEAST_AGREEMENT else ","


def is_lined_up(data: Bytes, start: int) -> bool:
    """Whether runs of spaces count as one. The rows may agree better with a blank cell between two spaces."""
    head = _first_lines(data, start)
    return _agreement(_rows(head, " ")) <= _agreement(_rows(collapsed(head), " "))


def _first_lines(data: Bytes, start: int) -> bytes:
    below = after_comments(data, start)
    start = below if below < len(data) else start
    return data[start : after_lines(data, HEAD_ROWS, start)]


def _is_spaced(head: bytes, rival: str, rival_score: float, quotes: bool) -> bool:
    first = head.lstrip().splitlines()[0] if head.strip() else b""
    has_padded_tabs = rival == "\t" and all(b"  " in line.strip() for line in head.splitlines() if line)
    if b" " not in first.strip() or (rival.encode() in first and not has_padded_tabs):
        return False
    rows = _rows(collapsed(head), " ", quotes)
    score = _agreement(rows)
    if score < max(rival_score, _LEAST_SPACE_AGREEMENT) or (score == rival_score and not has_padded_tabs):
        return False
    # One column of names, such as "Ann Lee", has two words on each line too.
    return len(rows[-1]) > 2 or (score == 1 and any(map(is_value, rows[-1])))


def collapsed(data: bytes) -> bytes:
    return _GAP.sub(lambda gap: gap[1] or (b" " if gap[2] else b""), data)


def _rows(head: bytes, separator: str, quotes: bool = True) -> list[Row]:
    text = mend_quotes(head, separator, quotes, [])
    return [cells for cells in map(text.cells, text.head()) if any(cells)]


def _agreement(rows: list[Row]) -> float:
    widths = Counter(map(len, rows))
    return max((count / len(rows) for width, count in widths.items() if width > 1), default=0)
