"""The window's drawings, for notebooks and scripts. Qt is loaded only when something is drawn."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from forestviz.analysis.fit.curve_completion import complete_curves
from forestviz.analysis.scoring.choice import headline_score
from forestviz.analysis.scoring.scores import scores_for
from forestviz.analysis.selection import Selection
from forestviz.analysis.surface.scenes import SurfaceChoice
from forestviz.analysis.view import View
from forestviz.api.checks import check_count, check_mode, column_position, row_position
from forestviz.api.explanations import Explanation
from forestviz.api.plot_arguments import check_size, explained_rows, run_with, tree_position
from forestviz.api.surfaces import Surface
from forestviz.errors import DataError, SettingError
from forestviz.gui.display import DisplayError, check_qt
from forestviz.model.tree import Tree
from forestviz.storage.atomic import write_bytes
from forestviz.text.messages import plots as messages
from forestviz.workers import Cancel

_SUFFIXES = (".svg", ".png", ".pdf")
_SURFACE_SIZE, _ERROR_SIZE = (640, 480), (640, 380)
_OVERVIEW_COLUMNS, _WATERFALL_COLUMNS = 15, 8


class Plot:
    """A drawing, which shows itself in a notebook."""

    def __init__(self, render: Callable[[str], bytes]) -> None:
        self._render = render
        self._svg = render(".svg")

    def __repr__(self) -> str:
        return "<forestviz.Plot: show it in a notebook, or call save(path)>"

    def _repr_svg_(self) -> str:
        return self._svg.decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """As SVG, PNG or PDF, by the path's suffix."""
        file = Path(path)
        if (suffix := file.suffix.lower()) not in _SUFFIXES:
            raise SettingError(messages.unknown_format(file.name))
        write_bytes(file, self._svg if suffix == ".svg" else self._render(suffix))


def plot_tree(
    model: Any,
    X: Any = None,
    y: Any = None,
    tree: int = 0,
    *,
    depth: int | None = None,
    test: Any = None,
    sample_weight: Any = None,
) -> Plot:
    """One tree of a fitted model, with the rows of `X` sent down it. `tree` is its position in `trees_`.

    `depth` is how many splits to show below the root; by default, as many as can be read. One of a model's
    `trees_` can be given alone, and is then drawn from the statistics that it stores.
    """
    if depth is not None:
        check_count("depth", depth)
    if isinstance(model, Tree):
        _refuse_rows(model, X, y, test, sample_weight)
        return _plot(partial(_figures().bare_tree_figure, model, depth))
    run = run_with(model, X, y, test, sample_weight)
    return _plot(partial(_figures().routed_tree_figure, run, tree_position(run, tree), depth))


def plot_surface(
    model: Any,
    X: Any = None,
    y: Any = None,
    across: str | int | None = None,
    up: str | int | None = None,
    *,
    mode: str = "slice",
    row: int | None = None,
    tree: int | None = None,
    size: tuple[int, int] = _SURFACE_SIZE,
    test: Any = None,
    sample_weight: Any = None,
) -> Plot:
    """What a fitted model, or one `tree` of it, predicts over two columns, with the rows as points.

    One column gives a curve, and none gives the two that show the most. With `mode="slice"` the other columns
    are those of the row at position `row`, or else typical. With `mode="average"` it is the mean over rows.
    The result of `surface` can be given alone.
    """
    check_size(size)
    if isinstance(model, Surface):
        _refuse_rows(model, X, y, test, sample_weight)
        return _plot(partial(_figures().grid_figure, model.grid, model.caption, size))
    check_mode(mode, row)
    run = run_with(model, X, y, test, sample_weight)
    schema = run.model.schema
    names = [schema[column_position(schema, each)].name for each in (across, up) if each is not None]
    if len(set(names)) < len(names):
        raise DataError(messages.same_column_twice())
    if row is not None:
        row = row_position(row, len(y))
        if run.dataset.row_of(row) is None:
            raise DataError(messages.row_not_used(row))
    choice = SurfaceChoice(
        subject="model" if tree is None else "tree",
        mode="average" if mode == "average" else "typical" if row is None else "row",
        axes=(names[0], names[1] if len(names) > 1 else None) if names else None,
    )
    view = View(surface=choice, selection=Selection(tree_position(run, tree or 0), row=row))
    return _plot(partial(_figures().surface_figure, run, view, size))


def plot_error(
    model: Any,
    X: Any,
    y: Any,
    *,
    score: str | None = None,
    size: tuple[int, int] = _ERROR_SIZE,
    test: Any = None,
    sample_weight: Any = None,
) -> Plot:
    """A fitted model's score as its trees are added, or a single tree's as it grows.

    `test` is a pair (X_test, y_test), which gets a curve of its own.
    """
    check_size(size)
    run = run_with(model, X, y, test, sample_weight)
    keys = [each.key for each in scores_for(bool(run.model.classes), run.decision)]
    if score is not None and score not in keys:
        raise SettingError(messages.not_one_of("score", score, keys))
    complete_curves(run, headline_score(run.dataset, score or "", run.decision), Cancel())
    return _plot(partial(_figures().error_figure, run, View(score=score or ""), size))


def plot_explanation(
    explanation: Explanation, row: int | None = None, *, label: Any = None, max_columns: int | None = None
) -> Plot:
    """The result of `explain`: all its rows, or the waterfall of the row at position `row`.

    `label` is the class to explain. By default it is the second of two classes. Of more, it is the row's
    predicted class, or for all rows the least likely class.
    """
    if not isinstance(explanation, Explanation):
        raise TypeError(messages.not_an_explanation(type(explanation).__name__))
    if max_columns is not None:
        check_count("max_columns", max_columns)
    if row is None:
        rows = explained_rows(explanation, label, None)
        return _plot(partial(_figures().overview_figure, rows, max_columns or _OVERVIEW_COLUMNS))
    row = row_position(row, len(explanation.values))
    rows = explained_rows(explanation, label, row)
    return _plot(partial(_figures().waterfall_figure, rows, row, max_columns or _WATERFALL_COLUMNS))


def inline_svg(subject: Tree | Surface) -> str | None:
    """None if Qt cannot draw here. A notebook then shows the plain repr."""
    try:
        return (plot_tree if isinstance(subject, Tree) else plot_surface)(subject)._repr_svg_()
    except DisplayError:
        return None


def _refuse_rows(subject: Tree | Surface, *arguments: Any) -> None:
    if any(each is not None for each in arguments):
        raise DataError(messages.takes_no_rows(type(subject).__name__))


def _figures() -> ModuleType:
    check_qt()
    from forestviz.gui import notebook

    return notebook


def _plot(make_figure: Callable[..., Any]) -> Plot:
    return Plot(partial(_figures().render, make_figure))
