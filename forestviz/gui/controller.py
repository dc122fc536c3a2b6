"""What the user can ask for, and the background work that each request sets off."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from forestviz.analysis.flow import Flow
from forestviz.analysis.problem import Problem, prepare
from forestviz.analysis.run import Run, run_fit
from forestviz.analysis.scenes import SurfaceChoice
from forestviz.analysis.warmup import is_warm, warm_up
from forestviz.gui.state import Selection
from forestviz.gui.store import Store, Watch
from forestviz.learn.settings import Settings
from forestviz.learn.workers import Cancel
from forestviz.table.reading import ImportProblem, Pasted, load_table
from forestviz.table.roles import Origin, Question, Source
from forestviz.table.wording import plural

_QUICK_SECONDS = 3.0


class Controller(QObject):
    unclear = Signal(
        object, object
    )  # The Origin of a file that needs a decision, and how to open the result.

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.store, self._watch = store, Watch()
        self._compiling, self._loading, self._training, self._routing = (store.new_lane() for _ in range(4))
        self._remembered: dict[tuple[str, bool], Settings] = {}
        self._user_chose_when, self._is_compiled = False, is_warm()
        self._after_compiling: partial[None] | None = None
        self._last_finished: Run | None = None
        self._compiling.rested.connect(self._rest)
        self._loading.rested.connect(self._loaded)
        self._training.rested.connect(self._rest)
        self._training.failed.connect(self._restore_model)
        store.changed.connect(self._route_selected_tree)

    # Data

    def open(
        self, table: Path | Pasted | Source, target: str | None = None, settings: Settings | None = None
    ) -> None:
        """The open table stays until the new one has proved usable."""
        if not self._is_compiled:
            if self._after_compiling is None:
                self._compiling.submit(warm_up, self._compiled)
            self._after_compiling = partial(self.open, table, target, settings)
            self.store.update(
                activity="Compiling the tree builder. This happens once, and takes under a minute…"
            )
            return
        self._loading.submit(
            partial(_load, table, target, settings), partial(self._take_table, target, settings)
        )
        self.store.update(activity=f"Reading {table.name}…", progress=None, error="")

    def _compiled(self, _: None) -> None:
        self._is_compiled = True
        if self._after_compiling is not None:
            self._after_compiling()

    def _take_table(self, target: str | None, settings: Settings | None, problem: Problem | Origin) -> None:
        if isinstance(problem, Origin):
            self.unclear.emit(problem, partial(self.open, target=target, settings=settings))
            return
        settings = settings or self._settings_for(problem.question)
        self.store.update(selection=Selection(), surface=SurfaceChoice(), settings=settings)
        self._take_problem(True, problem)

    def ask(self, **changes: Any) -> None:
        """Change the target, task, columns or held-out share."""
        state = self.store.state
        if state.problem is None or state.question is None:
            return
        source, question = state.problem.source, replace(state.question, **changes)
        if question.target != state.question.target:
            weight = None if question.weight == question.target else question.weight
            classify = source.traits[question.target].is_classes
            question = replace(question, classify=classify, weight=weight)
        self._prepare(source, question, then_train=state.train_on_change)

    def _prepare(self, source: Source, question: Question, then_train: bool) -> None:
        self._loading.submit(lambda _: prepare(source, question), partial(self._take_problem, then_train))
        self.store.update(question=question, activity="Preparing the table…", progress=None, error="")

    def _take_problem(self, then_train: bool, problem: Problem) -> None:
        before, settings = self.store.state.problem, self.store.state.settings
        if (
            before is not None
            and before.source is problem.source
            and before.question.target != problem.question.target
        ):
            settings = _for_any_target(settings)
            self.choose_surface(axes=None)
        if settings.classify != problem.question.classify:
            settings = self._settings_for(problem.question)
        self._training.cancel()
        self.store.update(problem=problem, question=problem.question, settings=settings)
        if then_train:
            self.train()

    def _loaded(self) -> None:
        """If the request failed or was cancelled, the controls go back to what is open."""
        if (problem := self.store.state.problem) is not None:
            self.store.update(question=problem.question)
        self._rest()

    # Settings

    def _settings_for(self, question: Question, learner: str = "") -> Settings:
        """Each learner keeps its own settings for each task."""
        current = self.store.state.settings
        self._remembered[current.learner, current.classify] = _for_any_target(current)
        key = (learner or current.learner, question.classify)
        return self._remembered.get(key) or Settings.defaults(*key)

    def choose_learner(self, learner: str) -> None:
        if (question := self.store.state.question) is not None:
            self._use(self._settings_for(question, learner))

    def change_setting(self, name: str, value: Any) -> None:
        self._use(replace(self.store.state.settings, **{name: value}))

    def reset_settings(self) -> None:
        self._use(Settings.defaults(self.store.state.settings.learner, self.store.state.settings.classify))

    def _use(self, settings: Settings) -> None:
        self.store.update(settings=settings, error="")
        if self.store.state.train_on_change:
            self.train()

    def train_on_change(self, wanted: bool) -> None:
        self._user_chose_when = True
        self.store.update(train_on_change=wanted)
        if wanted and self.store.state.is_stale:
            self.train()

    # Training

    def train(self) -> None:
        state = self.store.state
        if state.problem is None or state.question is None:
            return
        if state.problem.question != state.question:  # It is still being prepared.
            self._prepare(state.problem.source, state.question, then_train=True)
            return
        self._training.submit(partial(run_fit, state.problem, state.settings), self._take_run)
        self.store.update(activity="Training…", progress=None, error="")

    def _take_run(self, run: Run) -> None:
        state, total = self.store.state, run.model.settings.n_estimators
        if not run.finished:
            noun = "tree" if run.model.trees_per_round == 1 else "round"
            done = f"{run.n_rounds:,} of {plural(total, noun)}"
            self.store.update(run=run, activity=f"Training: {done}", progress=run.n_rounds / total)
            return
        self._last_finished = run
        on_change = state.train_on_change if self._user_chose_when else run.seconds < _QUICK_SECONDS
        # The first model chooses the surface's columns. Later ones keep them, so that they can be compared.
        axes = state.surface.axes or (None if run.axes[1] is None else run.axes)
        self.store.update(run=run, train_on_change=on_change, surface=replace(state.surface, axes=axes))

    def _restore_model(self) -> None:
        self.store.update(run=self._last_finished or self.store.state.run)

    def cancel(self) -> None:
        """The trees grown so far stay on show."""
        self._loading.cancel()
        self._training.cancel()
        self._after_compiling = None
        self._compiling.cancel()

    def _rest(self) -> None:
        if not (self._loading.busy or self._training.busy or self._compiling.busy):
            self.store.update(activity="", progress=None)

    # Selection

    def select(self, **changes: Any) -> None:
        self.store.update(selection=replace(self.store.state.selection, **changes))

    def select_tree(self, index: int) -> None:
        state = self.store.state
        if state.run is not None and 0 <= index < len(state.run.model.trees) and index != state.tree_index:
            self.select(tree=index, path=())

    def select_node(self, node: int) -> None:
        if (flow := self.store.state.flow) is not None:
            self.select(path=flow.path_to(node), on_row=False)

    def select_row(self, table_row: int | None) -> None:
        self.select(row=table_row, on_row=table_row is not None)

    def choose_surface(self, **changes: Any) -> None:
        self.store.update(surface=replace(self.store.state.surface, **changes))

    def _route_selected_tree(self) -> None:
        state = self.store.state
        if (run := state.run) is None:
            return
        tree = run.model.trees[state.tree_index]
        show_pruned = state.show_pruned and tree.grown is not None
        if self._watch("tree", tree, show_pruned):
            work = partial(Flow, run.problem, run.model, state.tree_index, show_pruned)
            self._routing.submit(work, lambda flow: self.store.update(flow=flow))


def _for_any_target(settings: Settings) -> Settings:
    """Weights for named classes, which only Python can set, belong to one target."""
    return replace(settings, class_weight=None) if isinstance(settings.class_weight, tuple) else settings


def _load(
    table: Path | Pasted | Source, target: str | None, settings: Settings | None, cancel: Cancel
) -> Problem | Origin:
    """The problem, or the file's origin if reading it needs a decision."""
    if not isinstance(table, Source):
        origin = Origin(table, {})
        try:
            loaded = load_table(table)
        except ImportProblem:
            return origin
        if loaded.frame.shape[1] == 1:  # Most likely its separator was not found.
            return origin
        cancel.check()
        table = Source.of(table.name, loaded.frame, loaded.notes, origin)
    question = table.usual_question(target)
    cancel.check()
    return prepare(table, question if settings is None else replace(question, classify=settings.classify))
