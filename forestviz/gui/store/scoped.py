"""A store whose listeners and jobs all run within a context, on whichever thread."""

from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager
from typing import Any

from PySide6.QtCore import QObject

from forestviz.gui.store import Store
from forestviz.gui.store.jobs import Deliver, JobRunner, Work
from forestviz.gui.store.state import Part
from forestviz.workers import Cancel


class _ScopedRunner(JobRunner):
    def submit(self, work: Work, deliver: Deliver, patient: bool = False) -> None:
        store = self.parent()
        assert isinstance(store, ScopedStore)
        scope = store.scope

        def scoped_work(cancel: Cancel) -> Iterator[Any]:
            with scope():
                results = work(cancel)
                yield from results if isinstance(results, Generator) else [results]

        def scoped_deliver(result: Any) -> None:
            with scope():
                deliver(result)

        super().submit(scoped_work, scoped_deliver, patient)


class ScopedStore(Store):
    runner_type = _ScopedRunner

    def __init__(self, parent: QObject, scope: Callable[[], AbstractContextManager[None]]) -> None:
        super().__init__(parent)
        self.scope = scope

    def new_inner(self) -> Store:
        return ScopedStore(self, self.scope)

    def update(self, **parts: Part) -> None:
        with self.scope():
            super().update(**parts)
