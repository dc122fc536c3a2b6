"""Refuse an output file before the work that would fill it."""

from collections.abc import Sequence
from pathlib import Path

from forestviz.errors import DataError
from forestviz.storage.atomic import check_writable
from forestviz.text.language import tr


def check_output(path: Path, suffixes: Sequence[str], inputs: Sequence[Path]) -> None:
    if path.suffix.lower() not in suffixes:
        raise DataError(
            tr(
                "The name “{name}” must end in one of these: {suffixes}",
                name=path,
                suffixes=" ".join(suffixes),
            )
        )
    check_writable(path)
    if any(_is_same_file(path, each) for each in inputs):
        raise DataError(
            tr("“{name}” is also an input, and would be replaced. Choose another name.", name=path)
        )


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.expanduser().samefile(other.expanduser())
    except OSError:
        return False
