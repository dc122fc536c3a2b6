"""The `forestviz` command."""

import argparse
import os
import sys
from pathlib import Path

from forestviz.gui.display import DisplayError, check_display
from forestviz.resources import shipped_lessons
from forestviz.text.language import tr


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="forestviz", description=tr("See how decision trees and their ensembles learn.")
    )
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help=tr("a table, project or lesson (default: the penguins sample)"),
    )
    parser.add_argument(
        "--target", metavar="COLUMN", help=tr("the column to predict (default: the likely one)")
    )
    parser.add_argument(
        "--model",
        type=Path,
        metavar="FILE",
        help=tr("a model of XGBoost, LightGBM or skops to show on the table"),
    )
    parser.add_argument(
        "--page", choices=["data", "model", "forest", "explain", "evaluate"], help=tr("the page to open on")
    )
    parser.add_argument("--lesson", type=int, metavar="N", help=tr("open that lesson, counting from 1"))
    parser.add_argument(
        "--screenshot", type=Path, metavar="PNG", help=tr("save the idle window and exit; needs no display")
    )
    options = parser.parse_args(arguments)

    if options.model is not None and options.file is None:
        return _fail(tr("A model is shown on a table, so --model needs FILE too."))
    if options.lesson is not None:
        lessons = shipped_lessons()
        if options.file is not None:
            return _fail(tr("A lesson brings its own table, so give either FILE or --lesson."))
        if not 1 <= options.lesson <= len(lessons):
            return _fail(
                tr(
                    "There is no lesson {number}. They run from 1 to {last}.",
                    number=options.lesson,
                    last=len(lessons),
                )
            )
        options.file = lessons[options.lesson - 1]
    if options.screenshot:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        check_display()
    except DisplayError as error:
        return _fail(str(error))

    from forestviz.gui.launch import launch  # Only now is it known that Qt will load.

    failure = launch(options.file, options.target, options.model, options.page, options.screenshot)
    return _fail(failure) if failure else 0


def _fail(message: str) -> int:
    print(f"forestviz: {' '.join(message.splitlines())}", file=sys.stderr)
    return 1
