"""An ARFF file, the format of Weka and OpenML, as a grid."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import pyarrow as pa

from forestviz.errors import DataError
from forestviz.table.reading.grid import Grid, declared_grid
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.numbers import narrowed
from forestviz.table.reading.problems import ReadingLog
from forestviz.table.schema import Kind
from forestviz.text.messages import reading as messages

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_KINDS = {
    **dict.fromkeys(("numeric", "real", "integer"), Kind.NUMBER),
    "string": Kind.CATEGORY,
    "date": Kind.DATE,
}


@dataclass
class _BadLine(Exception):
    explain: Callable[[int, str], str]  # Takes the line's number and its text.


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Kind
    levels: frozenset[str] = frozenset()
    default: str = "0"  # What a sparse row leaves out.

    def value(self, cell: str) -> str | float | None:
        if cell in ("?", ""):
            return None
        text = _unquoted(cell)
        if self.kind is Kind.NUMBER:
            try:
                return float(text)
            except ValueError:
                raise _BadLine(messages.arff_text_for_number) from None
        if self.levels and text not in self.levels:
            raise _BadLine(messages.arff_unlisted_value)
        return text


def read_arff(text: str, log: ReadingLog) -> Grid:
    lines = [_without_comment(line) for line in re.split(r"\r\n?|\n", text.rstrip())]
    start = next((at for at, line in enumerate(lines, 1) if line.lower().startswith("@data")), 0)
    if not start:
        raise DataError(messages.arff_without_data())
    n_rows, width = len(lines) - start, sum(bool(_ATTRIBUTE.match(line)) for line in lines[:start])
    check_size(rows=n_rows, columns=width, unpacked=8 * n_rows * width)  # Sparse rows are filled in.
    attributes: list[_Attribute] = []
    rows = []
    for number, line in enumerate(lines, 1):
        try:
            if line and number > start:
                rows.append(_row(line, attributes))
            elif line and number < start and not line.lower().startswith("@relation"):
                attributes.append(_attribute(line))
        except _BadLine as fault:
            raise DataError(fault.explain(number, line)) from None
    columns = [
        (each.name, _column(cells, each.kind), each.kind)
        for each, cells in zip(attributes, zip(*rows, strict=True), strict=False)
    ]
    return replace(declared_grid(columns, log), spells_numbers=False)


def _column(cells: tuple[str | float | None, ...], kind: Kind) -> pa.Array:
    return narrowed(pa.array(cells, pa.float64())) if kind is Kind.NUMBER else pa.array(cells, pa.string())


def _without_comment(line: str) -> str:
    kept = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (kept[0] if kept else line).strip()


def _unquoted(cell: str) -> str:
    if len(cell) < 2 or cell[0] not in "'\"" or cell[-1] != cell[0]:
        return cell
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), cell[1:-1])


def _between_commas(text: str) -> list[str]:
    return [cell.strip() for cell in _BETWEEN_COMMAS.findall(text)]


def _attribute(line: str) -> _Attribute:
    if not (declared := _ATTRIBUTE.match(line)):
        raise _BadLine(messages.arff_invalid_line)
    name, spelled = _unquoted(declared[1]), declared[2]
    if spelled.startswith("{"):
        listed = spelled.strip("{ }")
        cells = _between_commas(listed) if "," in listed else [*_WORD.findall(listed), listed]
        return _Attribute(name, Kind.CATEGORY, frozenset(map(_unquoted, cells)) - {""}, cells[0])
    for word, kind in _KINDS.items():
        if spelled.lower().startswith(word):
            return _Attribute(name, kind)
    raise _BadLine(messages.arff_unknown_type)


def _row(line: str, attributes: list[_Attribute]) -> list[str | float | None]:
    if line.endswith("}") and re.search(r"[\s,]\{[\d.]+\}$", line):
        raise _BadLine(messages.arff_row_weight)
    if line.startswith("{") and line.endswith("}"):
        cells = _filled_in(_WORD.findall(line[1:-1]), attributes)
    elif len(cells := _between_commas(line)) != len(attributes):
        cells = _WORD.findall(line)  # For Weka, any run of commas, tabs and spaces parts two values.
    if len(cells) != len(attributes):
        raise _BadLine(messages.arff_wrong_width)
    return [each.value(cell) for each, cell in zip(attributes, cells, strict=True)]


def _filled_in(words: list[str], attributes: list[_Attribute]) -> list[str]:
    """A sparse row lists pairs of a position and a value."""
    cells = [each.default for each in attributes]
    try:
        for position, cell in zip(words[::2], words[1::2], strict=True):
            cells[range(len(cells)).index(int(position))] = cell
    except ValueError:
        raise _BadLine(messages.arff_invalid_sparse_row) from None
    return cells
