"""The `forestviz` command."""

import argparse
import os
import sys
from pathlib import Path

from forestviz.gui.display import DisplayError, check_display


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="forestviz", description="See how decision trees and their ensembles learn."
    )
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a table or a .forestviz project (default: the penguins sample)",
    )
    parser.add_argument("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    parser.add_argument("--page", choices=["data", "model"], help="the page to open on")
    parser.add_argument(
        "--screenshot", type=Path, metavar="PNG", help="save the idle window and exit; needs no display"
    )
    options = parser.parse_args(arguments)

    if options.screenshot:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        check_display()
    except DisplayError as error:
        return _fail(str(error))

    from forestviz.gui.app import launch  # Only now is it known that Qt will load.

    failure = launch(options.file, options.target, options.page, options.screenshot)
    return _fail(failure) if failure else 0


def _fail(message: str) -> int:
    print(f"forestviz: {' '.join(message.splitlines())}", file=sys.stderr)
    return 1
