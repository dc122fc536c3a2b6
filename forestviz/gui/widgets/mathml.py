"""LaTeX as MathML, refused if it is wrong or would take long to lay out."""

import html
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ziamath.tex import tex2mml

from forestviz.errors import DataError
from forestviz.text.messages import latex as messages

MOST_CHARACTERS = 1000
_MOST_WORK = 12_000  # Letters laid out, repeats included.
_LONGEST = 100  # In any unit. A bracket is stretched piece by piece.
_DEFINITION = re.compile(r"\\((re)?new(command|environment)|[egx]?def|let|DeclareMathOperator)(?![a-zA-Z])")
_TEXT = re.compile(r"\\(?:text|textrm|mbox)\s*\{((?:\\.|[^{}\\])*)\}")
_ESCAPED = re.compile(r"\\([{}%$&#_ ])")
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_NUMBER = re.compile(r"[\d.]+(?:[eE]\+?\d+)?|inf|nan", re.IGNORECASE)
_LENGTHS = ("width", "height", "depth", "minsize", "maxsize", "mathsize", "linethickness", "voffset")
_OPERATORS = frozenset("×÷·⋅")
_BEFORE_A_SIGN = frozenset("=≈<>≤≥([,") | _OPERATORS
_PLACE = re.compile("\ue000(\\d+)\ue001")


def mathml_of(latex: str, display: bool) -> Element:
    if len(latex) > MOST_CHARACTERS:
        raise DataError(messages.too_long(latex, MOST_CHARACTERS))
    source, texts = _without_texts(latex)
    if found := _DEFINITION.search(source):  # A few definitions can expand without end.
        raise DataError(messages.unknown_command(latex, found[0]))
    braces = re.sub(r"\\.", "", source)
    if braces.count("{") != braces.count("}"):
        raise DataError(messages.unreadable(latex))
    source = re.sub(r"(?<!\\)%", r"\\%", source)  # As a comment, it would hide the rest.
    source = re.sub(r"\\[lr]vert(?![a-zA-Z])", "|", source)
    # The converter leaves a bare < or & in its XML.
    written = re.sub(r"&(?!#x)|<(?=<)", lambda bare: html.escape(bare[0]), tex2mml(source, not display))
    root = ElementTree.fromstring(written)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if found := _COMMAND.search(element.text or ""):
            raise DataError(messages.unknown_command(latex, found[0]))
        lengths = " ".join(element.get(name, "") for name in _LENGTHS)
        if not all(float(number) <= _LONGEST for number in _NUMBER.findall(lengths)):
            raise DataError(messages.too_large(latex))
        element.text = element.text and _PLACE.sub(lambda place: texts[int(place[1])], element.text)
    for element in list(root.iter()):
        _space_as_tex(element)
    if _work(root) > _MOST_WORK:
        raise DataError(messages.too_deep(latex))
    return root


def _without_texts(latex: str) -> tuple[str, list[str]]:
    """Words are put back after the conversion, which would read some of their signs as markup."""
    texts: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        texts.append(re.sub(r"[\s\x00-\x1f]", "\xa0", _ESCAPED.sub(r"\1", found[1])))
        return f"\\text{{\ue000{len(texts) - 1}\ue001}}" if texts[-1] else "{}"

    return _TEXT.sub(set_aside, latex), texts


def _space_as_tex(row: Element) -> None:
    """A sign clings to its number, and a logarithm's base stands apart from what follows."""
    if row.tag != "mrow":
        return
    before = None
    for child in list(row):
        if child.text in _OPERATORS:
            child.tag = "mo"
            child.attrib |= {"lspace": "mediummathspace", "rspace": "mediummathspace"}
        if child.text == "−" and before is not None and before.text in _BEFORE_A_SIGN:
            child.attrib |= {"form": "prefix", "lspace": "0", "rspace": "0"}
        if child.tag == "msub" and child[0].text == "log":
            row.insert(list(row).index(child) + 1, Element("mspace", width="0.1em"))
        before = child


def _work(element: Element) -> int:
    """ziamath lays out the inside of a row twice, so the time doubles with each level."""
    inside = len(element.text or "") + sum(map(_work, element)) + 1
    is_laid_out_once = element.tag in ("mi", "mn", "mo", "mtext", "mfrac", "msub", "msup", "mstyle")
    return inside if is_laid_out_once else 2 * inside
