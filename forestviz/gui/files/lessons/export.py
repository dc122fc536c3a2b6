"""Set up each step of a lesson out of sight, and write them all as slides or as a web page."""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from forestviz.analysis.lessons.format import Lesson, PaneName
from forestviz.analysis.lessons.markup import Formula
from forestviz.analysis.lessons.step_setup import StepSetup
from forestviz.analysis.lessons.step_text import StepText, opening_text
from forestviz.errors import DataError
from forestviz.gui.control.controller import Controller
from forestviz.gui.files.exports import write_file
from forestviz.gui.files.lessons.faults import fault_in
from forestviz.gui.files.lessons.panes_picture import PanesPicture
from forestviz.gui.files.lessons.slides_pdf import slides_pdf
from forestviz.gui.files.locations import ask_to_save
from forestviz.gui.files.offscreen import OffscreenRenderer
from forestviz.gui.look import theme
from forestviz.gui.look.chinese_font import font_advice, lacks_font_for, words_of
from forestviz.gui.widgets.figure import png_of
from forestviz.gui.widgets.plot import delete_with_plots
from forestviz.gui.widgets.typeset import typeset
from forestviz.storage.atomic import check_writable, write_bytes
from forestviz.storage.lessons.slide import SUFFIXES, Slide
from forestviz.storage.lessons.web_page import WebPage
from forestviz.text.catalogue import LANGUAGES, current_language
from forestviz.text.language import tr
from forestviz.text.messages.lessons import step_failed
from forestviz.workers import Cancel


def ask_for_lesson_export(parent: QWidget, lesson: Lesson, suffix: str, then: Callable[[Path], None]) -> None:
    """The format of that suffix is offered first."""
    kinds = dict(zip(SUFFIXES, (tr("PDF slides"), tr("Web page")), strict=True))
    stem = lesson.translated(lesson.title) or tr("New lesson")
    ask_to_save(parent, tr("Export the lesson"), stem, {suffix: kinds[suffix]} | kinds, then)


def export_lesson(controller: Controller, lesson: Lesson, path: Path) -> None:
    """In the background. Each step is as a student first sees it, whatever the window shows."""

    def script(renderer: OffscreenRenderer) -> Iterator[str | None]:
        yield from renderer.result_of(lambda _: check_writable(path))
        slides = []
        for number in range(len(lesson.steps)):
            yield tr("Drawing step {step:,} of {last:,}…", step=number + 1, last=len(lesson.steps))
            slides.append((yield from _slide(renderer, lesson, number)))
        write_file(controller.io_queue, path, partial(_write, path, lesson, slides))

    OffscreenRenderer(controller, script)


def _slide(renderer: OffscreenRenderer, lesson: Lesson, number: int) -> Generator[None, None, Slide]:
    panes = yield from _panes(renderer, lesson, number)
    setup = renderer.store.state.layout.lesson
    assert setup is not None
    text = yield from renderer.result_of(partial(_checked_text, setup))
    solution = (yield from _panes(renderer, _solution(setup), 0)) if setup.setup.build else None
    return Slide(text.title or lesson.translated(lesson.title), text, panes, solution)


def _solution(setup: StepSetup) -> Lesson:
    """Its one step shows the tree that the student was to build."""
    lesson, step = setup.lesson, setup.setup
    pane: PaneName = "dots" if "dots" in (step.panes or ()) else "tree"
    solved = replace(step, build=False, panes=(pane,), inspector=False, splits=None, candidate=None)
    return Lesson(lesson.path, lesson.title, (solved,), lesson.markdown)


def _panes(renderer: OffscreenRenderer, lesson: Lesson, number: int) -> Generator[None, None, bytes]:
    renderer.controller.opening.open_lesson(lesson, number)
    yield
    picture = PanesPicture(renderer.controller, renderer.holder)
    yield from picture.lay_out()
    image = picture.image()
    picture.hide()
    png = yield from renderer.result_of(lambda _: png_of(image))
    delete_with_plots(picture)
    return png


def _checked_text(setup: StepSetup, cancel: Cancel) -> StepText:
    text = opening_text(setup, cancel)
    if fault := fault_in(setup.lesson, setup.setup, text):
        raise DataError(step_failed(setup.lesson.path.name, setup.number + 1, fault))
    own = (setup.lesson.title, *setup.setup.texts, *words_of(setup.run.dataset.source.frame))
    if lacks_font_for((*own, LANGUAGES[current_language()].own_name)):
        raise DataError(font_advice())
    return text


def _write(path: Path, lesson: Lesson, slides: list[Slide], cancel: Cancel) -> None:
    with theme.for_figure():
        if path.suffix.lower() == ".pdf":
            data = slides_pdf(lesson, slides, cancel)
        else:
            data = WebPage(lesson, slides, _svg_of).html(theme.codes())
    cancel.check()
    write_bytes(path, data)


def _svg_of(formula: Formula) -> str:
    return typeset(formula.latex, formula.display).svg(1.2 if formula.display else 1.08)
