"""Open the window from the Start menu or from a project's file, where there is no console."""

import ctypes
import io
import sys
import traceback

_ERROR_ICON = 0x10
_MOST_LETTERS = 1500


def start() -> int:
    """pythonw has no standard streams, so a failure to start would otherwise show nothing at all."""
    sys.stdout = sys.stderr = printed = io.StringIO()
    try:
        from forestviz.cli import main

        exit_code = main()
    except Exception:
        traceback.print_exc()
        exit_code = 1
    if exit_code:
        ctypes.windll.user32.MessageBoxW(None, printed.getvalue()[-_MOST_LETTERS:], "forestviz", _ERROR_ICON)
    return exit_code


sys.exit(start())
