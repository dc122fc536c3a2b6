"""A pane of the window as a figure. The pane follows a store of its own."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from forestviz.analysis.fit.run import Run
from forestviz.analysis.view import View
from forestviz.gui.control.controller import Controller
from forestviz.gui.control.export_views import set_up_figure
from forestviz.gui.files.figures import with_model_caption
from forestviz.gui.notebook.rendering import place, settle_layout
from forestviz.gui.store.foreground import ForegroundStore
from forestviz.gui.views.error import ErrorView
from forestviz.gui.views.surface.view import SurfaceView
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.pane import Pane
from forestviz.text.language import tr


def surface_figure(run: Run, view: View, size: tuple[int, int], holder: QWidget) -> Figure:
    make_pane = partial(SurfaceView, name=tr("Surface"), of_tree=view.surface.subject == "tree")
    return _pane_figure(make_pane, run, view, size, holder)


def error_figure(run: Run, view: View, size: tuple[int, int], holder: QWidget) -> Figure:
    return _pane_figure(partial(ErrorView, marks_tree=False), run, view, size, holder)


def _pane_figure(
    make_pane: Callable[[Controller], Pane], run: Run, view: View, size: tuple[int, int], holder: QWidget
) -> Figure:
    store = ForegroundStore(holder)
    controller = Controller(store)
    set_up_figure(store, run, view)
    pane = make_pane(controller)
    place(pane, holder, size)
    settle_layout(pane)
    while store.has_jobs:  # A picture can change the layout, and that calls for another picture.
        store.run_jobs()
        settle_layout(pane)
    return with_model_caption(pane.figure(), pane.key(), run)
