"""The container: a zip of one JSON document and arrays in numpy's .npy format. Nothing is ever unpickled."""

import zipfile
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy

from forestviz.kernels.records import Array

DOCUMENT = "project.json"
_SQUEEZED_BYTES = 1 << 24  # Compressing larger projects would take longer than writing them.


class Damage(Exception):
    """A part of the file is absent, or does not fit the rest."""


def require(condition: object, part: str) -> None:
    if not np.all(condition):  # type: ignore[call-overload]
        raise Damage(part)


def write_archive(stream: BinaryIO, document: bytes, arrays: dict[str, Sequence[Array]]) -> None:
    """Each array is given in pieces, which are written end to end."""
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


def read_array(
    archive: zipfile.ZipFile, name: str, kinds: str, shape: tuple[int, ...] | None = None
) -> Array:
    """`kinds` lists the numpy kinds allowed. Without `shape`, any one-dimensional array will do."""
    require(f"{name}.npy" in archive.NameToInfo, name)
    with archive.open(f"{name}.npy") as member:
        array = npy.read_array(member, allow_pickle=False)
        require(not member.read(1), name)  # Only reading to the end checks the sum.
    require(array.dtype.kind in kinds and array.shape == (shape or (array.size,)), name)
    return np.require(array, array.dtype.newbyteorder("="), ["C", "A", "W"])
