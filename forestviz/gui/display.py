"""Find out whether Qt can open a window before it tries, since it aborts the process when it cannot."""

import ctypes
import os
import sys
from pathlib import Path

from forestviz.text.language import tr

_BASE_PACKAGES = "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0"
_X11_PACKAGES = "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"


class DisplayError(RuntimeError):
    """No window can be opened."""


def check_display() -> None:
    try:
        from PySide6.QtCore import QLibraryInfo
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise _missing_library(error, _BASE_PACKAGES) from error
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if QApplication.instance() or not sys.platform.startswith("linux") or platform not in ("", "xcb"):
        return
    if not platform and os.environ.get("WAYLAND_DISPLAY"):
        return
    if not os.environ.get("DISPLAY"):
        raise _no_display(tr("There is no display."))
    try:
        ctypes.CDLL(
            str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)) / "platforms/libqxcb.so")
        )
    except OSError as error:
        raise _missing_library(error, _X11_PACKAGES) from error
    if not _x_server_answers():
        raise _no_display(tr("The display {name} does not answer.", name=os.environ["DISPLAY"]))


def _no_display(cause: str) -> DisplayError:
    advice = tr("Run it on a desktop or over `ssh -X`, or save a picture with --screenshot out.png.")
    return DisplayError(f"{cause} {advice}")


def _missing_library(error: Exception, packages: str) -> DisplayError:
    command = f"sudo apt install {packages}"
    return DisplayError(
        tr("Qt cannot load ({error}). On Debian or Ubuntu, run: {command}", error=error, command=command)
    )


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed
