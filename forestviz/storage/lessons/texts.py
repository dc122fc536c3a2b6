"""Changes to the text of a step that keep what it says."""

import re
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from forestviz.analysis.lessons.format import Lesson, Step
from forestviz.analysis.lessons.markup import Block, Figure, Picture, Span, Words, parse, spans_of

_MARKS = re.compile(r"[\\*$]|(?<=!)\[")
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?= |$)")


def marked_texts(step: Step) -> list[str]:
    texts: list[str] = []
    _with_texts(step, lambda text: texts.append(text) or text)  # type: ignore[func-returns-value]
    return texts


def _with_texts(step: Step, change: Callable[[str], str]) -> Step:
    step = replace(step, text=change(step.text), action=change(step.action))
    if (question := step.question) is None:
        return step
    changed = {name: change(getattr(question, name)) for name in ("ask", "hint", "because")}
    answer = change(question.answer) if question.answer in question.choices else question.answer
    choices = tuple(map(change, question.choices))
    return replace(step, question=replace(question, **changed, choices=choices, answer=answer))


def as_edited(step: Step, lesson: Lesson) -> Step:
    """The step for a file of the user's own with `markdown`. It reads and looks as it did in `lesson`."""
    step = _with_texts(replace(step, title=lesson.translated(step.title)), lesson.translated)
    if lesson.markdown:
        return step
    return _with_texts(replace(step, extras=lesson.extras_of(step) or None), _escaped)


def _escaped(text: str) -> str:
    blocks = parse(text, markdown=False)
    if list(map(_letters, parse(text, markdown=True))) == list(map(_letters, blocks)):
        return text
    paragraphs = ("".join(map(_source, block.spans)) for block in blocks)
    return "\n\n".join(_LIST_MARKER.sub(r"\1\\\2", paragraph) for paragraph in paragraphs)


def _letters(block: Block) -> list[object]:
    """Its content, however the words are divided into spans."""
    letters: list[object] = [block.marker]
    for span in block.spans:
        letters += (
            [(each, span.bold, span.italic) for each in span.text] if isinstance(span, Words) else [span]
        )
    return letters


def _source(span: Span) -> str:
    if isinstance(span, Figure):
        return figure_source(span)
    assert isinstance(span, Words)
    return _MARKS.sub(r"\\\g<0>", span.text)


def figure_source(figure: Figure) -> str:
    name = f"pinned.{figure.name}" if figure.of_pinned else figure.name
    return f"{{{name} {figure.argument}}}" if figure.argument else f"{{{name}}}"


def pictures_in(step: Step) -> list[str]:
    spans = (span for text in marked_texts(step) for span in spans_of(parse(text, markdown=True)))
    return list(dict.fromkeys(span.file for span in spans if isinstance(span, Picture)))


def with_pictures_renamed(step: Step, new_names: Mapping[str, str]) -> Step:
    if not (changed := {old: new for old, new in new_names.items() if old != new}):
        return step
    named = re.compile(rf"(\]\(\s*<?)({'|'.join(map(re.escape, changed))})(?=[>\s)])")
    return _with_texts(step, lambda text: named.sub(lambda found: found[1] + changed[found[2]], text))
