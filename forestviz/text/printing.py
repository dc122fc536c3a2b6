"""Print to a stream whose encoding lacks some signs, as that of a pipe on Windows does."""

import codecs
import io
import sys

_ERROR_HANDLER = "forestviz.spell_in_ascii"
_SPELLINGS = str.maketrans(
    {
        "≤": "<=",
        "≥": ">=",
        "≠": "!=",
        "−": "-",
        "×": "x",
        "²": "^2",
        "±": "+/-",
        "…": "...",
        "“": '"',
        "”": '"',
    }
)


def _spell_in_ascii(error: UnicodeError) -> tuple[str | bytes, int]:
    if not isinstance(error, UnicodeEncodeError):  # A stream that captures the output is also read.
        return codecs.replace_errors(error)
    lacking = error.object[error.start : error.end]
    return lacking.translate(_SPELLINGS).encode("ascii", "backslashreplace"), error.end


codecs.register_error(_ERROR_HANDLER, _spell_in_ascii)


def accept_any_text(stream: object) -> None:
    """For a command's own streams. A library must leave them as its caller has set them."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors=_ERROR_HANDLER)


class PrintableText(str):
    """The exact text, which `print` never fails on: it gets `<=` if standard output has no `≤`."""

    def __str__(self) -> str:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        return self.encode(encoding, _ERROR_HANDLER).decode(encoding)

    def __format__(self, specification: str) -> str:
        """An f-string may be meant for a file, so it keeps the exact text."""
        return format(super().__str__(), specification)
