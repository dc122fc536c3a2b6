"""What a caller can decide in the reader's place."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from forestviz.errors import DataError
from forestviz.table.schema import Kind
from forestviz.text.messages import reading as messages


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
            raise DataError(messages.bad_separator(mark))
        if self.decimal not in (None, ".", ","):
            raise DataError(messages.bad_decimal(self.decimal))
        if self.skip_lines is not None and self.skip_lines < 0:
            raise DataError(messages.override_too_small("skip_lines", 0, self.skip_lines))
        if self.header_rows is not None and self.header_rows < 1:
            raise DataError(messages.override_too_small("header_rows", 1, self.header_rows))
        if isinstance(self.missing, str) or not all(isinstance(marker, str) for marker in self.missing):
            raise DataError(messages.bad_missing(self.missing))
        for name, kind in self.kinds.items():
            if kind not in list(Kind):
                raise DataError(messages.bad_kind(name, list(Kind), kind))
