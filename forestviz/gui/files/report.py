"""Draw the figures of the HTML report."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from forestviz.analysis.view import PageName
from forestviz.gui.control.controller import Controller
from forestviz.gui.control.export_views import set_up_report
from forestviz.gui.files.exports import Exports
from forestviz.gui.files.figures import captioned
from forestviz.gui.files.offscreen import OffscreenRenderer
from forestviz.gui.look import theme
from forestviz.gui.widgets.figure import Figure
from forestviz.storage.report_content import Importance, write_report
from forestviz.text.language import tr

_PAGE_SIZE = (1020, 1080)
_PAGES: tuple[PageName, ...] = ("explain", "forest", "evaluate", "model")


def ask_for_report(controller: Controller, exports: Exports) -> None:
    def gather(path: Path, renderer: OffscreenRenderer) -> Iterator[str]:
        state, pictures = renderer.store.state, []
        if (run := state.results.full_run) is None:
            return
        set_up_report(renderer.store, run)
        for page in _PAGES:
            renderer.controller.view.show_page(page)
            yield tr("Drawing the report…")
            for pane in renderer.pages.current.panes:
                if pane.is_reported():
                    figure = captioned(pane, renderer.store.state)
                    pictures.append((pane.title.text, figure.later(Figure.encoded), figure.size.width()))
        drivers = renderer.pages["explain"].drivers
        by_column = dict(zip(drivers.lines.names, drivers.lines.texts, strict=True))
        importance = Importance(drivers.caption.text(), by_column)
        exports.write(
            path,
            partial(
                write_report,
                path,
                run,
                state.view.score,
                state.tree_index,
                pictures,
                importance,
                theme.codes(),
            ),
        )

    def start(path: Path) -> None:
        OffscreenRenderer(controller, _PAGE_SIZE, partial(gather, path))

    exports.ask(tr("Save the report"), tr("report"), {".html": tr("Web page")}, start)
