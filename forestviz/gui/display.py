"""Find out whether Qt can open a window before it tries, since it aborts the process when it cannot."""

import ctypes
import os
import sys
import threading
from pathlib import Path

from forestviz.text.language import tr
from forestviz.text.spacing import run_together

_BASE_PACKAGES = "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0"
_X11_PACKAGES = "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
_OTHER_BINDINGS = ("PyQt5", "PyQt6", "PySide2")
LACKS_DISPLAY = "lacks_display"  # A property of an application that was started only to draw figures.


class DisplayError(RuntimeError):
    """No window can be opened, or Qt cannot be used at all."""


def check_qt() -> None:
    """Whether Qt can draw here. This must come before anything imports PySide6."""
    for binding in _OTHER_BINDINGS:
        if sys.modules.get(f"{binding}.QtCore") is not None:
            raise DisplayError(
                tr(
                    "{binding} is already loaded. forestviz uses PySide6, and two Qt bindings in one process "
                    "can crash it. Restart Python or the kernel, and set the environment variable "
                    "QT_API=pyside6 before Matplotlib or `%gui` loads Qt.",
                    binding=binding,
                )
            )
    if threading.current_thread() is not threading.main_thread():
        raise DisplayError(tr("Qt can draw only on Python's main thread."))
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise _missing_library(error, _BASE_PACKAGES) from error
    if not isinstance(QApplication.instance(), QApplication | None):
        raise DisplayError(tr("Qt has been started without widgets. Create a QApplication instead."))


def check_display() -> None:
    check_qt()
    from PySide6.QtWidgets import QApplication

    if (application := QApplication.instance()) is None:
        _check_platform()
    elif application.property(LACKS_DISPLAY):
        _check_platform()
        raise DisplayError(
            tr(
                "A plot started Qt when there was no display, and Qt cannot start again. "
                "Restart Python or the kernel to open a window."
            )
        )


def _check_platform() -> None:
    from PySide6.QtCore import QLibraryInfo

    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not sys.platform.startswith("linux") or platform not in ("", "xcb", "wayland"):
        return
    if platform != "xcb" and _has_wayland_socket():
        return
    if platform == "wayland" or not os.environ.get("DISPLAY"):
        raise _no_display(tr("There is no display."))
    try:
        ctypes.CDLL(
            str(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)) / "platforms/libqxcb.so")
        )
    except OSError as error:
        raise _missing_library(error, _X11_PACKAGES) from error
    if not _x_server_answers():
        raise _no_display(tr("The display {name} does not respond.", name=os.environ["DISPLAY"]))


def _no_display(cause: str) -> DisplayError:
    advice = tr(
        "Run it on a desktop or over `ssh -X`, or save a picture with --screenshot out.png. "
        "In Python, plot_tree, plot_surface, plot_error and plot_explanation draw without a display."
    )
    return DisplayError(run_together([cause, advice]))


def _missing_library(error: Exception, packages: str) -> DisplayError:
    if sys.platform != "linux":
        return DisplayError(
            tr(
                "Qt cannot load ({error}). forestviz needs Windows 10 version 1809 or later, or macOS 14 or "
                "later. If this computer has that, install forestviz again.",
                error=error,
            )
        )
    command = f"sudo apt install {packages}"
    return DisplayError(
        tr("Qt cannot load ({error}). On Debian or Ubuntu, run: {command}", error=error, command=command)
    )


def _has_wayland_socket() -> bool:
    name = os.environ.get("WAYLAND_DISPLAY")
    return bool(name and Path(os.environ.get("XDG_RUNTIME_DIR", ""), name).exists())


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    if failed:  # Otherwise it stays open. A server that loses its last client resets, and would refuse Qt.
        xcb.xcb_disconnect(connection)
    return not failed
