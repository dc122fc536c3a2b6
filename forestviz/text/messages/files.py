"""Why the system will not let a file be opened or written."""

import errno
import os
import sys

from forestviz.text.language import tr
from forestviz.text.spacing import run_together


def cannot_be_opened(path: str, error: OSError) -> str:
    sentence = tr("“{path}” cannot be opened: {reason}.", path=path, reason=_reason(error))
    return run_together([sentence, *_advice(path, error)])


def cannot_be_written(path: str, error: OSError, has_earlier_file: bool = False) -> str:
    sentences = [tr("“{path}” cannot be written: {reason}.", path=path, reason=_reason(error))]
    if has_earlier_file:
        sentences.append(tr("The earlier file was not changed."))
    return run_together([*sentences, *_advice(path, error)])


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).rstrip(".。")


def _advice(path: str, error: OSError) -> list[str]:
    """Windows refuses a file that another program has open, in the same words as one that is protected."""
    refused = error.filename2 or error.filename or path
    is_file = os.path.isfile(refused)  # noqa: PTH113 - Path's method raises if the name is too long.
    if sys.platform == "win32" and error.errno == errno.EACCES and is_file:
        return [tr("It is probably open in another program, such as Excel. Close it there and try again.")]
    return []
