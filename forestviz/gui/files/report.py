"""Work out the report's findings, draw its figures, and write it as a web page or as PDF."""

from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize

from forestviz.analysis.fit.run import Run
from forestviz.analysis.overview.findings import Findings, findings_of
from forestviz.gui.control.controller import Controller
from forestviz.gui.control.export_views import set_up_report
from forestviz.gui.files.exports import Exports, write_file
from forestviz.gui.files.offscreen import OffscreenRenderer
from forestviz.gui.files.pane_figure import EDGE, Frame, copy_of, draw_pane
from forestviz.gui.files.report_pdf import pdf_of
from forestviz.gui.look import theme
from forestviz.gui.pages.stack import Pages
from forestviz.gui.views.error import ErrorView
from forestviz.gui.views.evaluate.confusion import ConfusionView
from forestviz.gui.views.evaluate.decision import DecisionView
from forestviz.gui.views.evaluate.improve import ImproveView
from forestviz.gui.views.evaluate.residuals import ResidualsView
from forestviz.gui.views.evaluate.weak_spots import WeakSpotsView
from forestviz.gui.views.explain.drivers import DriversView
from forestviz.gui.views.explain.effect import EffectView
from forestviz.gui.views.explain.interactions import InteractionsView
from forestviz.gui.views.explain.rules import RulesView
from forestviz.gui.views.forest.gallery import GalleryView
from forestviz.gui.views.forest.mistakes import MistakesView
from forestviz.gui.views.forest.proximity import ProximityView
from forestviz.gui.views.forest.split_map import MapView
from forestviz.gui.views.surface.view import SurfaceView
from forestviz.gui.views.tree.view import TreeView
from forestviz.gui.widgets.pane import Pane
from forestviz.storage.atomic import write_bytes
from forestviz.storage.report import PAGE_WIDTH, Picture
from forestviz.storage.report_content import Contents, Importance, build_report
from forestviz.text.language import tr
from forestviz.workers import Cancel

SUFFIXES = (".html", ".pdf")
_HEIGHT = 290
_MOST_LINES, _N_EFFECTS = 10, 3
_Drawing = Generator[None, None, list[Picture]]


def ask_for_report(controller: Controller, exports: Exports, pages: Pages) -> None:
    def start(path: Path) -> None:
        write_report(controller, path, pages["evaluate"].improve if "evaluate" in pages.made else None)

    kinds = dict(zip(SUFFIXES, (tr("Web page"), tr("PDF document")), strict=True))
    exports.ask(tr("Save the report"), tr("report"), kinds, start)


def write_report(controller: Controller, path: Path, improve: ImproveView | None = None) -> None:
    """In the background. `improve` is the window's pane, which holds any search, sweep or comparison."""

    def script(renderer: OffscreenRenderer) -> Iterator[str | None]:
        state = renderer.store.state
        if state.results.full_run is None:
            return
        current = None if state.is_stale else improve  # What it holds would be about other settings.
        search = None if current is None else current.search.found
        own_improve = _improve_pane(renderer.controller, current)
        set_up_report(renderer.store, state.results.full_run)
        yield tr("Calculating the findings…")  # A threshold may still be on its way.
        findings = yield from _findings(renderer, state.results.pinned)
        yield tr("Drawing the report…")
        drivers = DriversView(renderer.controller)
        contents = Contents(
            findings=findings,
            figures=(yield from _main_figures(renderer, findings, drivers)),
            comparisons=(yield from _comparisons(renderer, own_improve)),
            tree_figures=(yield from _tree_figures(renderer, findings)),
            importance=_importance(drivers),
            tree=state.tree_index,
            past_runs=state.results.past_runs,
            search=search,
        )
        write_file(controller.io_queue, path, partial(_write, path, contents))

    OffscreenRenderer(controller, script)


def _write(path: Path, contents: Contents, cancel: Cancel) -> None:
    report = build_report(contents, cancel)
    with theme.for_figure():
        data = pdf_of(report, cancel) if path.suffix.lower() == ".pdf" else report.html(theme.codes())
    write_bytes(path, data)


