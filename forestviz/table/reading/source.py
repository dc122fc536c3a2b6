"""A file as UTF-8 bytes."""

import codecs
import gzip
import io
import unicodedata
import zlib
from pathlib import Path
from typing import NamedTuple

import chardet

from forestviz.errors import DataError
from forestviz.table.reading.options import shown
from forestviz.table.reading.problems import Findings, Fix, ImportProblem

_MOST_BYTES = 8 << 30
_DETECTED_BYTES = 16 << 20  # Detection holds the GIL, so it must stay short on a huge file.
_OTHER_FORMATS = {".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".arff", ".json", ".jsonl"}


class Pasted(NamedTuple):
    """Text from the clipboard, such as cells copied in a spreadsheet."""

    text: str

    @property
    def name(self) -> str:
        return "pasted table"


def as_utf8(text: str) -> bytes:
    # An accent can be stored inside its letter or after it, and both must be one category.
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff")).encode(errors="replace")


def read_utf8(path: Path, encoding: str | None, found: Findings) -> bytes:
    name, data = shown(path.name), _unpacked(path)
    if not data:
        raise DataError(f"{name} is empty.")
    chosen = encoding or chardet.detect(data, max_bytes=_DETECTED_BYTES)["encoding"]
    if chosen is None or Path(path.name.lower().removesuffix(".gz")).suffix in _OTHER_FORMATS:
        raise DataError(f"Only CSV and TSV files are read, and {name} is neither. Save the table as CSV.")
    chosen = found.decided["encoding"] = "utf-8" if chosen == "ascii" else chosen
    detect: list[Fix] = [("Detect the encoding", {"encoding": None})] if encoding else []
    try:
        codec = codecs.lookup(chosen).name
        if codec == "utf-8" and data.isascii():
            return data
        text = data.decode(chosen)
    except LookupError:
        raise ImportProblem(
            f'There is no encoding {shown(chosen)}; try "utf-8" or "cp1252".', fixes=detect
        ) from None
    except UnicodeDecodeError as error:
        line = len((data[: error.start].decode(chosen, "replace").encode() + b".").splitlines())
        raise ImportProblem(
            f"Line {line} of {name} is not {chosen} text. Save the file as UTF-8.", "its encoding=", detect
        ) from None
    if not encoding and not codec.startswith("utf-8"):
        found.notes.append(f"The text is read as {chosen}. If letters look wrong, save the file as UTF-8.")
    return as_utf8(text)


def _unpacked(path: Path) -> bytes:
    too_large = DataError(
        f"{shown(path.name)} holds over {_MOST_BYTES >> 30} GB. Keep fewer rows or columns."
    )
    try:
        if path.is_dir():
            raise DataError(f"“{path}” is a folder. Choose a CSV or TSV file.")
        if path.stat().st_size > _MOST_BYTES:
            raise too_large
        data = path.read_bytes()
        if not data.startswith(b"\x1f\x8b"):
            return data
        unpacked = io.BytesIO()
        with gzip.open(io.BytesIO(data)) as stream:
            while unpacked.write(stream.read(1 << 24)):
                if unpacked.tell() > _MOST_BYTES:
                    raise too_large
        return unpacked.getvalue()
    except FileNotFoundError:
        raise DataError(f"There is no file “{path}”.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise DataError(f"{shown(path.name)} is a damaged or incomplete gzip file. Get a new copy.") from None
    except OSError as error:
        raise DataError(f"“{path}” cannot be opened: {error.strerror}.") from None
