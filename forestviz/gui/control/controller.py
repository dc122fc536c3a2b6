"""The one object to which the window sends intents. Each of its parts has one job."""

from dataclasses import replace

from PySide6.QtCore import QObject

from forestviz.gui.control.building import Building
from forestviz.gui.control.compiling import Compiling
from forestviz.gui.control.deciding import Deciding
from forestviz.gui.control.history import History, RunCache
from forestviz.gui.control.io_queue import IoQueue
from forestviz.gui.control.layout_choices import LayoutChoices
from forestviz.gui.control.lessons import Lessons
from forestviz.gui.control.model_jobs import ModelJobs
from forestviz.gui.control.opening import Opener
from forestviz.gui.control.pinning import Pinning
from forestviz.gui.control.player import Player
from forestviz.gui.control.preparation import Preparation
from forestviz.gui.control.selection_changes import SelectionChanges
from forestviz.gui.control.setting_changes import SettingChanges
from forestviz.gui.control.settings_memory import SettingsMemory
from forestviz.gui.control.shown import ShownDeriver
from forestviz.gui.control.status import StatusMessages
from forestviz.gui.control.table_changes import TableChanges
from forestviz.gui.control.timeline import TimelineSteps
from forestviz.gui.control.training import Training
from forestviz.gui.control.view_choices import ViewChoices
from forestviz.gui.store import Store
from forestviz.gui.store.state import State, Status


class Controller(QObject):
    def __init__(self, store: Store, before: "Controller | None" = None) -> None:
        """`before` hands on its steps of Undo, its models and its settings, and `resume` does the rest."""
        super().__init__(store)
        self.store = store
        self.status = StatusMessages(store)
        self.view = ViewChoices(store)
        self.layout = LayoutChoices(store)
        self.selection = SelectionChanges(store)
        self.timeline = TimelineSteps(store, self.selection)
        self.player = Player(store, self.timeline)
        self.io_queue = IoQueue(store)
        self.compiling = Compiling(store)
        self.history: History = before.history if before else History()
        self.runs: RunCache = before.runs if before else RunCache()

        memory = SettingsMemory(store, before._memory if before else None)
        self._memory: SettingsMemory = memory
        self._jobs = ModelJobs(store)
        preparation = Preparation(store, self._jobs, memory, self.selection, self.view)
        self.training = Training(store, self._jobs, preparation, self.runs)
        self.opening = Opener(store, self._jobs, memory, self.training, self.history)
        self.table = TableChanges(store, preparation, self.training, self.selection, self.history)
        self.settings = SettingChanges(store, memory, self.training)
        self.pinning = Pinning(store, self.training, self.runs)
        self.deciding = Deciding(store)
        self.lesson = Lessons(store, self.opening, self.training, self.runs)
        self.building = Building(store, self.training, self.runs)
        self.opening.target_asked.connect(self.table.change_target)

        self._shown = ShownDeriver(store)
        store.derive_with(self._derive)

    def _derive(self, state: State) -> State:
        """All that must follow from a change before any listener hears of it."""
        state = self.pinning.derive(state)
        state = self.deciding.derive(state)
        state = self._shown.derive(state)
        self.history.record(state.recipe, state.request.decision)
        return state

    def resume(self, before: "Controller") -> None:
        """Go on from a controller whose store has been closed."""
        state = before.store.state
        self.training.take_over(before.training)
        self.lesson.take_over(before.lesson)
        results = replace(state.results, evaluated=None)
        self.store.update(**vars(replace(state, results=results, status=Status())))

    def travel(self, steps: int) -> None:
        """Undo (-1) or redo (1)."""
        if (step := self.history.step(steps)) is None:
            return
        is_of_decision = step.decision != self.store.state.request.decision
        if is_of_decision:
            self.deciding.choose(step.decision)
        if not is_of_decision or step.recipe != self.store.state.recipe:
            self.training.adopt(step.recipe)

    def cancel(self) -> None:
        """The trees grown so far stay on show."""
        self._jobs.cancel()
        self.io_queue.cancel()
        self.compiling.cancel()
