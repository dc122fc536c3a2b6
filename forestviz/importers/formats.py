"""Tell a model file's format from its first bytes."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

_HEAD = 4096


class Format(Enum):
    XGBOOST_JSON = auto()
    XGBOOST_UBJ = auto()
    XGBOOST_BINARY = auto()
    XGBOOST_DUMP = auto()
    LIGHTGBM_TEXT = auto()
    LIGHTGBM_JSON = auto()
    SKOPS = auto()
    PICKLE = auto()


_PICKLE = rb"\x80[\x02-\x05]|ccopy_reg\n"
_SIGNATURES = {
    Format.XGBOOST_JSON: rb'\s*\{\s*("version"\s*:[^\]]*\]\s*,\s*)?"learner"\s*:\s*\{',
    Format.XGBOOST_UBJ: rb"\{[iUIlL]\0*\x07learner",
    Format.XGBOOST_BINARY: rb"(?s).{136,240}(\x06\0{7}gbtree|\x04\0{7}dart|\x08\0{7}gblinear)",
    Format.XGBOOST_DUMP: rb'(booster\[0\]:\s+)?0:(\[.*\] yes=|leaf=)|\s*\[\s*\{\s*"nodeid"\s*:\s*0',
    Format.LIGHTGBM_TEXT: rb"tree\r?\nversion=",
    Format.LIGHTGBM_JSON: rb'\s*\{\s*("name"\s*:\s*"tree"\s*,\s*"version"|"average_output")\s*:',
    Format.PICKLE: _PICKLE,
}
_COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x5d\0\0": lzma.open,
}
# For a file whose first bytes say nothing.
_SUFFIXES = {
    ".ubj": Format.XGBOOST_UBJ,
    ".skops": Format.SKOPS,
    ".pkl": Format.PICKLE,
    ".pickle": Format.PICKLE,
    ".joblib": Format.PICKLE,
}


def format_of(path: Path) -> Format | None:
    """None if it is no model file. Raises OSError if it cannot be read."""
    with path.open("rb") as file:
        head = file.read(_HEAD).removeprefix(b"\xef\xbb\xbf")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return kind
    if head.startswith(b"PK") and _is_skops(path):
        return Format.SKOPS
    if re.match(_PICKLE, _unpacked_head(path, head)):
        return Format.PICKLE
    return _SUFFIXES.get(path.suffix.lower())


def _is_skops(path: Path) -> bool:
    try:
        with ZipFile(path) as archive, archive.open("schema.json") as schema:
            return b'"__class__"' in schema.read(_HEAD)
    except (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error):
        return False


def _unpacked_head(path: Path, head: bytes) -> bytes:
    """In each of the ways that joblib compresses by itself. Empty if the file is not compressed."""
    try:
        for magic, opened in _COMPRESSIONS.items():
            if head.startswith(magic):
                with opened(path) as file:
                    return bytes(file.read(16))
        return zlib.decompressobj().decompress(head, 16)
    except (EOFError, OSError, lzma.LZMAError, zlib.error):
        return b""
