"""Text that is never read as markup."""

import html
import re
from functools import lru_cache

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QWidget

from forestviz.gui.look import theme
from forestviz.text.spacing import CLOSING_MARKS, HAN, run_together

LEFT, CENTRE, RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight)
)

_LEAST_SHOWN = 12
_REMEMBERED = 4096  # Measuring a text takes about as long as drawing it.
_SMALL = 9  # Pixels of type.
# With the spaces or underscores after it. A line may end after any Chinese letter.
_WORD = re.compile(rf"(?:[（“]?[{HAN}][{CLOSING_MARKS}]*|[^\s_{HAN}]+)[\s_]*|[\s_]+")
_LONG_WORD = re.compile(rf"[^\s{HAN}]{{26}}(?=\S)")
_STEP_NAMES = re.compile(r"^[\w-]+__(?=\w)")  # Those that a Pipeline puts before a column's name.
_CONDITION = re.compile(r" [≤>≥<] [^≤>≥<]+$")


def tip(text: str) -> str:
    """Plain text in the form that a tooltip shows literally."""
    wrapping = "pre-wrap" if max(map(len, text.split("\n"))) > 60 else "pre"
    return f'<p style="white-space:{wrapping}">{html.escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """For buttons and menus, where & marks a shortcut, and what follows a tab is taken for one."""
    return text.replace("&", "&&").replace("\t", " ")


@lru_cache(_REMEMBERED)
def text_width(text: str, font: QFont) -> int:
    return QFontMetrics(font).horizontalAdvance(text) + 1


def elide(text: str, font: QFont, width: float) -> str:
    """In a figure the text stays whole, since nobody can point at it to read the rest."""
    return text if theme.is_for_figure() else _elided(text, font, width)


@lru_cache(_REMEMBERED)
def _elided(text: str, font: QFont, width: float) -> str:
    """Of a condition such as "a long name ≤ 5", the name gives way first."""
    metrics, text, kept = QFontMetrics(font), text.replace("\n", " "), ""
    if (found := _CONDITION.search(text)) and metrics.horizontalAdvance(found[0]) < 0.7 * width:
        text, kept = text[: found.start()], found[0]
        if metrics.horizontalAdvance(text + kept) <= width + 1:
            return text + kept
    room = int(width) + 1 - metrics.horizontalAdvance(kept)
    if metrics.horizontalAdvance(text) > room:
        text = _STEP_NAMES.sub("…", text)
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, room) + kept


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    font: QFont,
    colour: QColor | None = None,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    painter.setPen(colour or theme.INK)
    if theme.is_for_figure():
        font, lines = _fitted(text, font, box)
    else:
        lines = [elide(text, font, box.width())]
    painter.setFont(font)
    for place, line in enumerate(lines):
        shift = (place - (len(lines) - 1) / 2) * (font.pixelSize() + 1)
        painter.drawText(box.translated(0, shift), align | Qt.TextFlag.TextDontClip, line)


def _fitted(text: str, font: QFont, box: QRectF) -> tuple[QFont, list[str]]:
    """The largest type in which the whole text fits. Only small type may break a word."""
    longest_word = max(_WORD.findall(text), key=len, default="")
    for size in range(font.pixelSize(), 1, -1):
        smaller = theme.font(size, font.bold())
        lines = wrapped(text, smaller, box.width())
        breaks_word = text_width(longest_word.strip(), smaller) > box.width() + 1
        if len(lines) == 1 or (
            len(lines) * (size + 1) <= box.height() and (size <= _SMALL or not breaks_word)
        ):
            break
    return smaller, lines


def wrapped(text: str, font: QFont, width: float) -> list[str]:
    """The lines of a text. A word is broken only if no line could hold it."""

    def fits(line: str) -> bool:
        return text_width(line.rstrip(), font) <= width + 2

    if fits(text := text.replace("\n", " ")):
        return [text]
    lines = [""]
    for word in _WORD.findall(text):
        for piece in [word] if fits(word) else word:
            if lines[-1] and not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


