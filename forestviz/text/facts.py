"""Something that a lower layer has found out, as data. It is put into words only when it is shown.

So logic never reads a sentence, and a project stores none.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import ParamSpec, get_type_hints

from msgspec import ValidationError, convert

Detail = str | bool | int | float | tuple[str, ...] | None
Details = ParamSpec("Details")

_WORDINGS: dict[str, Callable[..., str]] = {}


@dataclass(frozen=True)
class Fact:
    kind: str  # The name of the function that words it. Projects store it, so a new name needs a migration.
    details: tuple[tuple[str, Detail], ...] = ()  # That function's arguments, by name.

    def __str__(self) -> str:
        return _WORDINGS[self.kind](**dict(self.details))

    def is_a(self, declared: Callable[..., "Fact"]) -> bool:
        return self.kind == declared.__name__

    def with_details(self, **details: Detail) -> "Fact":
        return Fact(self.kind, tuple((dict(self.details) | details).items()))

    @classmethod
    def restored(cls, kind: str, details: Mapping[str, object]) -> "Fact":
        """A fact from a file. Raises `ValueError` unless its kind is declared, and takes those details."""
        try:
            types = get_type_hints(_WORDINGS[kind])
            restored = cls(
                kind, tuple((name, convert(value, types[name])) for name, value in details.items())
            )
            str(restored)
        except (LookupError, TypeError, ValueError, ValidationError) as error:
            raise ValueError(kind) from error
        return restored


def fact(wording: Callable[Details, str]) -> Callable[Details, Fact]:
    """Declare a kind of fact by the function that words it. Calling the result only records the details."""
    if _WORDINGS.setdefault(wording.__name__, wording) is not wording:
        raise ValueError(f"Two kinds of fact are named {wording.__name__}.")
    parameters = signature(wording)

    @wraps(wording)
    def record(*arguments: Details.args, **keywords: Details.kwargs) -> Fact:
        return Fact(wording.__name__, tuple(parameters.bind(*arguments, **keywords).arguments.items()))

    return record


@fact
def stored_text(text: str) -> str:
    """A sentence from a project of format 1, 2 or 3, which stored English."""
    return text
