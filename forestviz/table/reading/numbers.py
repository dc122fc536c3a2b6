"""Strings as numbers."""

import re
from string import ascii_lowercase

import pyarrow as pa
import pyarrow.compute as pc

from forestviz.table.reading.options import Overrides
from forestviz.table.reading.problems import CellProblem, Parsed
from forestviz.text.messages import cells as messages

_WORDS = "NA N/A #N/A N.A. NaN null None ? - -- – — . #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL! <NA> NaT"
# These are missing among numbers and dates, and ordinary values among text.
MARKERS = frozenset(
    form for word in _WORDS.split() for form in (word, word.lower(), word.upper(), word.title())
) | {f".{letter}" for letter in ascii_lowercase}  # Stata's codes for missing values.

_GAP = r"[ '’\x{A0}\x{202F}\x{2009}]"
_UNIT = re.compile(
    r"[-−(]?([$€£¥₹])\s?[-\d.].*|[-+−(]?[\d.,'\s]*\d(?:\s?([%$€£¥₹])|\s([^\W\d][^\s\d]{0,3}|°[CF]))"
)
_LIMIT = r"^(?:[<>]=?|[≤≥]) ?"
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_MANY_NUMBERS = 10  # Fewer could be levels or codes.
_GROUPING = {".": ",", ",": "."}


def _fits(values: pa.Array, decimal: str) -> pa.Array:
    group = f"[{_GROUPING[decimal]}]"
    whole = rf"\d+|[1-9]\d?\d?(({group}\d\d\d)+|({_GAP}\d\d\d)+)|[1-9]\d?({group}\d\d)+{group}\d\d\d"
    number = rf"(?i)^[-+]?((({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?|inf|infinity)$"
    return pc.match_substring_regex(values, number)


def decimal_shown(values: pa.Array) -> str | None:
    """The decimal mark under which more of the values are numbers, if there is one."""
    points, commas = (pc.sum(_fits(values, mark), min_count=0).as_py() for mark in ".,")
    return None if points == commas else "." if points > commas else ","


def plain_numbers(cells: pa.Array) -> pa.Array | None:
    """The cells as integers or else floats, if all are spelled the way a program writes them."""
    for dtype in pa.int64(), pa.float64():
        try:
            cells[:50].cast(dtype)  # A cast that fails is slow, so let it fail early.
            return cells.cast(dtype)
        except pa.ArrowInvalid:
            continue
    return None


def is_exact(numbers: pa.Array) -> bool:
    """Whether the numbers are small enough for a float to hold all their whole digits."""
    return all(abs(end.as_py() or 0) < 2**53 for end in pc.min_max(numbers).values())


def narrowed(numbers: pa.Array) -> pa.Array:
    """Floats as integers, if all are whole."""
    is_whole = is_exact(numbers) and pc.all(pc.equal(pc.floor(numbers), numbers)).as_py()
    return numbers.cast(pa.int64()) if is_whole else numbers


def zero_led(cells: pa.Array) -> list[str]:
    """Up to two spellings such as 007."""
    # Comparing is quicker than matching, and "0" and "0.5" sort before "00".
    distinct = pc.unique(cells.filter(pc.and_(pc.greater_equal(cells, "00"), pc.less(cells, "1"))))
    return list(distinct.filter(pc.match_substring_regex(distinct, r"^0[\dxX]"))[:2].to_pylist())


def are_codes(cells: pa.Array, numbers: pa.Array) -> bool:
    """Whether reading as numbers would lose digits: leading zeros, or more than a float holds."""
    if padded := zero_led(cells):
        # One such number is a slip of the hand, unless all have one length, as postcodes do.
        lengths = pc.min_max(pc.utf8_length(cells))
        is_one_of_many = len(padded) == 1 and pc.count_distinct(cells).as_py() > _MANY_NUMBERS
        return not is_one_of_many or lengths["min"] == lengths["max"] or not padded[0].isdecimal()
    exact = numbers.type == pa.int64() and not cells.null_count
    if exact or is_exact(numbers):
        return False
    return pc.all(pc.match_substring_regex(cells, r"^[-+]?\d+$")).as_py()


