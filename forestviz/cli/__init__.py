"""The `forestviz` command. Each of its parts is imported late, so that none waits for another's libraries."""

import sys
from importlib import import_module

from forestviz.cli.language import speaking, split_language
from forestviz.cli.parsers import command_parser, commands
from forestviz.cli.terminal import fail
from forestviz.errors import DataError, SettingError
from forestviz.text.language import tr


def main(arguments: list[str] | None = None) -> int:
    language, others = split_language(sys.argv[1:] if arguments is None else arguments)
    with speaking(language):
        return _run(others)


def _run(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in commands():
        from forestviz.cli.window import open_window

        return open_window(arguments)
    command, *rest = arguments
    try:
        options = command_parser(command).parse_args(rest)
        from forestviz.cli.interrupts import cancelled_by_interrupt

        with cancelled_by_interrupt() as cancel:
            import_module(f"{__name__}.{command}").run(options, cancel)
    except (DataError, SettingError) as error:
        return fail(str(error))
    except KeyboardInterrupt:
        return fail(tr("The command was stopped before it finished."))
    except MemoryError:
        return fail(tr("There is not enough memory to finish the command."))
    return 0
