"""Make the SVG that Qt writes fit for a browser."""

import hashlib
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PySide6.QtGui import QFontMetricsF

from forestviz.gui.look import theme

_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")  # Qt writes them all the same.
_NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
_LINK = f"{{{_NAMESPACES['xmlns:xlink']}}}href"
_DEFAULTS = {
    "fill-opacity": "1",
    "stroke-opacity": "1",
    "opacity": "1",
    "transform": "matrix(1,0,0,1,0,0)",
}
_REGULAR = 400


def for_browsers(written: bytes) -> bytes:
    root = ElementTree.fromstring(_NOT_XML.sub("\ufffd".encode(), written))
    # Several drawings may share one web page, and with it their ids.
    prefix = f"f{hashlib.sha256(written).hexdigest()[:8]}-"
    for element in root.iter():
        _drop_namespaces(element)
        _prefix_ids(element, prefix)
        if element.tag == "g":
            _drop_defaults(element)
        elif element.tag == "text":
            _fit_text(element)
    for group in list(root.iter("g")):
        group[:] = [child for child in group if child.tag != "g" or len(child)]
    root[:] = [child for child in root if len(child)]
    root.attrib |= _NAMESPACES
    return ElementTree.tostring(root, encoding="unicode").encode()


def _drop_namespaces(element: Element) -> None:
    """ElementTree would make up prefixes, which a web page does not understand."""
    element.tag = element.tag.rpartition("}")[2]
    if _LINK in element.attrib:
        element.set("xlink:href", element.attrib.pop(_LINK))


def _drop_defaults(group: Element) -> None:
    """Qt repeats its whole state for each dot. A text names its own font, so a group need not."""
    group.attrib = {
        name: value
        for name, value in group.items()
        if _DEFAULTS.get(name) != value and not name.startswith("font-")
    }


def _prefix_ids(element: Element, prefix: str) -> None:
    for name, value in element.items():
        element.set(name, prefix + value if name == "id" else value.replace("url(#", f"url(#{prefix}"))


def _fit_text(text: Element) -> None:
    """Most readers lack the typeface. Whichever stands in for it is stretched to the same width."""
    font = theme.font(round(float(text.attrib["font-size"])), int(text.attrib["font-weight"]) > _REGULAR)
    text.set("font-family", f"{font.family()}, Helvetica, Arial, sans-serif")
    text.set("textLength", f"{QFontMetricsF(font).horizontalAdvance(text.text or ''):.1f}")
    text.set("lengthAdjust", "spacingAndGlyphs")
