"""Decode JSON, and Universal Binary JSON (ubjson.org) as far as XGBoost writes it."""

import json
from struct import Struct
from struct import error as StructError
from typing import Any

import msgspec
import numpy as np

_FORMATS = {"i": ">b", "U": ">B", "I": ">h", "l": ">i", "L": ">q", "d": ">f", "D": ">d"}
_NUMBERS = {ord(marker): Struct(code) for marker, code in _FORMATS.items()}
_CONSTANTS = {ord("Z"): None, ord("T"): True, ord("F"): False}
_STRING, _ARRAY, _ARRAY_END, _OBJECT, _OBJECT_END, _TYPE, _COUNT = b"S[]{}$#"


def decode_json(contents: bytes | str) -> Any:
    try:
        return msgspec.json.decode(contents)
    except msgspec.DecodeError:  # The slower decoder also takes NaN and Infinity, which both libraries write.
        return json.loads(contents)


def decode_ubjson(contents: bytes) -> Any:
    """An array of one type of number becomes a numpy array. Damage raises ValueError or LookupError."""
    try:
        return _Decoder(contents).value()
    except StructError as error:
        raise ValueError(error) from error


class _Decoder:
    def __init__(self, contents: bytes) -> None:
        self._contents = contents
        self._at = 0

    def value(self) -> Any:
        marker = self._marker()
        if marker == _ARRAY:
            return self._array()
        if marker == _OBJECT:
            return self._object()
        if marker == _STRING:
            return self._string()
        return _CONSTANTS[marker] if marker in _CONSTANTS else self._number(marker)

    def _marker(self) -> int:
        self._at += 1
        return self._contents[self._at - 1]

    def _skips(self, marker: int) -> bool:
        is_next = self._contents[self._at] == marker
        self._at += is_next
        return is_next

    def _number(self, marker: int) -> Any:
        number = _NUMBERS[marker]
        self._at += number.size
        return number.unpack_from(self._contents, self._at - number.size)[0]

    def _count(self) -> int:
        count = self._number(self._marker())
        if not isinstance(count, int) or not 0 <= count <= len(self._contents) - self._at:
            raise ValueError(count)
        return count

    def _string(self) -> str:
        size = self._count()
        self._at += size
        return self._contents[self._at - size : self._at].decode()

    def _array(self) -> Any:
        if self._skips(_TYPE):
            dtype = _NUMBERS[self._marker()].format
            count = self._count() if self._skips(_COUNT) else 0
            numbers = np.frombuffer(self._contents, dtype, count, self._at)
            self._at += numbers.nbytes
            return numbers
        if self._skips(_COUNT):
            return [self.value() for _ in range(self._count())]
        items = []
        while not self._skips(_ARRAY_END):
            items.append(self.value())
        return items

    def _object(self) -> dict[str, Any]:
        if self._skips(_COUNT):
            return {self._string(): self.value() for _ in range(self._count())}
        members = {}
        while not self._skips(_OBJECT_END):
            key = self._string()
            members[key] = self.value()
        return members
