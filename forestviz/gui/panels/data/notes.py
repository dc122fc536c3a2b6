"""The notes on a table. One that offers a change has a button below it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from forestviz.analysis.fit.cleaning import Offer
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import Paragraph
from forestviz.text.facts import Fact


class Notes(QFrame):
    taken = Signal(object)  # An Offer.

    def __init__(self) -> None:
        super().__init__()
        self.buttons: list[QToolButton] = []
        self._notes: tuple[Fact, ...] = ()
        self._offers: tuple[Offer, ...] = ()
        self._cards: list[QWidget] = []
        self._plain = Paragraph("notice", 11)
        self._column = column(self._plain, spacing=4)
        self.setLayout(self._column)
        self.hide()

    def text(self) -> str:
        return "\n".join(map(str, self._notes))

    def show_notes(self, notes: tuple[Fact, ...], offers: tuple[Offer, ...]) -> None:
        """`notes` includes those of the offers."""
        self._offers = offers
        if notes == self._notes:
            return
        self._notes = notes
        offered = {offer.note for offer in offers}
        self._plain.set_text("\n".join(str(note) for note in notes if note not in offered))
        while self._cards:
            self._cards[-1].hide()
            self._cards.pop().deleteLater()
        self.buttons = []
        for place, offer in enumerate(offers):
            self._add_card(place, offer)

    def _add_card(self, place: int, offer: Offer) -> None:
        note, button = Paragraph("noticeText", 11), flat_button(str(offer.label))
        button.setObjectName("link")
        button.setCursor(Qt.CursorShape.PointingHandCursor)
        button.clicked.connect(partial(self._take, place))
        card = boxed(column(note, row(button, None), spacing=2), "notice")
        self._column.addWidget(card)
        note.set_text(str(offer.note))
        self._cards.append(card)
        self.buttons.append(button)

    def _take(self, place: int) -> None:
        self.taken.emit(self._offers[place])
