"""Intents that choose what the pages show. A project saves these choices."""

from dataclasses import replace
from typing import Any

from forestviz.analysis.evaluation import EvaluatedRows
from forestviz.analysis.view import Expansion, FormulaName, Listing, Measure, PageName
from forestviz.gui.store import Store


class ViewChoices:
    def __init__(self, store: Store) -> None:
        self._store = store

    def _change(self, **changes: Any) -> None:
        self._store.update(view=replace(self._store.state.view, **changes))

    def show_page(self, page: PageName) -> None:
        self._change(page=page)

    def choose_score(self, key: str) -> None:
        self._change(score=key)

    # The Data page

    def list_rows(self, **changes: Any) -> None:
        self._change(page="data", listing=replace(self._store.state.view.listing, **changes))

    def sort_rows(self, listing: Listing) -> None:
        self._change(listing=listing)

    def plot_columns(self, across: str, up: str) -> None:
        self._change(scatter=(across, up))

    def plot_column(self, name: str) -> None:
        """Put it across the scatter plot, against the column that was there."""
        view = self._store.state.view
        shown = view.scatter or view.surface.axes or ()
        self.plot_columns(name, next((each for each in shown if each and each != name), name))

    # The Model page

    def show_dots(self, wanted: bool) -> None:
        self._change(show_dots=wanted)

    def show_formula(self, name: FormulaName | None) -> None:
        self._change(formula=name)

    def choose_candidate(self, column: str | None) -> None:
        self._store.update(view=self._store.state.view.trying(column))

    def choose_surface(self, **changes: Any) -> None:
        self._change(surface=replace(self._store.state.view.surface, **changes))

    def expand_tree(self, expansion: Expansion) -> None:
        self._change(expansion=expansion)

    def show_pruned(self, wanted: bool) -> None:
        self._change(show_pruned=wanted)

    def show_noise(self, wanted: bool) -> None:
        self._change(show_noise=wanted)

    def choose_tree_measure(self, measure: str) -> None:
        self._change(tree_measure=measure)

    # The Forest page

    def order_gallery(self, order: str) -> None:
        self._change(gallery_order=order)

    def mark_trees(self, trees: tuple[int, ...]) -> None:
        self._change(marked_trees=trees)

    # The Explain page

    def choose_n_rules(self, count: int) -> None:
        self._change(n_rules=count)

    def rank_by(self, measure: Measure) -> None:
        self._change(importance=measure)

    def show_effect_as(self, kind: str) -> None:
        self._change(effect=kind)

    def open_surface(self, across: str, up: str) -> None:
        surface = replace(self._store.state.view.surface, subject="model", axes=(across, up))
        self._change(page="model", surface=surface)

    def choose_column(self, name: str) -> None:
        self._change(column=name)

    def explain_column(self, name: str) -> None:
        self._change(page="explain", column=name)

    def choose_class(self, label: str) -> None:
        self._change(label=label)

    # The Evaluate page

    def judge_on(self, rows: str) -> None:
        self._change(judged_on=rows)

    def choose_curve(self, kind: str) -> None:
        self._change(curve=kind)

    def offer_search(self) -> None:
        self._change(page="evaluate", improve_tab="search")

    def show_improve_tab(self, tab: str) -> None:
        self._change(improve_tab=tab)

    def show_runs_tab(self, tab: str) -> None:
        self._change(runs_tab=tab)

    def offer_decision(self) -> None:
        self._change(page="evaluate", curve="threshold")

    def break_down_by(self, column: str | None) -> None:
        self._change(broken_down_by=column)

    def sweep(self, setting: str | None) -> None:
        self._change(swept=setting)

    def show_evaluation(self, evaluated: EvaluatedRows | None) -> None:
        """Make the whole page show the rows that its scores were computed on."""
        self._store.update(results=replace(self._store.state.results, evaluated=evaluated))
