"""Fill the kernel cache from other processes, because compiling holds the GIL and would freeze the window.

A thread that calls a kernel meanwhile waits for that kernel alone, and its step then starts at once.
"""

import atexit
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from forestviz.kernels.cache import cache_folder
from forestviz.kernels.jit import BEFORE_COMPILING
from forestviz.workers import Cancel, Cancelled

# The steps of `warmup`, most urgent first, with about how many functions each compiles.
STEP_SIZES = {"PlainParams": 85, "others": 133, "GrowerParams": 130, "BoostingParams": 150}
_AT_ONCE = 2
_SHARE_OF_PARTS = 0.7  # Of a builder's time. The rest goes to optimising it as a whole.
_LOOK_SECONDS = 0.05
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


def _marker() -> Path:
    return cache_folder() / "complete"


def is_warm() -> bool:
    return _marker().exists()


def warm_up(cancel: Cancel) -> None:
    """Wait for every kernel. If a helper fails, its kernels compile on first use instead."""
    helpers = CompileHelpers()
    try:
        while helpers.is_running:
            cancel.check()
            time.sleep(_LOOK_SECONDS)
    finally:
        helpers.stop()


def start_python(script: str) -> subprocess.Popen[bytes]:
    setup = f"import gc, sys; gc.disable(); sys.path.insert(0, {str(Path(__file__).parents[2])!r})"
    # Without -P, a file such as random.py in the current folder would be imported, and so run.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"{setup}; {script}"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


class _Helper:
    def __init__(self, step: str, when_done: Callable[[], None]) -> None:
        self.process = start_python(f"from forestviz.analysis.warmup import run_step; run_step({step!r})")
        with suppress(psutil.Error):
            psutil.Process(self.process.pid).nice(_LOW_PRIORITY)
        self._size, self._started = STEP_SIZES[step], time.monotonic()
        self._expected_seconds, self._progress = float("inf"), 0.0
        threading.Thread(target=self._follow, args=(when_done,), daemon=True).start()

    def _follow(self, when_done: Callable[[], None]) -> None:
        with self.process as process:
            assert process.stdout is not None
            n_compiled = 0
            while process.stdout.read(1):
                n_compiled += 1
                share = _SHARE_OF_PARTS * min(n_compiled / self._size, 1)
                self._expected_seconds = (time.monotonic() - self._started) / share
        when_done()

    def progress(self) -> float:
        """From the pace so far. It never goes back, and never reaches 1."""
        share = (time.monotonic() - self._started) / self._expected_seconds
        self._progress = min(max(self._progress, share), 0.99)
        return self._progress


class CompileHelpers:
    """They start at once, and go on until every kernel is in the cache."""

    def __init__(self) -> None:
        self.is_running = True
        self._lock = threading.RLock()
        self._helpers: dict[str, _Helper] = {}
        self._awaited: list[str] = []  # A step for each thread that waits.
        self._n_releases = 0
        BEFORE_COMPILING.append(self._await_kernel)
        atexit.register(self.stop)
        self._go_on()

    def progress(self) -> float | None:
        """Of the slowest step that some thread waits for. None if none does."""
        with self._lock:
            return min((self._helpers[step].progress() for step in self._awaited), default=None)

    def release(self) -> None:
        """Cancel the work of the threads that wait."""
        self._n_releases += 1

    def stop(self) -> None:
        with self._lock:
            if self.is_running:
                self.is_running = False
                BEFORE_COMPILING.remove(self._await_kernel)
            for helper in self._helpers.values():
                helper.process.kill()

    def _go_on(self) -> None:
        with self._lock:
            for step in STEP_SIZES:
                if sum(each.process.returncode is None for each in self._helpers.values()) < _AT_ONCE:
                    self._start(step)
            outcomes = {helper.process.returncode for helper in self._helpers.values()}
            if outcomes == {0} and len(self._helpers) == len(STEP_SIZES):
                with suppress(OSError):
                    _marker().touch()
            if None not in outcomes:
                self.stop()

    def _start(self, step: str) -> None:
        if self.is_running and step not in self._helpers:
            self._helpers[step] = _Helper(step, self._go_on)

    def _await_kernel(self, name: str, is_cached: Callable[[], bool]) -> None:
        """The main thread calls only small kernels, and compiles those sooner than it could wait for them."""
        if threading.current_thread() is threading.main_thread():
            return
        step, n_releases = name.partition(".")[2] or "others", self._n_releases
        with self._lock:
            self._start(step)
            if step not in self._helpers:
                return
            self._awaited.append(step)
        try:
            while self._helpers[step].process.returncode is None and not is_cached():
                if self._n_releases != n_releases:
                    raise Cancelled
                time.sleep(_LOOK_SECONDS)
        finally:
            with self._lock:
                self._awaited.remove(step)
