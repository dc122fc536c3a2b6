"""Write a file so that it is either wholly new or wholly as it was."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from forestviz.errors import DataError
from forestviz.text.messages.files import cannot_be_written
from forestviz.text.messages.projects import read_only


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream to a file beside `path`, which takes its place only once all of it is on the disk."""
    with _drafting(path) as (draft, real):
        with draft.open("xb") as stream:
            with suppress(OSError):  # There may be no earlier file, or no modes on this disk.
                shutil.copymode(real, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(real)


def check_writable(path: Path) -> None:
    """Raises what `replacing` would, as far as that can be known beforehand."""
    with _drafting(path) as (draft, real):
        if real.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if real.is_file():
            real.open("r+b").close()  # Windows refuses this while another program holds the file.
        draft.touch()


@contextmanager
def _drafting(path: Path) -> Iterator[tuple[Path, Path]]:
    """A name beside the file, which is free again afterwards, and the file itself."""
    real = path.expanduser().resolve()  # A link keeps pointing at the file.
    draft = real.with_name(f".{real.name[:40]}.{uuid.uuid4().hex[:8]}.part")
    try:
        if real.exists() and not os.access(real, os.W_OK):
            raise PermissionError(0, read_only())
        yield draft, real
    except OSError as error:
        has_earlier_file = os.path.isfile(real)  # noqa: PTH113 - Path's method raises if the name is too long.
        raise DataError(cannot_be_written(str(path), error, has_earlier_file)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def stamp_of(path: Path) -> str:
    """It changes whenever the file is written, and is empty if there is no file."""
    try:
        status = path.expanduser().stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)
