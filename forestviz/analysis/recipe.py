"""All that it takes to make a model again."""

from typing import NamedTuple

from forestviz.learn.settings import Settings
from forestviz.table.roles import Question, Source


class Recipe(NamedTuple):
    source: Source
    question: Question
    settings: Settings
