"""`forestviz FILE`, which opens the window."""

import argparse
import os
from pathlib import Path
from typing import Any

from forestviz.cli.language import add_language
from forestviz.cli.parsers import commands
from forestviz.cli.terminal import fail
from forestviz.gui.display import DisplayError, check_display
from forestviz.resources import shipped_lessons
from forestviz.text.language import tr


class _ShowVersion(argparse.Action):
    """argparse's own action would look the version up at every launch."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"forestviz {version('forestviz')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    lines = [f"  {name:<9}{meaning}" for name, meaning in commands().items()]
    parser = argparse.ArgumentParser(
        prog="forestviz",
        description=tr("See how decision trees and their ensembles learn."),
        epilog="\n".join([tr("These commands need no display. Each has its own --help."), *lines]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help=tr("a table, project or lesson (default: the penguins sample)"),
    )
    parser.add_argument(
        "--target", metavar="COLUMN", help=tr("the column to predict (default: a guess from the table)")
    )
    parser.add_argument(
        "--model",
        type=Path,
        metavar="FILE",
        help=tr("a project, or a model of XGBoost, LightGBM or skops, to show on the table"),
    )
    parser.add_argument(
        "--page", choices=["data", "model", "forest", "explain", "evaluate"], help=tr("the page to open on")
    )
    parser.add_argument("--lesson", type=int, metavar="N", help=tr("open that lesson, counting from 0"))
    parser.add_argument(
        "--screenshot",
        type=Path,
        metavar="PNG",
        help=tr("save a picture of the window and exit; needs no display"),
    )
    add_language(parser)
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help=tr("show the version and exit"))
    return parser


def open_window(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    if options.model is not None and options.file is None:
        return fail(tr("A model is shown on a table, so --model needs FILE too."))
    if options.lesson is not None:
        lessons = shipped_lessons()
        if options.file is not None:
            return fail(tr("A lesson brings its own table, so give either FILE or --lesson."))
        if not 0 <= options.lesson < len(lessons):
            return fail(
                tr(
                    "There is no lesson {number}. The lessons are numbered from 0 to {last}.",
                    number=options.lesson,
                    last=len(lessons) - 1,
                )
            )
        options.file = lessons[options.lesson]
    if options.screenshot:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        check_display()
    except DisplayError as error:
        return fail(str(error))

    from forestviz.gui.launch import launch  # Only now is it known that Qt will load.

    failure = launch(options.file, options.target, options.model, options.page, options.screenshot)
    return fail(failure) if failure else 0
