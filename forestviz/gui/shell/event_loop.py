"""A window that is opened from a prompt answers only while the prompt lets Qt's event loop run."""

import sys
import warnings
from contextlib import suppress

from forestviz.text.language import tr


def start_event_loop() -> None:
    """In IPython and Jupyter this does what `%gui qt` does. A script runs the loop itself."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        if hasattr(sys, "ps1"):
            _warn(tr("The window cannot answer while Python waits at this prompt. Pass block=True."))
        return
    if not getattr(shell, "active_eventloop", None):  # Another toolkit's loop is left to run.
        with suppress(RuntimeError, ImportError):  # Not every shell can run one.
            shell.enable_gui("qt")
    if not str(getattr(shell, "active_eventloop", None)).startswith("qt"):
        _warn(
            tr(
                "The window cannot answer, because Qt's event loop is not running. "
                "Run `%gui` to stop any other loop and then `%gui qt`, or pass block=True."
            )
        )


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=4)
