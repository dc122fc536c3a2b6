"""A file as bytes, and text as UTF-8."""

import codecs
import gzip
import io
import mmap
import re
import unicodedata
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import chardet
import numpy as np

from forestviz.errors import DataError
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.problems import Findings, Fix, ImportProblem
from forestviz.table.reading.records import Bytes
from forestviz.text.phrases import quoted

_HUGE_BYTES, _DECODED_BYTES = 1 << 24, 1 << 22
_DETECTED_BYTES = 16 << 20  # Detection holds the GIL, so it must stay short on a huge file.
_PLAIN_BYTES = 1 << 18  # Of a file that is all ASCII, enough to tell that it is text.
_TELLING_BYTES = 4
_MARKUP = re.compile(r'\ufeff?\s*(<(\?xml|!doctype|html|table)\b|(\[\s*)?\{\s*"[^"]*"\s*:)', re.IGNORECASE)


class Pasted(NamedTuple):
    """Text from the clipboard, such as cells copied in a spreadsheet."""

    text: str

    @property
    def name(self) -> str:
        return "pasted table"


def as_utf8(text: str) -> bytes:
    # An accent can be stored inside its letter or after it, and both must be one category.
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff")).encode(errors="replace")


def not_a_table(name: str) -> DataError:
    return DataError(
        f"{quoted(name)} is not a CSV, TSV, Excel, ODS, Parquet, ARFF, SPSS, Stata or SAS file. "
        "Save the table as one of these."
    )


def damaged(name: str, noun: str) -> DataError:
    return DataError(f"{quoted(name)} is a damaged or incomplete {noun}. Get a new copy.")


def _detected(text: bytes) -> str | None:
    """A sign or two, as in °C, fit nearly every encoding, so only those in common use are considered then."""
    is_scant = np.count_nonzero(np.frombuffer(text, np.uint8) > 127) < _TELLING_BYTES
    era = chardet.EncodingEra.MODERN_WEB if is_scant else chardet.EncodingEra.ALL
    return chardet.detect(text, encoding_era=era, max_bytes=_DETECTED_BYTES)["encoding"]


def _telling_lines(data: Bytes) -> bytes:
    """The lines that are not plain ASCII, since thousands of rows of numbers would drown out one header."""
    lines, start = bytearray(), 0
    while start < len(data) and len(lines) <= _DETECTED_BYTES:
        stop = data.find(b"\n", start + _DECODED_BYTES) + 1 or len(data)
        if not _is_plain(piece := data[start:stop]):
            lines += b"".join(line for line in piece.splitlines(keepends=True) if not _is_plain(line))
        start = stop
    return bytes(lines) or data[:_PLAIN_BYTES]


def _is_plain(text: bytes) -> bool:
    return text.isascii() and b"\0" not in text  # UTF-16 pads ASCII with zeros.


def decoded(data: Bytes, name: str, encoding: str | None, found: Findings) -> Bytes:
    if not data:
        raise DataError(f"{quoted(name)} is empty.")
    chosen = encoding or _detected(_telling_lines(data))
    if chosen is None or _MARKUP.match(data[:1000].decode(errors="replace")):
        raise not_a_table(name)
    chosen = found.decided["encoding"] = "utf-8" if chosen == "ascii" else chosen
    detect: list[Fix] = [("Detect the encoding", {"encoding": None})] if encoding else []
    start = 0
    try:
        codec = codecs.lookup(chosen).name
        if codec == "utf-8" and np.frombuffer(data, np.uint8).max() < 128:
            return data
        # Decoding holds the GIL, so it goes a few lines at a time. Only in UTF-8 is a line easy to find.
        pieces = []
        while start < len(data):
            stop = codec.startswith("utf-8") * (data.find(b"\n", start + _DECODED_BYTES) + 1) or len(data)
            piece = data[start:stop]
            pieces.append(
                piece if codec.startswith("utf-8") and piece.isascii() else as_utf8(piece.decode(chosen))
            )
            start = stop
    except LookupError:
        raise ImportProblem(
            f'There is no encoding {quoted(chosen)}; try "utf-8" or "cp1252".', fixes=detect
        ) from None
    except UnicodeDecodeError as error:
        line = len((data[: start + error.start].decode(chosen, "replace").encode() + b".").splitlines())
        raise ImportProblem(
            f"Line {line} of {quoted(name)} is not {chosen} text. Save the file as UTF-8.",
            "its encoding=",
            detect,
        ) from None
    if not encoding and not codec.startswith("utf-8"):
        found.notes.append(f"The text is read as {chosen}. If letters look wrong, save the file as UTF-8.")
    return b"".join(pieces)


def _contents(path: Path) -> Bytes:
    """A large file goes into huge pages, which the system hands out several times faster."""
    if (size := path.stat().st_size) < _HUGE_BYTES or not hasattr(mmap, "MADV_HUGEPAGE"):
        return path.read_bytes()
    data = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    with suppress(OSError):
        data.madvise(mmap.MADV_HUGEPAGE)
    with path.open("rb") as stream:
        return data if stream.readinto(data) == size and not stream.read(1) else path.read_bytes()


def unpacked(path: Path) -> Bytes:
    try:
        if path.is_dir():
            raise DataError(f"“{path}” is a folder. Choose a file.")
        check_size(unpacked=path.stat().st_size)
        data = _contents(path)
        if data[:2] != b"\x1f\x8b":
            return data
        whole = io.BytesIO()
        with gzip.open(io.BytesIO(data)) as stream:
            while whole.write(stream.read(1 << 24)):
                check_size(unpacked=whole.tell())
        return whole.getvalue()
    except FileNotFoundError:
        raise DataError(f"There is no file “{path}”.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise damaged(path.name, "gzip file") from None
    except OSError as error:
        raise DataError(f"“{path}” cannot be opened: {error.strerror}.") from None
