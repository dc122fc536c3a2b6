"""Keeps the pinned model's store in step with the window's, so that both models are looked at alike."""

from dataclasses import replace

from PySide6.QtCore import QObject

from forestviz.analysis.evaluation.decision_choice import DecisionChoice
from forestviz.gui.store import Store
from forestviz.gui.store.state import Part, State
from forestviz.gui.store.watch import Watch

_SHARED = {
    "request": ("selected_rows",),
    "view": (
        "selection",
        "surface",
        "expansion",
        "show_noise",
        "show_pruned",
        "n_rounds",
        "n_splits",
        "formula",
    ),
    "layout": ("presenting", "panes", "lesson", "controls"),
}


class PinnedMirror(QObject):
    def __init__(self, outer: Store, inner: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._outer = outer
        self._inner = inner
        self._watch = Watch()
        outer.changed.connect(self._copy_in)
        inner.changed.connect(self._copy_out)
        self._copy_in()

    def _copy_in(self) -> None:
        outer = self._outer.state
        if (pinned := outer.results.pinned) is None:
            return
        if self._watch("shared", _shared_fields(outer)) | self._watch("pinned", pinned):
            inner = self._inner.state
            request = replace(
                inner.request,
                task=pinned.dataset.task,
                settings=pinned.settings or outer.request.settings,
                decision=DecisionChoice.of(pinned),
            )
            results = replace(inner.results, dataset=pinned.dataset, full_run=pinned, pinned=pinned)
            self._inner.update(results=results, **_shared_parts(outer, into=replace(inner, request=request)))

    def _copy_out(self) -> None:
        inner = self._inner.state
        if self._watch("shared", _shared_fields(inner)):
            self._outer.update(**_shared_parts(inner, into=self._outer.state))
        if error := self._inner.state.status.error:
            self._inner.update(status=replace(self._inner.state.status, error=""))
            self._outer.update(status=replace(self._outer.state.status, error=error))


def _shared_fields(state: State) -> dict[str, dict[str, object]]:
    return {
        part: {name: getattr(getattr(state, part), name) for name in names} for part, names in _SHARED.items()
    }


def _shared_parts(source: State, into: State) -> dict[str, Part]:
    return {part: replace(getattr(into, part), **values) for part, values in _shared_fields(source).items()}