def _findings(renderer: OffscreenRenderer, pinned: Run | None) -> Generator[None, None, Findings]:
    state = renderer.store.state
    assert state.results.full_run is not None
    work = partial(findings_of, state.results.full_run, state.view.score, state.view.label, pinned)
    findings = yield from renderer.result_of(work)
    renderer.controller.view.show_evaluation(findings.overview.scores.evaluated)
    return findings


def _importance(drivers: DriversView) -> Importance:
    return Importance(drivers.lines.names, drivers.lines.texts, drivers.meaning)


def _draw(renderer: OffscreenRenderer, *panes: Pane, height: int = _HEIGHT) -> _Drawing:
    """A pane that has nothing to show gives no picture."""
    frame, pictures = Frame(QSize(PAGE_WIDTH - 2 * EDGE, height), _MOST_LINES, names_model=False), []
    for pane in panes:
        if (made := (yield from draw_pane(renderer, pane, frame))) is not None:
            size = made.figure.size
            pictures.append(
                Picture(made.title, made.figure.encoded_later(".png"), size.width(), size.height())
            )
        pane.hide()  # So that it does not follow the choices that are made for the next.
    return pictures


def _main_figures(renderer: OffscreenRenderer, findings: Findings, drivers: DriversView) -> _Drawing:
    controller, run = renderer.controller, findings.run
    pictures = yield from _draw(renderer, drivers)
    for driver in findings.drivers[0].main[:_N_EFFECTS]:
        controller.view.choose_column(driver.column.name)
        pictures += yield from _draw(renderer, EffectView(controller), height=260)
    if run.model.classes:
        pictures += yield from _class_figures(renderer, run)
    else:
        pictures += yield from _draw(renderer, *(ResidualsView(controller, each) for each in (False, True)))
    if findings.clear_spots:
        pictures += yield from _draw(renderer, WeakSpotsView(controller), height=200)
    return pictures + (
        yield from _draw(renderer, RulesView(controller), InteractionsView(controller), height=200)
    )


def _class_figures(renderer: OffscreenRenderer, run: Run) -> _Drawing:
    controller, n_classes = renderer.controller, len(run.model.classes)
    chosen = renderer.store.state.view.curve
    height = min(max(240, 100 + 20 * n_classes), 800)
    pictures = yield from _draw(renderer, ConfusionView(controller), height=height)
    curves: list[str] = ["roc" if chosen == "threshold" else chosen]
    if n_classes == 2 and run.decision.thresholds:
        curves.insert(0, "threshold")
    for curve in curves:
        controller.view.choose_curve(curve)
        pane = DecisionView(controller)
        pane.job.never_wait()
        pictures += yield from _draw(renderer, pane)
    return pictures


def _improve_pane(controller: Controller, original: ImproveView | None) -> Pane:
    return ImproveView(controller).copy(controller) if original is None else copy_of(original, controller)


def _comparisons(renderer: OffscreenRenderer, improve: Pane) -> _Drawing:
    assert isinstance(improve, ImproveView)
    view, chosen = renderer.controller.view, renderer.store.state.view
    pictures = []
    if chosen.swept is not None:
        view.show_improve_tab("sweep")
        pictures += yield from _draw(renderer, improve, height=280)
    if improve.runs.comparison.job.repeats or (chosen.improve_tab, chosen.runs_tab) == ("runs", "learners"):
        view.show_improve_tab("runs")
        view.show_runs_tab("learners")
        pictures += yield from _draw(renderer, improve, height=240)
    return pictures


def _tree_figures(renderer: OffscreenRenderer, findings: Findings) -> _Drawing:
    controller = renderer.controller
    tree = TreeView(controller)
    tree.fits_its_size = True
    pictures = yield from _draw(renderer, tree, height=600)
    panes: list[Pane] = [SurfaceView(controller), ErrorView(controller, marks_tree=False)]
    if not findings.run.model.is_single_tree:
        panes += [view(controller) for view in (MapView, GalleryView, MistakesView, ProximityView)]
    return pictures + (yield from _draw(renderer, *panes))
