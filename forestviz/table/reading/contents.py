"""A file as bytes, and text as UTF-8."""

import codecs
import gzip
import io
import mmap
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import chardet
import numpy as np

from forestviz.errors import DataError
from forestviz.table.reading.limits import check_size
from forestviz.table.reading.problems import Fix, ImportProblem, ReadingLog
from forestviz.table.reading.records import Bytes
from forestviz.text.messages import reading as messages
from forestviz.text.messages.files import cannot_be_opened

_HUGE_BYTES, _DECODED_BYTES = 1 << 24, 1 << 22
_DETECTED_BYTES = 16 << 20  # Detection holds the GIL, so it must stay short on a huge file.
_PLAIN_BYTES = 1 << 18  # Of a file that is all ASCII, enough to tell that it is text.
_TELLING_BYTES = 4
_GZIP = b"\x1f\x8b"
_MARKUP = re.compile(r'\ufeff?\s*(<(\?xml|!doctype|html|table)\b|(\[\s*)?\{\s*"[^"]*"\s*:)', re.IGNORECASE)


class Pasted(NamedTuple):
    """Text from the clipboard, such as cells copied in a spreadsheet."""

    text: str

    @property
    def name(self) -> str:
        return messages.pasted_table_name()


def as_utf8(text: str) -> bytes:
    # An accent can be stored inside its letter or after it, and both must be one category.
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff")).encode(errors="replace")


def _detected(text: bytes) -> str | None:
    """A sign or two, as in °C, fit nearly every encoding, so only those in common use are considered then."""
    is_scant = np.count_nonzero(np.frombuffer(text, np.uint8) > 127) < _TELLING_BYTES
    era = chardet.EncodingEra.MODERN_WEB if is_scant else chardet.EncodingEra.ALL
    return chardet.detect(text, encoding_era=era, max_bytes=_DETECTED_BYTES)["encoding"]


def _telling_lines(blocks: Iterable[bytes]) -> bytes:
    """The lines that are not plain ASCII, since thousands of rows of numbers would drown out one header."""
    lines = bytearray()
    for block in blocks:
        if not _is_plain(block):
            lines += b"".join(line for line in block.splitlines(keepends=True) if not _is_plain(line))
        if len(lines) > _DETECTED_BYTES:
            break
    return bytes(lines)


def _blocks_of(data: Bytes) -> Iterator[bytes]:
    """A few megabytes of whole lines at a time."""
    start = 0
    while start < len(data):
        stop = data.find(b"\n", start + _DECODED_BYTES) + 1 or len(data)
        yield data[start:stop]
        start = stop


def _is_plain(text: bytes) -> bool:
    return text.isascii() and b"\0" not in text  # UTF-16 pads ASCII with zeros.


def _choose_encoding(
    top: Bytes, blocks: Iterable[bytes], name: str, encoding: str | None, log: ReadingLog
) -> str:
    """`top` is the start of a file, and `blocks` are all of it."""
    if not top:
        raise DataError(messages.empty_file(name))
    chosen = encoding or _detected(_telling_lines(blocks) or top[:_PLAIN_BYTES])
    if chosen is None or _MARKUP.match(top[:1000].decode(errors="replace")):
        raise DataError(messages.not_a_table(name))
    chosen = log.decided["encoding"] = "utf-8" if chosen == "ascii" else chosen
    try:
        b" ".decode(chosen, "ignore")
    except LookupError:
        raise ImportProblem(messages.no_such_encoding(chosen), _detect_again(not encoding)) from None
    if not encoding and not codecs.lookup(chosen).name.startswith("utf-8"):
        log.notes.append(messages.encoding_guessed(chosen))
    return chosen


def encoding_of(path: Path, encoding: str | None, log: ReadingLog) -> str:
    """As `decoded` would choose it, without holding the file in memory."""
    with opened(path) as stream:
        blocks = iter(lambda: stream.read(_DECODED_BYTES) + stream.readline(_DECODED_BYTES), b"")
        top = next(blocks, b"")
        return _choose_encoding(top, chain([top], blocks), path.name, encoding, log)


def _detect_again(is_detected: bool) -> list[Fix]:
    return [] if is_detected else [(messages.fix_detect_encoding(), {"encoding": None})]


def wrong_encoding(name: str, line: int, encoding: str, is_detected: bool) -> ImportProblem:
    return ImportProblem(messages.wrong_encoding(name, line, encoding), _detect_again(is_detected))


def decoded(data: Bytes, name: str, encoding: str | None, log: ReadingLog) -> Bytes:
    chosen = _choose_encoding(data, _blocks_of(data), name, encoding, log)
    codec = codecs.lookup(chosen).name
    if codec == "utf-8" and np.frombuffer(data, np.uint8).max() < 128:
        return data
    # Decoding holds the GIL, so it goes a few lines at a time. Only in UTF-8 is a line easy to find.
    is_utf8 = codec.startswith("utf-8")
    pieces, start = [], 0
    try:
        for block in _blocks_of(data) if is_utf8 else [data[:]]:
            pieces.append(block if is_utf8 and block.isascii() else as_utf8(block.decode(chosen)))
            start += len(block)
    except UnicodeDecodeError as error:
        line = len((data[: start + error.start].decode(chosen, "replace").encode() + b".").splitlines())
        raise wrong_encoding(name, line, chosen, not encoding) from None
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
    with _naming_the_cause(path):
        check_size(unpacked=path.stat().st_size)
        data = _contents(path)
        if data[:2] != _GZIP:
            return data
        whole = io.BytesIO()
        with gzip.open(io.BytesIO(data)) as stream:
            while whole.write(stream.read(1 << 24)):
                check_size(unpacked=whole.tell())
        return whole.getvalue()


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """A stream of the bytes that `unpacked` gives."""
    with _naming_the_cause(path), path.open("rb") as stream:
        yield gzip.GzipFile(fileobj=stream) if stream.peek(2)[:2] == _GZIP else stream


@contextmanager
def _naming_the_cause(path: Path) -> Iterator[None]:
    try:
        if path.is_dir():
            raise DataError(messages.is_a_folder(str(path)))
        yield
    except FileNotFoundError:
        raise DataError(messages.no_such_file(str(path))) from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise DataError(messages.damaged(path.name, "gzip")) from None
    except OSError as error:
        raise DataError(cannot_be_opened(str(path), error)) from None
