"""Stop a command cleanly, so that it leaves no unfinished file."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from forestviz.workers import Cancel

_SIGNALS = (signal.SIGINT, signal.SIGTERM)  # Ctrl+C sends one, and a scheduler the other.


@contextmanager
def cancelled_by_interrupt(at_once: bool = True) -> Iterator[Cancel]:
    """Either signal raises `KeyboardInterrupt`, and also stops the work of other threads.

    Unless `at_once`, that waits until the work has looked at the `Cancel`.
    """
    cancel = Cancel()

    def interrupt(*_: object) -> None:
        cancel.set()
        if at_once:
            raise KeyboardInterrupt

    may_handle = threading.current_thread() is threading.main_thread()
    handlers = {each: signal.signal(each, interrupt) for each in _SIGNALS if may_handle}
    try:
        yield cancel
    except Exception as error:
        if cancel.flag[0]:  # It is `Cancelled`, or what compiled code made of the interrupt.
            raise KeyboardInterrupt from error
        raise
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
