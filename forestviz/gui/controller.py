"""What the user can ask for, and the background work that each request sets off."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from forestviz.analysis.flow import Flow
from forestviz.analysis.problem import Problem, prepare
from forestviz.analysis.recipe import Recipe
from forestviz.analysis.rows import RowSet
from forestviz.analysis.run import Run, run_fit
from forestviz.analysis.view import Focus, PageName, Selection, Unfolding, View
from forestviz.analysis.warmup import is_warm, warm_up
from forestviz.gui.errands import Errands
from forestviz.gui.history import History, RunCache
from forestviz.gui.loading import load, load_project, load_with_kind
from forestviz.gui.store import Store, Watch
from forestviz.learn.edits import Edit
from forestviz.learn.settings import Settings
from forestviz.storage.project import SUFFIX, Project
from forestviz.table.reading import Pasted
from forestviz.table.roles import Origin, Question, Source
from forestviz.table.schema import Kind
from forestviz.table.wording import plural

_QUICK_SECONDS = 3.0


class Controller(QObject):
    # The Origin of a file that needs a decision, and how to open the result.
    unclear = Signal(object, object)
    opened = Signal(object)  # The project's file, or None for a table.

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.store, self._watch = store, Watch()
        self._compiling, self._loading, self._training, self._routing = (store.new_lane() for _ in range(4))
        self._remembered: dict[tuple[str, bool], Settings] = {}
        self._user_chose_when, self._is_compiled = False, is_warm()
        self._after_compiling: partial[None] | None = None
        self._last_finished: Run | None = None
        self.first_page: PageName | None = None  # Asked for at launch, so it outranks a project's own.
        self.history, self.runs, self.errands = History(store), RunCache(), Errands(store)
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
        if isinstance(table, Path) and table.suffix.lower() == SUFFIX:
            self._loading.submit(partial(load_project, table), partial(self._take_project, table, target))
        else:
            work = partial(load, table, target, settings)
            self._loading.submit(work, partial(self._take_table, target, settings))
        self.store.update(activity=f"Reading {table.name}…", progress=None, error="")

    def _compiled(self, _: None) -> None:
        self._is_compiled = True
        if self._after_compiling is not None:
            self._after_compiling()

    def _take_table(self, target: str | None, settings: Settings | None, problem: Problem | Origin) -> None:
        if isinstance(problem, Origin):
            self.unclear.emit(problem, partial(self.open, target=target, settings=settings))
            return
        settings = settings or replace(self._settings_for(problem.question), edits=())
        view = replace(View(), page=self.store.state.page, train_on_change=self.store.state.train_on_change)
        self._start_afresh(problem, settings, view, None, None)
        self.opened.emit(None)

    def _take_project(self, path: Path, target: str | None, loaded: tuple[Project, Problem]) -> None:
        project, problem = loaded
        view = replace(project.view, page=self.first_page or project.view.page)
        self._start_afresh(problem, project.recipe.settings, view, project.rows, project.run)
        self.opened.emit(path)
        if target is not None:
            self.ask(target=target)

    def _start_afresh(
        self, problem: Problem, settings: Settings, view: View, rows: RowSet | None, run: Run | None
    ) -> None:
        self._training.cancel()
        self.runs.clear()
        self.first_page, self._last_finished = None, run or self._last_finished
        shown = {"problem": problem, "question": problem.question, "run": run or self.store.state.run}
        self.store.update(settings=settings, rows=rows, news="", **shown, **vars(view))
        self.history.clear()
        if run is None:
            self.train()
        elif run.finished:
            self.runs.add(run)

    def ask(self, **changes: Any) -> None:
        """Change the target, task, columns or held-out share."""
        state = self.store.state
        if state.problem is None or state.question is None:
            return
        source, question = state.problem.source, replace(state.question, **changes)
        if question.target not in source.traits:
            self.store.update(error=f"{source.name} has no column “{question.target}”.")
            return
        if question.target != state.question.target:
            weight = None if question.weight == question.target else question.weight
            classify = source.traits[question.target].is_classes
            question = replace(question, classify=classify, weight=weight)
        self._prepare(source, question, then_train=state.train_on_change)

    def change_role(self, name: str, role: str) -> None:
        """A weight column that another replaces is ignored."""
        if (question := self.store.state.question) is None:
            return
        if role == "target":
            self.ask(target=name)
            return
        ignored = question.ignored | {name} if role == "ignored" else question.ignored - {name}
        if role == "weight":
            self.ask(weight=name, ignored=ignored | ({question.weight} - {None}))
        else:
            self.ask(weight=None if question.weight == name else question.weight, ignored=ignored)

    def change_kind(self, name: str, kind: Kind) -> None:
        state = self.store.state
        if state.problem is not None and state.question is not None:
            work = partial(load_with_kind, state.problem.source, state.question, name, kind)
            self._loading.submit(work, partial(self._take_problem, state.train_on_change))
            self.store.update(activity=f"Reading “{name}” again…", progress=None, error="")

    def _prepare(self, source: Source, question: Question, then_train: bool) -> None:
        self._loading.submit(lambda _: prepare(source, question), partial(self._take_problem, then_train))
        self.store.update(question=question, activity="Preparing the table…", progress=None, error="")

    def _take_problem(self, then_train: bool, problem: Problem) -> None:
        before, settings = self.store.state.problem, self.store.state.settings
        if before is not None and before.question.target != problem.question.target:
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
        """Each learner keeps its own settings for each task. The edits go wherever the user does."""
        current = self.store.state.settings
        self._remembered[current.learner, current.classify] = _for_any_target(current)
        key = (learner or current.learner, question.classify)
        return replace(self._remembered.get(key) or Settings.defaults(*key), edits=current.edits)

    def choose_learner(self, learner: str) -> None:
        if (question := self.store.state.question) is not None:
            self.store.update(unfolding=Unfolding(self.store.state.unfolding.levels))
            self._use(self._settings_for(question, learner))

    def change_setting(self, name: str, value: Any) -> None:
        self._use(replace(self.store.state.settings, **{name: value}))

    def reset_settings(self) -> None:
        self._use(self.store.state.settings.reset())

    def add_edit(self, edit: Edit) -> None:
        edits = self.store.state.settings.edits
        kept = [each for each in edits if (each.tree, each.path) != (edit.tree, edit.path)]
        self._use(replace(self.store.state.settings, edits=(*kept, edit)), at_once=True)

    def remove_edits(self, unwanted: Iterable[Edit]) -> None:
        settings, nodes = self.store.state.settings, {(each.tree, each.path) for each in unwanted}
        kept = tuple(each for each in settings.edits if (each.tree, each.path) not in nodes)
        self._use(replace(settings, edits=kept), at_once=True)

    def _use(self, settings: Settings, at_once: bool = False) -> None:
        self.store.update(settings=settings, error="")
        if at_once or self.store.state.train_on_change:
            self.train()

    def train_on_change(self, wanted: bool) -> None:
        self._user_chose_when = True
        self.store.update(train_on_change=wanted)
        if wanted and self.store.state.is_stale:
            self.train()

    # History

    def travel(self, steps: int) -> None:
        """Undo (-1) or redo (1)."""
        if (recipe := self.history.step(steps)) is not None:
            self.adopt(recipe)

    def adopt(self, recipe: Recipe) -> None:
        def take(problem: Problem) -> None:
            self.store.update(problem=problem, question=problem.question, settings=recipe.settings, error="")
            if (run := self.runs.find(recipe)) is None:
                self.train()
            else:
                self._training.cancel()
                self._take_run(run)

        known = [each.problem for each in (self.runs.find(recipe), self.store.state) if each is not None]
        for problem in filter(None, known):
            if (problem.source, problem.question) == recipe[:2]:
                self._loading.cancel()
                take(problem)
                return
        self._loading.submit(lambda _: prepare(recipe.source, recipe.question), take)
        self.store.update(activity="Preparing the table…", progress=None)

    # Training

    def train(self) -> None:
        state = self.store.state
        if state.problem is None or state.question is None:
            return
        if state.problem.question != state.question:  # It is still being prepared.
            self._prepare(state.problem.source, state.question, then_train=True)
            return
        # Train with nothing changed is the one case in which no tree is reused.
        last = self._last_finished
        reusing = last.model if last is not None and last.model.settings != state.settings else None
        self._training.submit(
            partial(run_fit, state.problem, state.settings, reusing=reusing), self._take_run
        )
        self.store.update(activity="Training…", progress=None, error="", news="")

    def _take_run(self, run: Run) -> None:
        state, total = self.store.state, run.model.settings.n_estimators
        if not run.finished:
            noun = "tree" if run.model.trees_per_round == 1 else "round"
            done = f"{run.n_rounds:,} of {plural(total, noun)}"
            self.store.update(run=run, activity=f"Training: {done}", progress=run.n_rounds / total)
            return
        self._last_finished = run
        self.runs.add(run)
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
        self.errands.cancel()

    def _rest(self) -> None:
        if not (self._loading.busy or self._training.busy or self._compiling.busy):
            self.store.update(activity="", progress=None)

    # Selection

    def select(self, **changes: Any) -> None:
        self.store.update(selection=replace(self.store.state.selection, **changes))

    def select_tree(self, index: int) -> None:
        state = self.store.state
        if state.run is not None and 0 <= index < len(state.run.model.trees) and index != state.tree_index:
            selection = replace(state.selection, tree=index, path=())
            self.store.update(selection=selection, unfolding=Unfolding(state.unfolding.levels))

    def select_node(self, node: int) -> None:
        if (flow := self.store.state.flow) is not None:
            self.select(path=flow.path_to(node), focus="node")

    def select_row(self, table_row: int | None) -> None:
        self.select(row=table_row, supposed=(), focus="node" if table_row is None else "row")

    def select_rows(self, rows: RowSet | None) -> None:
        """A set of one is a row to follow."""
        selection = self.store.state.selection
        if rows is not None and len(rows.rows) > 1:
            self.store.update(rows=rows, selection=replace(selection, row=None, focus="rows"))
        else:
            row = int(rows.rows[0]) if rows is not None and len(rows.rows) else None
            focus: Focus = "node" if row is None else "row"
            self.store.update(rows=None, selection=replace(selection, row=row, supposed=(), focus=focus))

    def clear_selection(self) -> None:
        self.store.update(rows=None, selection=Selection(self.store.state.selection.tree))

    def list_rows(self, **changes: Any) -> None:
        self.store.update(page="data", listing=replace(self.store.state.listing, **changes))

    def plot_column(self, name: str) -> None:
        """Put it across the scatter plot, against the column that was there."""
        state = self.store.state
        shown = state.scatter or state.surface.axes or ()
        self.store.update(scatter=(name, next((each for each in shown if each and each != name), name)))

    def choose_surface(self, **changes: Any) -> None:
        self.store.update(surface=replace(self.store.state.surface, **changes))

    def _route_selected_tree(self) -> None:
        state = self.store.state
        if (run := state.run) is None:
            return
        tree = run.model.trees[state.tree_index]
        show_pruned = state.show_pruned and tree.grown is not None
        if self._watch("tree", tree, show_pruned, run.problem, run.model.settings):
            work = partial(Flow, run.problem, run.model, state.tree_index, show_pruned)
            self._routing.submit(work, lambda flow: self.store.update(flow=flow))


def _for_any_target(settings: Settings) -> Settings:
    """Weights for named classes, which only Python can set, belong to one target."""
    return replace(settings, class_weight=None) if isinstance(settings.class_weight, tuple) else settings
