"""The arguments of the commands that need no display."""

import argparse
from pathlib import Path
from typing import NoReturn

from forestviz.cli.language import add_language
from forestviz.errors import SettingError
from forestviz.text.language import tr


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse would print several lines, and exit with code 2."""
        raise SettingError(tr("{problem}. See “{command} --help”.", problem=message, command=self.prog))


def commands() -> dict[str, str]:
    return {
        "train": tr("Train a model on a table, and save it as a project."),
        "predict": tr("Predict the rows of a table with a project's model."),
        "export": tr("Write a project's model as SQL, Python or ONNX, its report, or a lesson's slides."),
    }


def command_parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"forestviz {command}", description=commands()[command])
    {"train": _add_train, "predict": _add_predict, "export": _add_export}[command](parser)
    add_language(parser)
    return parser


def _add_train(parser: _Parser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help=tr("the table to learn from"))
    parser.add_argument("--target", required=True, metavar="COLUMN", help=tr("the column to predict"))
    _add_output(parser, "PROJECT", tr("the .forestviz file to write"))
    parser.add_argument(
        "--learner",
        default="forest",
        metavar="NAME",
        help=tr("tree, bagging, forest, adaboost or gradient (default: forest)"),
    )
    _add_pairs(parser, "--set", tr("a setting of the learner, such as max_depth=4"))
    _add_columns(parser, "--ignore", tr("a column that the model must not learn from"))
    _add_reading(parser)
    parser.add_argument(
        "--without-table", action="store_true", help=tr("save the model alone, with no row of the table")
    )


def _add_predict(parser: _Parser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help=tr("a .forestviz file"))
    parser.add_argument("table", type=Path, metavar="TABLE", help=tr("the table to predict"))
    _add_output(parser, "OUT", tr("the .csv, .xlsx or .parquet file to write"))
    parser.add_argument(
        "--reasons",
        type=_count,
        default=0,
        metavar="N",
        help=tr("add the N main reasons for each prediction"),
    )
    _add_reading(parser)


def _add_export(parser: _Parser) -> None:
    parser.add_argument(
        "project", type=Path, metavar="PROJECT", help=tr("a .forestviz file, or the .toml file of a lesson")
    )
    _add_output(
        parser, "OUT", tr("a .sql, .py or .onnx file for a model, or .html or .pdf for a report or a lesson")
    )
    parser.add_argument(
        "--dialect", choices=["sqlite", "duckdb", "postgres"], help=tr("the kind of SQL (default: sqlite)")
    )
    parser.add_argument("--table", metavar="NAME", help=tr("the table that the SQL reads (default: t)"))
    _add_columns(parser, "--keep", tr("a column that the SQL returns beside the prediction"))


def _add_output(parser: _Parser, name: str, meaning: str) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar=name, help=meaning)


def _add_columns(parser: _Parser, option: str, meaning: str) -> None:
    parser.add_argument(option, nargs="+", action="extend", default=[], metavar="COLUMN", help=meaning)


def _add_reading(parser: _Parser) -> None:
    _add_pairs(parser, "--read", tr("how to read the table, such as day_first=true or sheet=2024"))


def _add_pairs(parser: _Parser, option: str, meaning: str) -> None:
    parser.add_argument(
        option, type=_pair, nargs="+", action="extend", default=[], metavar="NAME=VALUE", help=meaning
    )


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(tr("“{text}” must be written as NAME=VALUE", text=text))
    return name.strip(), value


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(tr("“{text}” must be a whole number, 0 or more", text=text))
    return int(text)
