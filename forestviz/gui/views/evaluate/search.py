"""One button that searches for a better model, and the best that it has found."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QWidget

from forestviz.analysis.fit.dataset import TRAINING, Dataset, prepare
from forestviz.analysis.fit.recipe import Recipe
from forestviz.analysis.scoring.choice import ranking_score
from forestviz.analysis.scoring.text import score_text
from forestviz.analysis.tuning.budget import SECONDS
from forestviz.analysis.tuning.proposals import KEPT
from forestviz.analysis.tuning.search import Search, search
from forestviz.analysis.tuning.trial import Trial
from forestviz.errors import DataError, SettingError
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.parts.pane_job import Inputs, fits_slowly, results_or_fault
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.evaluate.learners import LearnersView
from forestviz.gui.widgets.boxes import boxed, column, row, scrolled
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import RIGHT, Line, Paragraph, caption, text_width, tip
from forestviz.learn.settings import Settings
from forestviz.text.descriptions.notes import joined
from forestviz.text.descriptions.settings import settings_text
from forestviz.text.descriptions.tuning import search_invitation, search_summary, short_settings_text
from forestviz.text.language import tr
from forestviz.workers import Cancel

_TICK_MS = 200
_BUTTON_PADDING = 38


def _search(
    dataset: Dataset, settings: Settings, score_key: str, is_imported: bool, cancel: Cancel
) -> Iterator[Search]:
    """Beside an imported model, ours gets test rows of its own, which the search must not see."""
    if is_imported:
        dataset = prepare(dataset.source, dataset.source.task_for_new_model(dataset.task))
    return search(dataset, settings, ranking_score(dataset, score_key), SECONDS, cancel, not is_imported)


class _TrialRow(QWidget):
    def __init__(self, is_best: bool) -> None:
        super().__init__()
        self.name = Line(size=12, bold=is_best)
        self.value = Line(size=13, bold=is_best, colour=theme.ACCENT if is_best else theme.INK, align=RIGHT)
        self.value.least_width = 100
        self.details = Line(size=11, colour=theme.MUTED)
        self.setLayout(column(row(self.name, None, self.value), self.details, spacing=0))

    def show_trial(self, name: str, trial: Trial, found: Search) -> None:
        self.name.set_text(name)
        self.value.set_text(score_text(found.score, trial.value))
        self.details.set_text(short_settings_text(trial.settings))
        self.setToolTip(tip(settings_text(trial.settings)))


class _FirstComparison(LearnersView):
    """It fills the pane until a search is asked for, if fits are so quick that nobody need ask for it."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, line_height=21)

    def _inputs(self, state: State) -> Inputs | None:
        return super()._inputs(state) if has_first_comparison(state) else None


def has_first_comparison(state: State) -> bool:
    return not theme.is_for_figure() and state.imported_run is None and not fits_slowly(state)


