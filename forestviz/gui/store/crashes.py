"""Unexpected exceptions are logged and shown, and the window carries on."""

import logging
import sys
from collections.abc import Callable
from types import TracebackType

from platformdirs import user_log_path

from forestviz.errors import DataError, SettingError
from forestviz.text.language import tr

_log = logging.getLogger("forestviz")


def explain(error: BaseException) -> str:
    """A message for the user. Anything that they could not have caused is also written to the log."""
    if isinstance(error, DataError | SettingError):
        return str(error)
    if isinstance(error, MemoryError):
        return tr("There is not enough memory. Use fewer rows or trees, or limit their depth.")
    cause = f"{type(error).__name__}: {error}"
    try:
        path = user_log_path("forestviz", ensure_exists=True) / "forestviz.log"
        handler: logging.Handler = logging.FileHandler(path, encoding="utf-8")
        message = tr(
            "Something went wrong inside forestviz: {cause}. The details are in {path}.",
            cause=cause,
            path=path,
        )
    except OSError:
        handler = logging.StreamHandler()
        message = tr("Something went wrong inside forestviz: {cause}", cause=cause)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    _log.addHandler(handler)
    _log.error("Unexpected exception", exc_info=error)
    _log.removeHandler(handler)
    handler.close()
    return message


class CrashHook:
    """While installed, receives the exceptions that escape Qt's slots and event handlers."""

    def __init__(self, report: Callable[[BaseException], None]) -> None:
        self._report: Callable[[BaseException], None] | None = report
        self._previous, sys.excepthook = sys.excepthook, self

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        # A script's own exception, after `explore` has returned, must still end it with a traceback.
        is_ours = trace is not None and trace.tb_frame.f_globals.get("__name__", "") != "__main__"
        if self._report is not None and is_ours and isinstance(error, Exception):
            self._report(error)
        else:
            self._previous(kind, error, trace)

    def remove(self) -> None:
        self._report = None
        if sys.excepthook is self:
            sys.excepthook = self._previous
