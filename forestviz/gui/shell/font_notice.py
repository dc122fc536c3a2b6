"""Says that a font is missing, when the language or the table needs one."""

from PySide6.QtWidgets import QFrame

from forestviz.gui.look.chinese_font import font_advice, lacks_font_for, words_of
from forestviz.gui.look.drawn_language import was_refused
from forestviz.gui.store import Store
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import Paragraph
from forestviz.text.language import tr
from forestviz.text.spacing import run_together


class FontNotice(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._watch = Watch()
        self.setObjectName("offer")
        self.message = Paragraph(size=13)
        self.dismiss = flat_button(tr("Dismiss"))
        box = row(self.message, self.dismiss, margins=(12, 6, 8, 6))
        box.setStretch(0, 1)
        self.setLayout(box)
        self.hide()
        self.dismiss.clicked.connect(self.hide)
        store.changed.connect(self._refresh)

    def _refresh(self) -> None:
        state = self._store.state
        dataset, step = state.results.dataset, state.layout.lesson
        if not self._watch("words", dataset and dataset.source.family, step):
            return
        if was_refused():
            problem = tr("The window cannot be shown in Chinese.")
        elif step is not None and lacks_font_for([step.lesson.title, *step.setup.texts]):
            problem = tr("The lesson's Chinese text cannot be shown.")
        elif dataset is not None and lacks_font_for(words_of(dataset.source.frame)):
            problem = tr("The table's Chinese text cannot be shown.")
        else:
            problem = ""
        if self._watch("problem", problem):
            self.message.set_text(run_together([problem, font_advice()]))
            self.setVisible(bool(problem))
