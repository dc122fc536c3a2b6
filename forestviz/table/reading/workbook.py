"""A sheet of an Excel or OpenDocument workbook as a grid."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from itertools import islice
from typing import Any

import pyarrow as pa
import python_calamine as calamine

from forestviz.errors import DataError
from forestviz.table.reading.contents import as_utf8
from forestviz.table.reading.grid import Grid, declared_kinds, named_columns, without_blank_rows
from forestviz.table.reading.heading import HEAD_ROWS, find_head
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.numbers import decimal_shown, narrowed
from forestviz.table.reading.options import Options
from forestviz.table.reading.problems import Fix, ImportProblem, ReadingLog
from forestviz.text.messages import reading as messages
from forestviz.text.messages.cells import sheet_place

_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_MOST_FIXES = 3


def read_workbook(data: bytes, name: str, options: Options, log: ReadingLog) -> Grid:
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if _PARTS.isdisjoint(archive.namelist()):
                    raise DataError(messages.not_a_table(name))
                check_size(unpacked=sum(part.file_size for part in archive.infolist()))
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet = _choose_sheet(book, name, options.sheet, log)
    except calamine.PasswordError:
        raise DataError(messages.has_password(name)) from None
    except (calamine.CalamineError, zipfile.BadZipFile, OSError) as error:
        if "limit exceeded" in str(error):
            raise DataError(messages.sheet_too_large(name)) from None
        raise DataError(messages.damaged(name, "workbook")) from None
    check_size(
        rows=sheet.height - 1, columns=sheet.width, unpacked=8 * sheet.total_height * sheet.total_width
    )
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    return _sheet_grid(rows, options, log)


def _choose_sheet(
    book: calamine.CalamineWorkbook, name: str, wanted: str | int | None, log: ReadingLog
) -> calamine.CalamineSheet:
    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    names = log.sheets = tuple(sheet.name for sheet in listed)
    if wanted is None:
        listed.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
        sheet = _first_table(book, [sheet.name for sheet in listed], name)
        log.decided["sheet"] = sheet.name
        if others := tuple(other for other in names if other != sheet.name):
            log.notes.append(messages.sheet_chosen(sheet.name, others))
        return sheet
    chosen = dict(enumerate(names)).get(wanted) if isinstance(wanted, int) else wanted
    fixes: list[Fix] = [
        (messages.fix_read_sheet(other), {"sheet": other}) for other in names if other != chosen
    ]
    if chosen is None or chosen not in names:
        raise ImportProblem(messages.no_such_sheet(str(wanted), names), fixes=fixes[:_MOST_FIXES])
    log.decided["sheet"] = chosen
    if not (sheet := _sheet(book, chosen)).height:
        raise ImportProblem(messages.empty_sheet(chosen), fixes=fixes[:_MOST_FIXES])
    return sheet


def _sheet(book: calamine.CalamineWorkbook, name: str) -> calamine.CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _first_table(book: calamine.CalamineWorkbook, names: list[str], name: str) -> calamine.CalamineSheet:
    """The first sheet with two rows of several cells, which a cover page lacks. Failing that, the longest."""
    others = []
    for sheet in (_sheet(book, title) for title in names):
        if sum(len(row) - row.count("") > 1 for row in sheet.to_python(nrows=HEAD_ROWS)) > 1:
            return sheet
        if sheet.height:
            others.append(sheet)
    if not others:
        raise DataError(messages.empty_file(name))
    return max(others, key=lambda sheet: sheet.height)


def _sheet_grid(rows: list[list[Any]], options: Options, log: ReadingLog) -> Grid:
    def written(start: int) -> Iterator[int]:
        return (at for at in range(start, len(rows)) if any(map(_text, rows[at])))

    start = next(written(options.skip_lines or 0), len(rows))
    top = [list(map(_text, row)) for row in rows[start : start + HEAD_ROWS]]
    head = find_head(top, lambda at: start + at + 1, options, log)
    header, body = head.names, start + head.body
    cells = list(zip(*rows[body:], strict=True)) or [()] * len(header)
    margin = next(
        at for at, column in enumerate(cells) if any(header[at : at + 1]) or any(map(_text, column))
    )
    usual = options.decimal or _decimal_of([cell for column in cells[:200] for cell in column[:200]])
    columns = [_column(column, options.decimal, usual) for column in cells[margin:]]

    def line_of(row: int) -> int:
        return next(islice(written(body), row, None)) + 1

    named = named_columns(without_blank_rows(columns, log.notes), header[margin:], line_of, options, log)
    kinds = declared_kinds(head, named, margin)
    return Grid(named, lambda row: sheet_place(line_of(row)), usual, kinds=kinds, has_header=bool(header))


def _decimal_of(cells: Sequence[Any]) -> str | None:
    return decimal_shown(pa.array([cell.strip() for cell in cells if isinstance(cell, str)], pa.string()))


def _column(cells: Sequence[Any], decimal: str | None, usual: str | None) -> pa.Array:
    """Numbers or dates if every cell is one, and otherwise text."""
    types = set(map(type, cells)) - {type(None)}
    if types <= {int, float}:
        return narrowed(pa.array([None if cell is None else float(cell) for cell in cells], pa.float64()))
    if types <= {date, datetime}:
        moments = [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
        return pa.array(moments, pa.timestamp("us"))
    # Numbers among text are spelled with the mark that the text will be read by, and so keep their values.
    mark = (decimal or _decimal_of(cells) or usual) if float in types else None
    return pa.array([_text(cell, mark or ".") or None for cell in cells], pa.string())


def _text(cell: object, decimal: str = ".") -> str:
    if isinstance(cell, str):
        return as_utf8(cell).decode().strip()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, calamine.CellError):
        return cell.value
    return "" if cell is None else str(cell)
