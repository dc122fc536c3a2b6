"""The files of a lesson's pictures."""

from pathlib import Path

from PIL import Image

from forestviz.errors import DataError
from forestviz.text.messages import lessons as messages

_FORMATS = ("PNG", "JPEG", "GIF")  # None of these can name another file, as SVG can.
_MOST_PIXELS = 50_000_000


def picture_path(folder: Path, name: str) -> Path:
    """A lesson may come from anyone, so it can show only a picture in its own folder or below that."""
    try:
        is_relative = not Path(name).anchor
        if not is_relative or not (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
            raise DataError(messages.picture_outside(name))
        if not path.is_file():
            raise DataError(messages.no_such_picture(name))
        with Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height <= _MOST_PIXELS:
                return path
    except DataError:  # It is a ValueError too.
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        pass
    except (OSError, ValueError, RuntimeError):
        raise DataError(messages.unreadable_picture(name)) from None
    raise DataError(messages.picture_too_large(name))
