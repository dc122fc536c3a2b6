"""Ends the marks on trees when another model takes their place."""

from PySide6.QtCore import QObject

from forestviz.gui.control.controller import Controller


class MarksExpiry(QObject):
    def __init__(self, controller: Controller, owner: QObject) -> None:
        super().__init__(owner)
        self._controller = controller
        self._run = controller.store.state.results.full_run
        self._marks = controller.store.state.view.marked_trees
        controller.store.changed.connect(self._notice)

    def _notice(self) -> None:
        """Marks that arrive together with a model, as a project's do, are its own."""
        state = self._controller.store.state
        run, marks = state.results.full_run, state.view.marked_trees
        have_expired = self._run is not None and run is not self._run and marks is self._marks
        self._run, self._marks = run, marks
        if marks and have_expired:
            self._controller.view.mark_trees(())
