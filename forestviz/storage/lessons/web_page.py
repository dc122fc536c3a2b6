"""A lesson as one HTML file, which needs no other and fetches nothing. All of its text is escaped here."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from string import Template

from PIL import Image, ImageOps

from forestviz.analysis.lessons.answers import readings
from forestviz.analysis.lessons.format import Lesson
from forestviz.analysis.lessons.markup import Block, Formula, Picture, Span, Text, Words
from forestviz.analysis.lessons.pictures import picture_path
from forestviz.analysis.lessons.step_text import Asked
from forestviz.resources import ASSETS
from forestviz.storage.lessons.slide import Slide, choice_letter, right_answers
from forestviz.storage.report import escaped
from forestviz.text.catalogue import LANGUAGES, current_language
from forestviz.text.language import tr

_MOST_PIXELS = 1600  # Along a picture's side.


@dataclass(frozen=True)
class WebPage:
    lesson: Lesson
    slides: Sequence[Slide]
    svg_of: Callable[[Formula], str]

    def html(self, colours: Mapping[str, str]) -> bytes:
        """`colours` are those that the panes were drawn in, by their names in the template."""
        page, script = ((ASSETS / name).read_text(encoding="utf-8") for name in ("lesson.html", "lesson.js"))
        labels = {
            "title": self.lesson.translated(self.lesson.title),
            "back": tr("Back"),
            "next": tr("Next"),
            "note": tr(
                "These pictures are not interactive. To click in them, open this lesson in forestviz."
            ),
        }
        parts = {
            "language": LANGUAGES[current_language()].tag,
            "steps": "\n".join(self._step(number, each) for number, each in enumerate(self.slides, start=1)),
            "answers": self._answers(),
            "script": script,
            "script_hash": _base64(hashlib.sha256(script.encode()).digest()),
        }
        words = {name: escaped(label) for name, label in labels.items()}
        return Template(page).substitute(colours, **words, **parts).encode()

    def _step(self, number: int, slide: Slide) -> str:
        text = slide.text
        place = tr("Step {number} of {n_steps}", number=number, n_steps=len(self.slides))
        reading = [
            _tag("p", escaped(place), class_="place"),
            _tag("h2", escaped(slide.title), tabindex="-1"),
            self._text(text.text),
            _tag("div", self._text(text.action), class_="prompt") if text.action else "",
            "" if text.question is None else self._question(text.question),
            "" if slide.solution is None else _switch(tr("Show the algorithm's tree")),
        ]
        pictures = _image(slide.panes, "png", slide.title, class_="panes")
        if slide.solution is not None:
            pictures += _image(slide.solution, "png", tr("The algorithm's tree"), class_="solution")
        parts = _tag("div", "".join(reading), class_="reading") + _tag("figure", pictures)
        return _tag("section", parts, class_="step", id=f"step-{number}")

    def _question(self, asked: Asked) -> str:
        replies = {
            "right": _tag("p", escaped(tr("That is right."))) + self._text(asked.because),
            "wrong": _tag("p", escaped(tr("That is not right."))),
            "no-number": _tag("p", escaped(tr("Type a number, such as 0.25, 25% or 1/4."))),
            "hint": self._text(asked.hint),
        }
        outcome = "".join(_tag("div", reply, class_=name, hidden="") for name, reply in replies.items())
        if asked.hint:
            outcome += _tag("button", escaped(tr("Show a hint")), type="button", class_="link", hidden="")
        parts = (
            _tag("div", self._text(asked.ask), class_="ask"),
            "".join(self._choices(asked)) or _field(),
            _tag("div", outcome, class_="outcome", role="status"),
        )
        return _tag("form", "".join(parts), data_key=json.dumps(_key(asked)))

    def _choices(self, asked: Asked) -> Iterator[str]:
        for place, choice in enumerate(asked.choices):
            label = _tag("b", choice_letter(place)) + _tag("div", self._text(choice))
            yield _tag("button", label, class_="choice", value=str(place))

    def _answers(self) -> str:
        """They are seen on paper, and where no script may run."""
        parts = []
        for number, slide in enumerate(self.slides, start=1):
            answer = ""
            if (asked := slide.text.question) is not None:
                right = "".join(map(self._text, right_answers(asked)))
                answer = self._text(asked.ask) + _tag("div", right, class_="ask") + self._text(asked.because)
            if answer or slide.solution is not None:
                heading = _tag("h3", escaped(tr("Step {number}", number=number)))
                parts.append(_tag("div", heading + answer, data_step=str(number)))
        heading = _tag("h2", escaped(tr("Answers")))
        return _tag("section", heading + "".join(parts), class_="answers") if parts else ""

    def _text(self, text: Text) -> str:
        return "".join(map(self._block, text))

    def _block(self, block: Block) -> str:
        content = "".join(map(self._span, block.spans))
        match block:
            case Block(spans=[Formula(display=True)]):
                return _tag("p", content, class_="formula")
            case Block(marker=marker) if marker:
                return _tag("p", _tag("span", escaped(marker)) + _tag("span", content), class_="item")
        return _tag("p", content)

    def _span(self, span: Span) -> str:
        if isinstance(span, Formula):
            return self.svg_of(span)
        if isinstance(span, Picture):
            return _image(*_shrunk(picture_path(self.lesson.path.parent, span.file)), span.words)
        assert isinstance(span, Words)
        content = escaped(span.text).replace("\n", "<br>")
        content = _tag("em", content) if span.italic else content
        return _tag("strong", content) if span.bold else content


def _key(asked: Asked) -> dict[str, object]:
    """What lesson.js needs to judge an answer as `answers.is_right` does."""
    answer = asked.answer
    numbers = [] if answer.number is None else [answer.number, *readings(answer.text)[:1]]
    return {
        "choices": sorted(asked.right_choices),
        "text": answer.text,
        "numbers": numbers,
        "within": asked.within,
    }


def _field() -> str:
    label = tr("Your answer")
    field = _start("input", placeholder=label, aria_label=label, autocomplete="off")
    return _tag("div", field + _tag("button", escaped(tr("Check"))), class_="typing")


def _switch(label: str) -> str:
    return _tag("label", f"{_start('input', type='checkbox')} {escaped(label)}", class_="switch")


def _shrunk(path: Path) -> tuple[bytes, str]:
    """With its format. Saving it anew also drops what a camera noted, such as the place."""
    with Image.open(path) as original:
        if original.format == "GIF":  # It may move.
            return path.read_bytes(), "gif"
        kind = "png" if original.format == "PNG" else "jpeg"
        image = ImageOps.exif_transpose(original).convert("RGBA" if kind == "png" else "RGB")
    image.thumbnail((_MOST_PIXELS, _MOST_PIXELS))
    image.info.clear()
    image.save(buffer := BytesIO(), kind, quality=90)
    return buffer.getvalue(), kind


def _image(data: bytes, kind: str, description: str, **attributes: str) -> str:
    return _start("img", alt=description, **attributes, src=f"data:image/{kind};base64,{_base64(data)}")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _tag(name: str, markup: str, **attributes: str) -> str:
    return f"{_start(name, **attributes)}{markup}</{name}>"


def _start(name: str, **attributes: str) -> str:
    pairs = (f' {key.rstrip("_").replace("_", "-")}="{escaped(value)}"' for key, value in attributes.items())
    return f"<{name}{''.join(pairs)}>"