def _without_unit(values: pa.Array, known: str | None) -> tuple[pa.Array, str]:
    """Nearly all must have one unit, or at least half with the others bare. Any may have a `known` one."""
    not_bare = values.filter(pc.invert(pc.match_substring_regex(values, r"^[-+]?[\d.,]+$")))
    if not len(not_bare) or not (found := _UNIT.fullmatch(not_bare[0].as_py())):
        return values, ""
    unit = next(filter(None, found.groups()))
    spaced = rf"[\s\p{{Z}}]*\Q{unit}\E" + (r"[\s\p{Z}]*" if found[1] else "$")
    count = pc.sum(pc.match_substring_regex(not_bare, spaced)).as_py()
    n_values = len(values) - values.null_count
    if unit != known and count <= 0.9 * n_values and not count == len(not_bare) >= n_values / 2:
        return values, ""
    return pc.replace_substring_regex(values, spaced, "", max_replacements=1), unit


def _detection_limit(values: pa.Array) -> str | None:
    """A value such as <0.5, if it stands among measurements and not among levels such as 1, 2, >2."""
    is_limit = pc.match_substring_regex(values, _LIMIT + r"-?[.,]?\d")
    if not pc.any(is_limit).as_py():
        return None
    bare = values.filter(pc.match_substring_regex(values, r"^-?[\d.,]+$"))
    are_measured = len(bare) > _MANY_NUMBERS or pc.any(pc.match_substring_regex(bare, "[.,]")).as_py()
    return str(values.filter(is_limit)[0]) if are_measured else None


def parse_numbers(
    values: pa.Array, decimal: str | None, usual: str | None, known_unit: str | None = None
) -> Parsed:
    """Numbers as people write them, null for anything else, notes, and the decimal mark if they show one.

    Without a `decimal` the values choose it, and where they can't (1,234), the file's `usual` mark.
    """
    notes = []
    if pc.any(pc.match_substring_regex(values, "[０-９]")).as_py():
        values = pa.array([value.translate(_FULL_WIDTH) for value in values.to_pylist()])
        notes.append(messages.full_width_digits_read())
    if limit := _detection_limit(values):
        values = pc.replace_substring_regex(values, _LIMIT, "")
        notes.append(messages.limit_read_as_number(limit))
    values, unit = _without_unit(values, known_unit)
    if unit:
        notes.append(messages.unit_left_off(unit))
    values = pc.replace_substring(values, "−", "-")
    signed = pc.replace_substring_regex(values, r"^\((\d.*)\)$|^(\d.*)-$", r"-\1\2")
    if not signed.equals(values):
        notes.append(messages.accounting_negatives_read())
    mark = decimal or decimal_shown(signed)
    used: Overrides = {"decimal": mark} if mark else {}
    if mark is None:
        doubtful = pc.and_(_fits(signed, "."), pc.match_substring_regex(signed, "[.,]"))
        row = pc.index(doubtful, True).as_py()
        if row >= 0 and usual is None:
            raise CellProblem(
                row,
                messages.decimals_or_thousands,
                [
                    (messages.fix_decimal_comma(), {"decimal": ","}),
                    (messages.fix_decimal_point(), {"decimal": "."}),
                ],
            )
        mark = usual or "."
        if row >= 0 and pc.any(pc.match_substring(signed, _GROUPING[mark])).as_py():
            notes.append(messages.thousands_mark_assumed(_GROUPING[mark]))
    digits = pc.if_else(_fits(signed, mark), signed, None)
    digits = pc.replace_substring_regex(digits, rf"^\+|[{_GROUPING[mark]}]|{_GAP}", "")
    return Parsed(plain_numbers(pc.replace_substring(digits, ",", ".")), notes, used, unit)
