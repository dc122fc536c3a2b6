"""Build a tree by hand: the columns to try at a leaf, and then the comparison with the algorithm's tree."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from forestviz.analysis.audit import Trial
from forestviz.analysis.lessons.building import Place, Progress, can_build, last_split, progress_at
from forestviz.analysis.lessons.markup import words
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.panels.lesson.choices import Choice, Choices
from forestviz.gui.store.state import State
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.children import MOST_BRANCHES, Children
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.rich_text import RichText
from forestviz.gui.widgets.sliders import JumpSlider
from forestviz.gui.widgets.text import Line, elide, literal, tip
from forestviz.text.descriptions.building import comparison, prompt, trial_name, trial_score
from forestviz.text.language import tr, trn
from forestviz.text.messages.lessons import building_needs_one_tree

_COLUMNS_AT_ONCE = 30
_NAME_WIDTH = 170


class Builder(QWidget):
    """`buttons` is for the panel to keep in sight."""

    wants_in_sight = Signal(object)  # A widget.

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self._building = controller.building
        self._watch = Watch()
        self._trying, self._comparing = (self._store.new_runner() for _ in range(2))
        self.progress: Progress | None = None
        self._size = 15
        self._n_listed = _COLUMNS_AT_ONCE
        self.prompt = RichText(bold=True)
        self.columns = Choices()
        self.more = flat_button("")
        self.remark = RichText()
        self.setLayout(column(self.prompt, self.columns, row(self.more, None), self.remark, spacing=6))

        self.branches = Children()
        self.cut = JumpSlider(Qt.Orientation.Horizontal)
        self.cut.setPageStep(1)
        self.cut.setAccessibleName(tr("The cut. The arrow keys move it."))
        self._cutting = boxed(row(Line(tr("Move the cut")), self.cut, margins=(0, 0, 0, 4)))
        self.undo = flat_button(tr("Undo"), tr("Undo the last split"))
        self.skip = flat_button(tr("Skip this leaf"), tr("Leave it as it is, and go to the next mixed leaf"))
        self.stop = flat_button(tr("Compare now"), tr("Stop here, and see the algorithm's tree beside yours"))
        self.use = QPushButton()
        self.go_on = QPushButton(tr("Go to a mixed leaf"))
        self.compare = QPushButton(tr("Compare with the algorithm"))
        self.resume = QPushButton(tr("Continue building"))
        for button in (self.use, self.go_on, self.compare):
            button.setObjectName("primary")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for link in (self.undo, self.skip, self.stop, self.more):
            link.setObjectName("link")
        self.use.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._links = boxed(row(self.undo, self.skip, None, self.stop, spacing=2))
        main = self.use, self.go_on, self.compare, self.resume
        self.buttons = boxed(column(self.branches, self._cutting, *main, self._links, spacing=2))

        self.columns.chosen.connect(self._try)
        self.cut.valueChanged.connect(self._move_cut)
        self.more.clicked.connect(self._list_more)
        self.use.clicked.connect(self._use)
        self.undo.clicked.connect(self._building.undo)
        self.skip.clicked.connect(self._go_on)
        self.go_on.clicked.connect(self._go_on)
        self.stop.clicked.connect(self._building.compare)
        self.compare.clicked.connect(self._building.compare)
        self.resume.clicked.connect(self._building.go_on_building)
        self._store.changed.connect(self._refresh)
        self._refresh()

    def set_size(self, size: int) -> None:
        self._size = size
        for text in (self.prompt, self.remark):
            text.set_size(size)
        self._refresh()

    def _refresh(self) -> None:
        state = self._store.state
        run, routed, pinned = state.results.full_run, state.shown.routed, state.results.pinned
        if self._watch("step", state.layout.lesson):
            self.progress, self._n_listed = None, _COLUMNS_AT_ONCE
        self.setVisible(state.layout.builds)
        self.buttons.setVisible(state.layout.builds and run is not None and can_build(run))
        if not state.layout.builds or run is None:
            self._trying.cancel()
            self._comparing.cancel()
            return
        if self._watch("comparison", run, pinned):
            self._comparing.cancel()
            self.remark.show_text(() if can_build(run) else words(building_needs_one_tree()))
            if pinned is not None and can_build(run) and pinned.model.classes == run.model.classes:
                self._comparing.submit(partial(comparison, run, pinned), self._show_comparison)
        if routed is not None and routed.whole.kept is run.model.trees[0] and can_build(run):
            tried = state.layout.attempt.tried.get(Place.of(routed, state.node), {})
            if state.view.candidate is not None:  # The step itself may have named one.
                tried = {**tried, state.view.candidate: state.view.candidate_cut}
            if self._watch("progress", state.layout.lesson, routed, state.node, tried):
                self._trying.submit(partial(progress_at, routed.whole, state.node, tried), self._take)
        self._draw(state, is_building=pinned is None and can_build(run))

    def _take(self, progress: Progress) -> None:
        """The buttons below grow with a trial, and may then hide its column."""
        before, self.progress = self.progress, progress
        self._refresh()
        chosen = [each for each in self.columns.buttons if each.isVisible() and each.choice.mark]
        if chosen or (before is not None and before.node != progress.node):
            self.wants_in_sight.emit(next(iter(chosen), self.prompt))

    def _show_comparison(self, paragraphs: list[str]) -> None:
        self.remark.show_text(words(*paragraphs))
        self.wants_in_sight.emit(self.remark)

    def _draw(self, state: State, is_building: bool) -> None:
        progress = self.progress if is_building else None
        is_open = progress is not None and progress.is_open
        has_next = progress is not None and progress.next_open is not None
        self.prompt.show_text(() if progress is None else words(prompt(progress)))
        names = progress.routed.dataset.schema.names if progress is not None and is_open else []
        chosen = state.view.candidate
        self.columns.show_choices(
            [self._choice(name, chosen) for name in names[: self._n_listed]], self._size - 1
        )
        n_more = min(len(names) - self._n_listed, _COLUMNS_AT_ONCE)
        self.more.setVisible(n_more > 0)
        self.more.setText(trn("Show {count} more column", "Show {count} more columns", max(n_more, 0)))

        trial = None if progress is None else progress.trials.get(chosen or "")
        self._show_trial(state, trial)
        name = literal(elide(chosen or "", theme.font(13, True), _NAME_WIDTH))
        self.use.setText(tr("Try a column") if trial is None else tr("Use {column}", column=name))
        self.use.setEnabled(trial is not None and trial.flaw is None)
        self.use.setToolTip(tip("" if trial is None or trial.flaw is None else str(trial.flaw)))
        self.undo.setEnabled(last_split(state.request.settings.edits) is not None)
        self.use.setVisible(is_open)
        self.go_on.setVisible(has_next and not is_open)
        self.skip.setVisible(has_next and is_open)
        self.compare.setVisible(progress is not None and not is_open and not has_next)
        self.stop.setVisible(is_open or has_next)
        self._links.setVisible(is_building)
        self.resume.setVisible(not is_building)

    def _show_trial(self, state: State, trial: Trial | None) -> None:
        """The dots show the branches themselves."""
        branches = () if trial is None or "dots" in state.layout.panes else trial.branches
        self.branches.setVisible(0 < len(branches) <= MOST_BRANCHES)
        if self.progress is None or trial is None or trial.split is None:
            self._cutting.hide()
            return
        routed = self.progress.routed
        self.branches.show_branches(branches, tree_palette(routed), routed.weight_unit)
        cuts = self.progress.cuts.get(trial.split.column.name, np.empty(0))
        self._cutting.setVisible(len(cuts) > 1)
        if len(cuts) > 1 and not self.cut.isSliderDown():
            cut = trial.split.cut if state.view.candidate_cut is None else state.view.candidate_cut
            with QSignalBlocker(self.cut):
                self.cut.setMaximum(len(cuts) - 1)
                self.cut.setValue(int(np.searchsorted(cuts, cut or 0.0)))

    def _choice(self, name: str, chosen: str | None) -> Choice:
        assert self.progress is not None
        trial = self.progress.trials.get(name)
        score = "?" if trial is None else trial_score(self.progress.routed, trial)
        return Choice(words(trial_name(name, trial)), score, "chosen" if name == chosen else "")

    @property
    def _current(self) -> Progress | None:
        """None while the panel is still about another tree or node than the window."""
        state, progress = self._store.state, self.progress
        if progress is None or state.is_stale or (run := state.results.full_run) is None:
            return None
        return (
            progress if progress.routed.kept is run.model.trees[0] and progress.node == state.node else None
        )

    def _try(self, feature: int) -> None:
        """A second click on a column goes back to its best cut."""
        if (progress := self._current) is not None:
            state, name = self._store.state, progress.routed.dataset.schema[feature].name
            cut = state.layout.attempt.tried.get(progress.place, {}).get(name)
            self._building.try_column(progress.place, name, None if name == state.view.candidate else cut)

    def _move_cut(self, place: int) -> None:
        name = self._store.state.view.candidate
        if (progress := self._current) is not None and name is not None and name in progress.cuts:
            cuts = progress.cuts[name]
            self._building.try_column(progress.place, name, float(cuts[min(place, len(cuts) - 1)]))

    def _use(self) -> None:
        if self.use.hasFocus():  # It is about to be disabled, which would throw the focus far off.
            self.columns.buttons[0].setFocus()
        name, progress = self._store.state.view.candidate, self._current
        if progress is not None and name is not None and name in progress.trials:
            self._building.use_column(progress, name)

    def _go_on(self) -> None:
        if (progress := self._current) is not None and progress.next_open is not None:
            self._building.go_to(progress.next_open)

    def _list_more(self) -> None:
        self._n_listed += _COLUMNS_AT_ONCE
        self._refresh()
