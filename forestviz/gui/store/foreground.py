"""A store for drawing without an event loop. Its jobs wait, and run on the caller's thread."""

from collections.abc import Generator

from forestviz.gui.store import RunnerKind, Store
from forestviz.gui.store.jobs import JobRunner


class _ForegroundRunner(JobRunner):
    def _start_soon(self) -> None:
        """A job is asked for in the middle of a change of state, which its result must not interrupt."""

    @property
    def busy(self) -> bool:
        return self._waiting is not None

    def run_waiting(self) -> None:
        job, self._waiting = self._waiting, None
        if job is not None:
            results = job.work(job.cancel)
            for result in results if isinstance(results, Generator) else [results]:
                job.deliver(result)


class ForegroundStore(Store):
    def new_runner(self, kind: RunnerKind = "picture") -> JobRunner:
        runner = _ForegroundRunner(self)
        self._runners[runner] = kind
        return runner

    def run_jobs(self) -> None:
        """Their errors are raised here."""
        for runner in self.findChildren(_ForegroundRunner):
            runner.run_waiting()
