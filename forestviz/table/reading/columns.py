"""Columns of cells as numbers, dates, times, months or levels."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forestviz.table.ordering import MOST_LEVELS, known_order, usual_order
from forestviz.table.reading.clock import times_or_months
from forestviz.table.reading.dates import parse_dates
from forestviz.table.reading.grid import Grid
from forestviz.table.reading.header_evidence import is_word
from forestviz.table.reading.limits import THREADED_ROWS
from forestviz.table.reading.numbers import (
    MARKERS,
    are_codes,
    decimal_shown,
    is_exact,
    parse_numbers,
    plain_numbers,
    zero_led,
)
from forestviz.table.reading.options import Options, Overrides
from forestviz.table.reading.problems import BadCell, CellProblem, ImportProblem, Parsed, ReadingLog, odd_cell
from forestviz.table.schema import Kind
from forestviz.text.facts import Fact
from forestviz.text.messages import cells as messages
from forestviz.text.messages.reading import fix_forget_kind, fix_read_as_header, kind_for_absent_column
from forestviz.workers import ThreadPool

_MARKERS = pa.array(sorted(MARKERS))
_FEW_LEVELS = 20


class _Typed(NamedTuple):
    values: np.ndarray | pd.api.extensions.ExtensionArray
    notes: Sequence[Fact] = ()  # On how the values were read.
    unit: str = ""


def check_kinds(names: Collection[str], options: Options) -> None:
    if unknown := options.kinds.keys() - set(names):
        known = {name: kind for name, kind in options.kinds.items() if name not in unknown}
        raise ImportProblem(
            kind_for_absent_column(str(min(unknown)), list(names)), [(fix_forget_kind(), {"kinds": known})]
        )


def typed_frame(grid: Grid, options: Options, log: ReadingLog) -> pd.DataFrame:
    check_kinds(grid.columns, options)
    usual = options.decimal or grid.decimal
    log.decided["day_first"] = options.day_first
    if grid.spells_numbers:
        log.decided["decimal"] = usual
    used: list[Overrides] = []

    def convert(name: str) -> _Typed:
        try:
            column = _convert(grid, name, options, used)
            return column._replace(values=_without_numbers(column.values, options.missing))
        except CellProblem as problem:
            cell = str(grid.columns[name][problem.position].as_py())
            row, explanation = grid.row_of(name, problem.position), problem.explain(cell)
            fixes = problem.fixes
            if grid.has_header and not row and is_word(cell):
                one_more = (log.decided.get("header_rows") or 1) + 1
                fixes = [(fix_read_as_header(), {"header_rows": one_more}), *fixes]
            located = ImportProblem(messages.in_cell(grid.place_of(row), name, explanation), fixes)
            located.cell = BadCell(name, problem.position, explanation)
            raise located from None

    is_long = len(next(iter(grid.columns.values()))) > THREADED_ROWS
    with ThreadPool(pa.cpu_count()) as pool:
        results = pool.map(convert, grid.columns) if is_long else map(convert, grid.columns)
        typed = dict(zip(grid.columns, results, strict=True))
    if grid.spells_numbers:
        log.decided["decimal"] = _agreed(used, "decimal", usual or ".")
    log.decided["day_first"] = _agreed(used, "day_first", options.day_first)
    for name, column in typed.items():
        for note in column.notes:
            log.note_column(note, name)
        if column.unit:
            log.units[name] = column.unit
    frame = pd.DataFrame({name: column.values for name, column in typed.items()}, copy=False)
    # A copy joins the columns into few blocks, which pandas wants of a wide frame.
    return frame.copy() if len(typed) > 50 else frame


def _without_numbers(values: Any, markers: Collection[str]) -> Any:
    """A marker such as -999 counts however the number is spelled."""
    numbers = [float(marker) for marker in markers if re.fullmatch(r"[-+]?\d{1,15}(\.\d*)?", marker)]
    if not numbers or values.dtype.kind not in "iuf":
        return values
    is_marked = np.isin(values, numbers)
    return np.where(is_marked, np.nan, values) if is_marked.any() else values


def _agreed(used: list[Overrides], choice: str, otherwise: object) -> Any:
    """What the columns that had to make a choice chose, or None if they differ."""
    first, *others = {each.get(choice) for each in used if choice in each} or {otherwise}
    return None if others else first


def _convert(grid: Grid, name: str, options: Options, used: list[Overrides]) -> _Typed:
    cells, kind = grid.columns[name], options.kinds.get(name) or grid.kinds.get(name)
    if cells.type != pa.string():
        if markers := [marker for marker in options.missing if marker != "?"]:
            cells = pc.if_else(pc.is_in(_spelled(cells), pa.array(markers)), None, cells)
        if kind in (None, Kind.DATE if pa.types.is_timestamp(cells.type) else Kind.NUMBER):
            return _Typed(_to_numpy(cells))
        cells = _spelled(cells)
    if kind in (None, Kind.NUMBER) and (numbers := _bare_numbers(grid, cells, options)) is not None:
        if numbers.type == pa.float64():
            used.append({"decimal": "."})
        return _Typed(_to_numpy(numbers))
    coded = cells.dictionary_encode(null_encoding="encode").combine_chunks()
    with suppress(CellProblem, _NeedsCounts):
        spellings = pa.chunked_array([coded.dictionary])
        distinct = _convert_text(grid, name, spellings, options, used, counted=False)
        return distinct._replace(values=distinct.values.take(coded.indices.to_numpy()))
    return _convert_text(grid, name, cells, options, used)


def _bare_numbers(grid: Grid, cells: pa.ChunkedArray, options: Options) -> pa.ChunkedArray | None:
    """Arrow's own reading of a column, if there is nothing in it to decide or to note."""
    if (options.decimal or grid.decimal) != "." or set(options.missing) - {"?"}:
        return None
    numbers = plain_numbers(cells)
    if numbers is None or numbers.null_count == len(numbers) or pc.any(pc.is_nan(numbers)).as_py():
        return None
    return None if zero_led(cells) or not is_exact(numbers) else numbers