class PaintedWidget(QWidget):
    """A widget that paints itself, and says what is under the mouse."""

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def tip_at(self, point: QPoint) -> str:
        return ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(event.rect())
            self.draw(painter)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (text := self.tip_at(event.pos())):
            QToolTip.showText(event.globalPos(), tip(text), self)
            return True
        return super().event(event)


class Line(PaintedWidget):
    """One line, with the whole of it on hover. To fit, it drops what follows a " · ", and is then elided."""

    def __init__(
        self,
        text: str = "",
        size: int = 13,
        bold: bool = False,
        colour: QColor | None = None,
        align: Qt.AlignmentFlag = LEFT,
    ) -> None:
        super().__init__()
        self.text = text
        self._size = size
        self._colour = colour
        self._align = align
        self._is_bold = bold
        self.least_width = 10
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    @property
    def _font(self) -> QFont:
        return theme.font(self._size, self._is_bold)

    def set_text(self, text: str, colour: QColor | None = None) -> None:
        if text != self.text:
            self.text, self._colour = text, self._colour if colour is None else colour
            self.setAccessibleName(text)
            self.updateGeometry()
            self.update()

    def set_size(self, size: int) -> None:
        if size != self._size:
            self._size = size
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(text_width(self.text, self._font), QFontMetrics(self._font).height() + 2).grownBy(
            self.contentsMargins()
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(self.least_width, 1000))

    def draw(self, painter: QPainter) -> None:
        text = self.text
        while " · " in text and text_width(text, self._font) > self.width() + 1:
            text = text.rpartition(" · ")[0]
        # Of "197 nodes", "19…" would mislead.
        if not text[:1].isdigit() or text_width(text[:_LEAST_SHOWN], self._font) <= self.width() + 1:
            draw_text(painter, QRectF(self.rect()), text, self._font, self._colour, self._align)

    def tip_at(self, point: QPoint) -> str:
        return self.text if self.sizeHint().width() > self.width() else ""


class Paragraph(QLabel):
    """Wrapped text that takes no room while empty."""

    def __init__(self, style: str = "", size: int = 12, muted: bool = False, bold: bool = False) -> None:
        super().__init__()
        self._type = size, bold
        self.setObjectName(style)
        self.setProperty("muted", muted)
        self.setFont(theme.font(size, bold))
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMinimumWidth(40)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def set_text(self, text: str) -> None:
        # A name too long for a side panel would be clipped, so it gets places to break.
        self.setText(_LONG_WORD.sub("\\g<0>\u200b", text) if self.objectName() else text)
        self.setVisible(bool(text))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.follow_style()
        super().changeEvent(event)

    def follow_style(self) -> None:
        self.setFont(theme.font(*self._type))


def heading(text: str = "") -> Line:
    return Line(text, 13, bold=True)


class Caption(Paragraph):
    """Small print under a picture, which goes into its figure too."""

    _facts = _advice = ""

    def set_text(self, text: str, advice: str = "") -> None:
        """`advice` is on the mouse, so a figure and a presentation leave it out."""
        self._facts, self._advice = text, advice
        super().set_text(text if theme.is_presenting() else run_together([text, advice]).strip())

    def follow_style(self) -> None:
        super().follow_style()
        if self._advice:
            self.set_text(self._facts, self._advice)

    def draw(self, painter: QPainter) -> None:
        self.draw_in(painter, QRectF(self.rect()))

    def draw_in(self, painter: QPainter, box: QRectF) -> None:
        painter.setFont(self.font())
        painter.setPen(theme.MUTED)
        painter.drawText(box, Qt.TextFlag.TextWordWrap, self._facts)

    def leave_out_advice(self) -> None:
        """In a figure it would leave a gap."""
        self.set_text(self._facts)


def caption() -> Caption:
    return Caption(size=11, muted=True)


class _Hint(Line):
    def draw(self, painter: QPainter) -> None:
        if not theme.is_presenting():
            super().draw(painter)


def hint(text: str) -> Line:
    """Advice on the mouse, which a figure and a presentation leave out."""
    line = _Hint(text, 12, colour=theme.MUTED)
    line.setProperty("is_hint", True)
    return line


def aside(text: str = "", align: Qt.AlignmentFlag = LEFT) -> Line:
    return Line(text, 12, colour=theme.MUTED, align=align)
