"""What a caller can decide in the reader's place."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from forestviz.errors import DataError
from forestviz.table.schema import Kind


class Overrides(TypedDict, total=False):
    """The fields of `Options`, as keyword arguments."""

    sheet: str | int | None
    encoding: str | None
    separator: str | None
    quotes: bool
    skip_lines: int | None
    header: bool | None
    header_rows: int | None
    drop_totals: bool
    decimal: str | None
    day_first: bool | None
    missing: Collection[str]
    kinds: Mapping[str, str]


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the reader."""

    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    quotes: bool = True
    skip_lines: int | None = None
    header: bool | None = None
    header_rows: int | None = None
    drop_totals: bool = True
    decimal: str | None = None
    day_first: bool | None = None
    missing: Collection[str] = ("?",)
    kinds: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        mark = self.separator
        if mark is not None and (len(mark.encode()) != 1 or mark in '"\r\n\0'):
            raise DataError(f"separator must be one ASCII character, not a quote or line end; got {mark!r}.")
        if self.decimal not in (None, ".", ","):
            raise DataError(f'decimal must be "." or ","; got {self.decimal!r}.')
        if self.skip_lines is not None and self.skip_lines < 0:
            raise DataError(f"skip_lines must be 0 or more; got {self.skip_lines}.")
        if self.header_rows is not None and self.header_rows < 1:
            raise DataError(f"header_rows must be 1 or more; got {self.header_rows}.")
        if isinstance(self.missing, str) or not all(isinstance(marker, str) for marker in self.missing):
            raise DataError(
                f'missing must be a list of strings, such as ["?", "-999"]; got {self.missing!r}.'
            )
        for name, kind in self.kinds.items():
            if kind not in list(Kind):
                raise DataError(f"The kind of {name!r} must be one of {', '.join(Kind)}; got {kind!r}.")