class SearchView(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self._runner = self._store.new_runner("pane")
        self._timer = QTimer(self, interval=_TICK_MS)  # It runs for as long as the search does.
        self._fault = ""
        self._began_on: Recipe | None = None
        self._began_on_imported = False
        self.found: Search | None = None
        self.invitation = Paragraph(muted=True)
        self.invitation.setContentsMargins(0, 4, 0, 10)
        self.start = QPushButton(tr("Find a better model"))
        self.best = _TrialRow(is_best=True)
        self.current = _TrialRow(is_best=False)
        self.caption = caption()
        self.bar = QProgressBar(textVisible=False, maximum=100)
        self.cancel = flat_button(tr("Cancel"))
        self.use = QPushButton(tr("Use this model"))
        self.again = flat_button(tr("Search again"))
        self.start.setObjectName("primary")
        self.use.setObjectName("primary")
        self.again.setObjectName("link")
        self._running = boxed(row(self.bar, self.cancel))
        self.learners = _FirstComparison(controller)
        texts = (self.invitation, self.best, self.current, self.caption, None)
        self._texts = scrolled(column(*texts, spacing=5, margins=(0, 4, 6, 0)))
        self._texts.setFrameShape(QFrame.Shape.NoFrame)
        buttons = self.start, self._running, row(self.use, None, self.again)
        self.setLayout(column(self.learners, self._texts, *buttons, spacing=4))
        self.start.clicked.connect(self._start)
        self.again.clicked.connect(self._start)
        self.cancel.clicked.connect(self._stop)
        self.use.clicked.connect(self._use)
        self._timer.timeout.connect(self._tick)
        self._runner.rested.connect(self._stop)
        self._store.changed.connect(self._notice)
        self._store.follow(self, self._refresh)

    def _is_imported(self) -> bool:
        dataset = self._store.state.results.dataset
        return dataset is not None and self._controller.runs.is_imported(dataset)

    def _start(self) -> None:
        state = self._store.state
        if (dataset := state.results.dataset) is None:
            return
        self._began_on = state.recipe
        self._began_on_imported = self._is_imported()
        work = partial(_search, dataset, state.request.settings, state.view.score, self._began_on_imported)
        self._runner.submit(partial(results_or_fault, work), self._take)
        self.bar.setValue(0)
        self._timer.start()
        self._take(None)

    def _tick(self) -> None:
        self.bar.setValue(min(round(100 * self._runner.age / SECONDS), 99))

    def _take(self, result: Search | DataError | SettingError | None) -> None:
        self.found = result if isinstance(result, Search) else None
        self._fault = str(result) if isinstance(result, Exception) else ""
        self._refresh()

    def _stop(self) -> None:
        """The best so far stays."""
        self._runner.cancel()
        self._timer.stop()
        self._refresh()

    def _use(self) -> None:
        if (recipe := self._best_recipe()) is not None:
            self._stop()
            self._controller.settings.adopt(recipe)

    def _best_recipe(self) -> Recipe | None:
        found = self.found
        return (
            None if found is None else Recipe(found.dataset.source, found.dataset.task, found.best.settings)
        )

    def _notice(self) -> None:
        """Even out of sight, a search ends when the rows, the weights or the constraints change."""
        recipe = self._store.state.recipe
        if self._began_on is None or not self._watch("recipe", recipe):
            return
        known = filter(None, (self._began_on, self._best_recipe()))
        if recipe is None or not any(_asks_the_same(recipe, each) for each in known):
            self._began_on = None
            self._take(None)
            self._stop()

    def _refresh(self) -> None:
        state, found = self._store.state, self.found
        is_running = self._timer.isActive()
        dataset = state.results.dataset
        has_test_rows = dataset is not None and bool(dataset.n_test)
        role = TRAINING if dataset is None else dataset.role
        invitation = search_invitation(role, has_test_rows, self._is_imported())
        if is_running:
            invitation = tr("Scoring the current settings…")
        self.invitation.set_text("" if found else self._fault or invitation)
        is_unasked = found is None and not is_running
        self.learners.setVisible(is_unasked and not self._fault and has_first_comparison(state))
        self._texts.setVisible(self.learners.isHidden())
        self.start.setVisible(is_unasked)
        self.start.setEnabled(dataset is not None and dataset.task == state.request.task)
        self._label_start()
        self._running.setVisible(is_running)
        self.again.setVisible(found is not None and not is_running)
        is_offered = found is not None and (found.best is not found.current or self._began_on_imported)
        is_in_use = state.recipe == self._best_recipe()
        self.use.setVisible(is_offered)
        self.use.setEnabled(not is_in_use)
        self.use.setText(tr("In use") if is_in_use else tr("Use this model"))
        self.best.setVisible(is_offered)
        self.current.setVisible(found is not None)
        self.caption.set_text("" if found is None else search_summary(found, is_running))
        if found is not None:
            self.caption.setToolTip(tip(joined(*found.notes)))
            self.best.show_trial(tr("Best so far") if is_running else tr("Best found"), found.best, found)
            is_current = state.recipe == self._began_on and not self._began_on_imported
            name = tr("Current model") if is_current else tr("Starting settings")
            self.current.show_trial(name, found.current, found)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label_start()

    def _label_start(self) -> None:
        """A narrow pane leaves the time to the tooltip."""
        whole = tr("Find a better model · about {seconds} s", seconds=SECONDS)
        fits = text_width(whole, theme.font(13, bold=True)) + _BUTTON_PADDING <= self.width()
        self.start.setText(whole if fits else tr("Find a better model"))
        self.start.setToolTip(tip(f"{whole}\n{self.invitation.text()}"))


def _asks_the_same(one: Recipe, other: Recipe) -> bool:
    return one[:2] == other[:2] and all(
        getattr(one.settings, name) == getattr(other.settings, name) for name in KEPT
    )
