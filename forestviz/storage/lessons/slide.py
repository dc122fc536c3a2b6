"""A step of a lesson as its exports show it: words with the figures filled in, and still pictures."""

from typing import NamedTuple

from forestviz.analysis.lessons.markup import Text, words
from forestviz.analysis.lessons.step_text import Asked, StepText

SUFFIXES = (".pdf", ".html")


class Slide(NamedTuple):
    title: str
    text: StepText
    panes: bytes  # As PNG.
    solution: bytes | None = None  # Likewise the algorithm's tree, where the student builds one by hand.


def right_answers(asked: Asked) -> list[Text]:
    if asked.choices:
        return [asked.choices[place] for place in sorted(asked.right_choices)]
    return [words(asked.answer.text)]


def choice_letter(place: int) -> str:
    return "ABCDEFGH"[place]