class _NeedsCounts(Exception):
    """What a mixed column is depends on how often each spelling occurs."""


def _convert_text(
    grid: Grid,
    name: str,
    cells: pa.ChunkedArray,
    options: Options,
    used: list[Overrides],
    counted: bool = True,
) -> _Typed:
    """Unless `counted`, the cells are only the column's distinct spellings."""
    kind, usual = options.kinds.get(name) or grid.kinds.get(name), options.decimal or grid.decimal
    text = pc.utf8_trim_whitespace(cells).combine_chunks()
    text = pc.if_else(pc.is_in(text, pa.array(["", *options.missing])), None, text)
    if kind == Kind.CATEGORY:
        return _Typed(_categories(text))
    if kind == Kind.ORDERED:
        declared = [level for level in grid.orders.get(name, ()) if level not in ("", *options.missing)]
        return _Typed(_ordered(text, declared))
    marked = pc.is_in(text, _MARKERS)
    present = pc.if_else(marked, None, text)
    notes = [messages.marker_read_as_missing(marker) for marker in pc.unique(text.filter(marked)).to_pylist()]
    if (times := times_or_months(present, kind, name, options)) is not None:
        return _Typed(times, notes)
    if present.null_count == len(present):
        if notes and not kind:
            return _Typed(_categories(text))
        return _Typed(
            _to_numpy(present.cast(pa.timestamp("us") if kind == Kind.DATE else pa.float64())), notes
        )

    unit = ""
    values = plain_numbers(present) if kind != Kind.DATE and usual != "," else None
    if values is None:
        if not kind and not pc.any(pc.match_substring_regex(pc.unique(present), r"\p{Nd}")).as_py():
            return _Typed(_categories(text))
        values, parsing_notes, choice, unit = _parse_distinct(
            present, kind, options, usual, grid.units.get(name)
        )
        used.append(choice)
        notes += parsing_notes
    elif values.type == pa.float64():
        used.append({"decimal": "."})
        if not usual and grid.separator == ";" and not decimal_shown(present):
            notes.append(messages.point_read_as_decimal())
    is_date = pa.types.is_timestamp(values.type)
    odd = pc.and_(present.is_valid(), values.is_null())
    odd_count = pc.sum(odd).as_py()
    if not kind and not is_date and values.null_count < len(values) and are_codes(present, values):
        return _Typed(_categories(text), [] if odd_count else [messages.codes_kept_as_text()])
    if not odd_count:
        if not kind and not is_date and (padded := zero_led(present)):
            notes.append(messages.leading_zero_dropped(padded[0]))
        return _Typed(_to_numpy(values), notes, unit)
    if not counted and values.null_count < len(values):
        raise _NeedsCounts
    if kind or _are_slips(present.filter(odd), values.drop_null()):
        row = pc.index(odd, True).as_py()
        raise odd_cell(row, text[row].as_py(), Kind.DATE if is_date else Kind.NUMBER, name, options)
    is_mixed = len(values) - values.null_count >= odd_count
    note = messages.mixed_dates_read_as_text() if is_date else messages.mixed_numbers_read_as_text()
    return _Typed(_categories(text), [note] if is_mixed else [])


