"""Copy the files that a lesson needs into its folder."""

import filecmp
import shutil
from itertools import count
from pathlib import Path

from forestviz.errors import DataError
from forestviz.storage.atomic import replacing
from forestviz.text.messages.files import cannot_be_opened, cannot_be_written


def copy_into(folder: Path, file: Path, name: str) -> str:
    """The name of the copy. It gets a number if another file has that name, and is not made twice."""
    try:
        with file.open("rb") as original:
            copy = _place_for(file, folder / name)
            if not copy.exists():
                make_folder(copy.parent)
                with replacing(copy) as stream:
                    shutil.copyfileobj(original, stream)
    except OSError as error:
        raise DataError(cannot_be_opened(str(error.filename or file), error)) from None
    return copy.relative_to(folder).as_posix()


def _place_for(file: Path, wanted: Path) -> Path:
    stem, dot, suffixes = wanted.name.partition(".")  # The reader needs both suffixes of a .csv.gz file.
    places = (wanted.with_name(f"{stem}-{n}{dot}{suffixes}") if n > 1 else wanted for n in count(1))
    return next(place for place in places if _is_free(place) or _is_copy(place, file))


def _is_free(path: Path) -> bool:
    return not (path.exists() or path.is_symlink())


def _is_copy(path: Path, file: Path) -> bool:
    filecmp.clear_cache()  # It would trust a file that was changed within one tick of the clock.
    return path.is_file() and not path.is_symlink() and filecmp.cmp(path, file, shallow=False)


def make_folder(folder: Path, mode: int = 0o777) -> None:
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise DataError(cannot_be_written(str(folder), error)) from None
