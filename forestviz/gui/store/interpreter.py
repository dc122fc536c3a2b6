"""Settings of the Python interpreter that hold only while background jobs run."""

import gc
import sys

_SWITCH_SECONDS = 0.001  # The window waits this long for the GIL after each of its many calls to Qt.


class InterpreterTuning:
    """The first job changes the settings, and the last one to end puts the process's own back.

    The cyclic garbage collector is off meanwhile, since it would destroy stray widgets on whichever thread
    set it off.
    """

    def __init__(self) -> None:
        self._n_jobs = 0
        self._was_collecting = True
        self._usual_switch = 0.0

    def acquire(self) -> None:
        if not self._n_jobs:
            self._was_collecting = gc.isenabled()
            self._usual_switch = sys.getswitchinterval()
            gc.disable()
            sys.setswitchinterval(_SWITCH_SECONDS)
        self._n_jobs += 1

    def release(self) -> None:
        self._n_jobs -= 1
        if not self._n_jobs:
            # Python cuts the interval down to whole microseconds, so the exact value could lose one.
            sys.setswitchinterval(self._usual_switch + 1e-7)
            if self._was_collecting:
                gc.enable()


TUNING = InterpreterTuning()
