"""How a file wrote its values: its marks, its order of dates, its missing values and its units."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec
import pandas as pd

_ATTRIBUTE = "forestviz"


@dataclass(frozen=True)
class Conventions:
    """None is for a choice that the file did not have to make."""

    separator: str | None = None
    decimal: str | None = None
    day_first: bool | None = None
    missing: tuple[str, ...] | None = None  # Only if the user chose them.
    units: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, choices: Mapping[str, Any], units: Mapping[str, str]) -> "Conventions":
        """`choices` are the reader's overrides, and what it decided."""
        missing = tuple(choices["missing"]) if "missing" in choices else None
        return cls(
            choices.get("separator"), choices.get("decimal"), choices.get("day_first"), missing, dict(units)
        )

    @classmethod
    def attached_to(cls, frame: pd.DataFrame) -> "Conventions | None":
        text = frame.attrs.get(_ATTRIBUTE)
        return msgspec.json.decode(text, type=cls) if isinstance(text, str) else None

    def attach_to(self, frame: pd.DataFrame) -> pd.DataFrame:
        """As one string, because pandas copies `attrs` in every operation, and writes them to Parquet."""
        frame.attrs[_ATTRIBUTE] = msgspec.json.encode(self).decode()
        return frame
