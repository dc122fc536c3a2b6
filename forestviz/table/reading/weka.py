"""An ARFF file, the format of Weka and OpenML, as a grid."""

import re
from dataclasses import replace

import arff
import pyarrow as pa

from forestviz.errors import DataError
from forestviz.table.reading.grid import Grid, declared_grid
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.numbers import narrowed
from forestviz.table.reading.problems import Findings
from forestviz.table.schema import Kind
from forestviz.table.wording import quoted

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
_NUMERIC = ("numeric", "real", "integer")
_CAUSES = {
    arff.BadDataFormat: "does not have one value for each attribute",
    arff.BadNominalValue: "has a value that its attribute does not list",
    arff.BadNumericalValue: "has text where a number belongs",
    arff.BadAttributeType: "declares a type other than numeric, nominal, string or date",
}


def read_arff(text: str, found: Findings) -> Grid:
    lines = re.split(r"\r\n?|\n", text.rstrip())
    start = next((at for at, line in enumerate(lines, 1) if line.lstrip().lower().startswith("@data")), 0)
    if not start:
        raise DataError("The ARFF file has no @data line. Add one above the rows.")
    head, attributes = _plain_head(lines[:start])
    check_size(rows=len(lines) - start, columns=len(attributes))
    check_size(unpacked=8 * (len(lines) - start) * len(attributes))  # Sparse rows are filled in.
    try:
        rows = arff.load(head + lines[start:])["data"]
    except arff.ArffException as error:
        cause = _CAUSES.get(type(error), "is not valid ARFF")
        raise DataError(
            f"Line {error.line} {cause}: {quoted(lines[error.line - 1])}. Correct the line."
        ) from None
    columns = [
        (
            name,
            narrowed(pa.array(cells, pa.float64())) if kind == Kind.NUMBER else pa.array(cells, pa.string()),
            kind,
        )
        for (name, kind), cells in zip(attributes, zip(*rows, strict=True), strict=False)
    ]
    return replace(declared_grid(columns, found), spells_numbers=False)


def _plain_head(lines: list[str]) -> tuple[list[str], list[tuple[str, Kind]]]:
    """The lines above the rows as the library can read them, and the name and kind of each attribute.

    The library fails on dates, repeated names, empty lists and tabs, and cuts the decimals off integers.
    """
    head, attributes = [], []
    for line in lines:
        if declared := _ATTRIBUTE.match(line):
            name, spelled = declared[1], declared[2].strip()
            kind = Kind.CATEGORY
            if spelled.lower().startswith(_NUMERIC):
                kind, spelled = Kind.NUMBER, "numeric"
            elif not spelled.strip("{ }"):
                spelled = "string"
            elif spelled.lower().startswith("date"):
                kind, spelled = Kind.DATE, "string"
            attributes.append((name[1:-1].replace("\\'", "'") if name[0] in "'\"" else name, kind))
            line = f"@attribute a{len(attributes)} {spelled}"
        head.append("@relation table" if line.lstrip().lower().startswith("@relation") else line.strip())
    return head, attributes
