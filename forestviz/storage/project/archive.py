"""The container: a zip of one JSON document and arrays in numpy's .npy format. Nothing is ever unpickled."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy

from forestviz.kernels.structs import Array
from forestviz.workers import give_way

Pieces = dict[str, Sequence[Array]]  # Arrays by name, each in pieces that are written end to end.
DOCUMENT = "project.json"
_SQUEEZED_BYTES = 1 << 24  # Compressing larger projects would take longer than writing them.


class Damage(Exception):
    """A part of the file is absent, or does not fit the rest."""


def require(condition: object, part: str) -> None:
    if not np.all(condition):  # type: ignore[call-overload]
        raise Damage(part)


def write_archive(stream: BinaryIO, document: bytes, arrays: Pieces) -> None:
    size = sum(piece.nbytes for pieces in arrays.values() for piece in pieces)
    method = zipfile.ZIP_DEFLATED if size < _SQUEEZED_BYTES else zipfile.ZIP_STORED
    with zipfile.ZipFile(stream, "w", method, compresslevel=1) as archive:
        archive.writestr(DOCUMENT, document)
        for name, pieces in arrays.items():
            shape = (sum(map(len, pieces)), *pieces[0].shape[1:])
            with archive.open(f"{name}.npy", "w", force_zip64=size > 1 << 30) as member:
                header = {
                    "descr": npy.dtype_to_descr(pieces[0].dtype),
                    "fortran_order": False,
                    "shape": shape,
                }
                npy.write_array_header_1_0(member, header)
                for piece in pieces:
                    member.write(np.ascontiguousarray(piece).reshape(-1).view(np.uint8).data)


@dataclass(frozen=True)
class Folder:
    """The arrays of an open project whose names start alike."""

    archive: zipfile.ZipFile
    prefix: str = ""
    fallback: "Folder | None" = None  # Where to read the arrays that it lacks.

    def __truediv__(self, name: str) -> "Folder":
        return Folder(self.archive, f"{self.prefix}{name}/")

    def __contains__(self, name: str) -> bool:
        return f"{self.prefix}{name}.npy" in self.archive.NameToInfo

    def read(self, name: str, kinds: str, shape: tuple[int | None, ...] = (None,)) -> Array:
        """`kinds` lists the numpy kinds allowed. None in `shape` allows any length."""
        if name not in self and self.fallback is not None:
            return self.fallback.read(name, kinds, shape)
        give_way()
        require(name in self, path := self.prefix + name)
        with self.archive.open(f"{path}.npy") as member:
            array = npy.read_array(member, allow_pickle=False)
            require(not member.read(1), path)  # Only reading to the end checks the sum.
        require(array.dtype.kind in kinds and array.ndim == len(shape), path)
        require([wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)], path)
        return np.require(array, array.dtype.newbyteorder("="), ["C", "A", "W"])


@contextmanager
def packing(arrays: Pieces, folder: str) -> Iterator[Pieces]:
    """Whatever is put into the new dictionary goes into that folder of `arrays`."""
    inner: Pieces = {}
    yield inner
    arrays.update({f"{folder}/{name}": pieces for name, pieces in inner.items()})