def _parse_distinct(
    present: pa.Array, kind: str | None, options: Options, usual: str | None, unit: str | None
) -> Parsed:
    """Numbers or dates, whichever more values are. Each spelling is parsed once."""
    coded = present.dictionary_encode()
    distinct, readings = coded.dictionary, []
    try:
        if kind != Kind.DATE:
            readings.append(parse_numbers(distinct, options.decimal, usual, unit))
        if kind == Kind.DATE or (not kind and 2 * readings[0].values.null_count > len(distinct)):
            readings.append(parse_dates(distinct, options.day_first))
    except CellProblem as problem:
        problem.position = pc.index(coded.indices, problem.position).as_py()
        raise
    best = min(readings, key=lambda reading: reading.values.null_count)
    return best._replace(values=best.values.take(coded.indices))


def _are_slips(odd: pa.Array, sound: pa.Array) -> bool:
    """Whether odd cells are mistakes among numbers or dates, and not levels as in 1, 2, 3, more."""
    odd_levels, sound_levels = len(pc.unique(odd)), len(pc.unique(sound))
    are_levels = pa.types.is_integer(sound.type) and sound_levels <= min(_FEW_LEVELS, len(sound) / 4)
    if are_levels and pc.all(pc.match_substring_regex(odd, r"^\pL\D+$")).as_py():
        return False
    if len(odd) == 1:
        return len(sound) > 1
    if sound_levels > _FEW_LEVELS:
        return odd_levels <= 3 or len(sound) >= 10 * len(odd)
    return odd_levels == len(odd) and len(sound) >= 4 * len(odd)


def _spelled(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    text = cells.cast(pa.string())
    is_date = pa.types.is_timestamp(cells.type)
    return pc.replace_substring_regex(text, r"( 00:00:00)?\.0+$", "") if is_date else text


def _to_numpy(values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """It can be written to. Arrow's own view of its memory cannot, and a copy is a fifth of a read's time."""
    if isinstance(values, pa.ChunkedArray) and values.num_chunks == 1:
        values = values.chunk(0)
    array = values.to_numpy(zero_copy_only=False)
    if isinstance(values, pa.Array) and array.size and array.dtype.kind in "if" and not array.flags.writeable:
        array = np.frombuffer(values.buffers()[1], array.dtype, array.size, values.offset * array.itemsize)
    return np.require(array, requirements="W")


def _categories(text: pa.Array) -> pd.Categorical:
    levels = pc.unique(text).drop_null().sort()
    if len(levels) <= MOST_LEVELS:  # Arrow sorts a long list far faster than Python.
        levels = pa.array(usual_order(levels.to_pylist()), pa.string())
    return _coded(text, levels)


def _ordered(text: pa.Array, declared: list[str]) -> pd.Categorical:
    present = pc.unique(text).drop_null().sort().to_pylist()
    return _coded(text, pa.array(declared or known_order(present) or present, pa.string())).as_ordered()


def _coded(text: pa.Array, levels: pa.Array) -> pd.Categorical:
    codes = pc.index_in(text, levels).fill_null(-1).to_numpy()
    return pd.Categorical.from_codes(codes, pd.Index(levels.to_pandas(), dtype="str"))
