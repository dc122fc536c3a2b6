"""How often slow work shows what it has so far."""

import time

_PAUSE = 0.3  # Seconds.


class Throttle:
    def __init__(self) -> None:
        self._shown = time.perf_counter()

    def is_due(self) -> bool:
        """True at most once a pause."""
        if time.perf_counter() - self._shown < _PAUSE:
            return False
        self._shown = time.perf_counter()
        return True
