"""Cut delimited text into cells, and read the plain numbers among them, in one pass.

Each cell becomes one float. A blank is NaN. Anything else that is not a plain number is a NaN whose spare
bits say where a cell with the same bytes is, so each spelling need be looked at only once afterwards.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from forestviz.kernels.jit import inner, kernel
from forestviz.kernels.records import EXACT_TENS, Array

BLANK, LENGTH_BITS = 0x7FF8 << 48, 18  # Of the other 51 bits, the higher ones are the cell's offset.
WHOLE, FRACTION, TEXT, EMPTY = 1, 2, 4, 8  # What a column has been seen to hold.
MEMORY = 1 << 15  # Spellings. One that has been forgotten only comes up again as new.
_NEWLINE, _RETURN, _QUOTE, _MINUS, _PLUS, _POINT, _ZERO, _E = b'\n\r"-+.0e'
_TENS = 10 ** np.arange(9, dtype=np.uint64)
_EACH_BYTE = 0x0101010101010101
u64 = np.uint64


@kernel
def count_lines(data: Array) -> int:
    count = 0
    for at in range(len(data)):
        count += data[at] == _NEWLINE
    return count


@kernel
def read_cells(
    data: Array, start: int, rows: tuple[int, int], separator: int, cells: Array, seen: Array, memory: Array
) -> bool:
    """Fill a range of rows of `cells` (columns, rows). False unless each line has just the right cells."""
    at, n_columns = start, len(seen)
    for row in range(rows[0], rows[1]):
        for column in range(n_columns):
            value, kind, end = _number(data, at) if _byte(data, at) <= _ZERO + 9 else (0.0, TEXT, at)
            mark = _byte(data, end)
            if kind == TEXT or (mark != separator and mark != _NEWLINE and mark != _RETURN):
                end, digest = _end_of_cell(data, at, separator)
                if end - at >= 1 << LENGTH_BITS:
                    return False
                mark, kind = _byte(data, end), TEXT if end > at else EMPTY
                bits = BLANK | _recall(data, at, end - at, digest + u64(column), memory)
                value = np.int64(bits).view(np.float64)
            cells[column, u64(row)] = value
            seen[column] |= kind
            at = end + 1
            if column == n_columns - 1:
                at += mark == _RETURN
                if _byte(data, at - 1) != _NEWLINE:
                    return False
            elif mark != separator:
                return False
    return True


@inner
def _byte(data: Array, at: int) -> Any:
    return data[u64(at)] if at < len(data) else np.uint8(_NEWLINE)


@inner
def _word(data: Array, at: int) -> Any:
    """Eight bytes, the first lowest. Past the end they are 0."""
    word = u64(0)
    if at + 8 <= len(data):
        for place in range(8):
            word |= u64(data[u64(at + place)]) << u64(8 * place)
    else:
        for place in range(len(data) - at):
            word |= u64(data[at + place]) << u64(8 * place)
    return word


@inner
def _digits(data: Array, at: int, value: Any) -> tuple[Any, int]:
    """Append the digits from `at` on to `value`, eight at a time, and return where they end."""
    count = 8
    while count == 8:
        word = _word(data, at) ^ u64(_ZERO * _EACH_BYTE)
        above_nine = (word | word + u64(0x76 * _EACH_BYTE)) & u64(0x80 * _EACH_BYTE)
        count = int(np.int64(trailing_zeros(above_nine) >> u64(3)))
        word = word << u64(32 - 4 * count) << u64(32 - 4 * count)
        word = (word * u64(10) + (word >> u64(8))) & u64(0x00FF00FF00FF00FF)
        word = (word * u64(100) + (word >> u64(16))) & u64(0x0000FFFF0000FFFF)
        word = (word * u64(10000) + (word >> u64(32))) & u64(0xFFFFFFFF)
        value, at = value * _TENS[u64(count)] + word, at + count
    return value, at


@inner
def _number(data: Array, at: int) -> tuple[float, int, int]:
    """The nearest float, its kind and its end. TEXT if it is no plain number, or cannot be rounded surely."""
    is_negative = _byte(data, at) == _MINUS
    first = at + is_negative
    digits, end = _digits(data, first, u64(0))
    n_digits, exponent, kind = end - first, 0, WHOLE
    if n_digits == 0 or ((n_digits > 1) & (_byte(data, first) == _ZERO)):
        return 0.0, TEXT, end
    if _byte(data, end) == _POINT:
        n_digits -= digits == 0
        point = end + 1
        digits, end = _digits(data, point, digits)
        n_digits, exponent, kind = n_digits + end - point, point - end, FRACTION
    if _byte(data, end) | 32 == _E:
        sign = _byte(data, end + 1)
        first = end + 1 + (sign == _MINUS or sign == _PLUS)  # noqa: SIM109
        power, end = _digits(data, first, u64(0))
        exponent += -int(np.int64(power)) if sign == _MINUS else int(np.int64(power))
        kind = FRACTION if 0 < end - first <= 3 else TEXT
    if n_digits > 19 or abs(exponent) >= len(EXACT_TENS):
        return 0.0, TEXT, end
    # Two floats that are both exact give a correctly rounded product or quotient.
    scale, value = EXACT_TENS[u64(abs(exponent))], float(np.int64(digits))
    if digits < u64(2**53):
        value = value * scale if exponent > 0 else value / scale
    elif exponent >= 0 or digits >= u64(2**62):
        kind = TEXT
    else:
        quotient = value / scale
        rest = value - quotient * scale - _lost_in_product(quotient, scale)
        rest = (rest + float(np.int64(digits) - np.int64(value))) / scale
        value = quotient + rest * (1 + 1e-12)
        kind = kind if value == quotient + rest * (1 - 1e-12) else TEXT
    return value * (1 - 2 * is_negative), kind, end


@inner
def _lost_in_product(a: float, b: float) -> float:
    """Exactly what rounding takes from a × b, by Dekker's split of each into two halves."""
    a_high, b_high = a * 134217729.0, b * 134217729.0
    a_high, b_high = a_high - (a_high - a), b_high - (b_high - b)
    a_low, b_low = a - a_high, b - b_high
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low


@inner
def _end_of_cell(data: Array, at: int, separator: int) -> tuple[int, Any]:
    """Also a hash of its bytes. Quotes may hide separators. A line break within them makes it too long."""
    may_quote, is_quoted, digest = _byte(data, at) == _QUOTE, False, u64(0)
    while True:
        byte = _byte(data, at)
        if byte == _NEWLINE or byte == _RETURN or (byte == separator and not is_quoted):  # noqa: SIM109
            return at + (is_quoted << LENGTH_BITS), digest
        is_quoted ^= may_quote and byte == _QUOTE
        digest, at = digest * u64(31) + u64(byte), at + 1


@inner
def _recall(data: Array, at: int, length: int, digest: Any, memory: Array) -> int:
    """The offset and length of an earlier cell with the same bytes, if one is remembered, or else of this."""
    first = digest * u64(0x9E3779B97F4A7C15) >> u64(40)
    for attempt in range(3):
        slot = (first + u64(attempt)) % u64(MEMORY)
        earlier = memory[slot]
        differs = earlier & (1 << LENGTH_BITS) - 1 != length
        for place in range(0, max(length, 9) * (not differs), 8):
            changes = _word(data, (earlier >> LENGTH_BITS) + place) ^ _word(data, at + place)
            differs |= np.int64(trailing_zeros(changes) >> u64(3)) < min(length - place, 8)
        if not differs:
            return int(earlier) if length else 0
        if earlier == 0:
            break
    memory[slot] = at << LENGTH_BITS | length
    return int(memory[slot]) if length else 0
