"""In place of the settings, while an imported model is on show: what it is, and what it knows of the rows."""

from PySide6.QtWidgets import QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.items import Item, Items
from forestviz.gui.widgets.text import RIGHT, Line, Paragraph, aside, heading
from forestviz.text.descriptions.imported import main_parameters, rows_note
from forestviz.text.descriptions.models import model_title
from forestviz.text.language import tr


class ImportedPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._store = controller.store
        self._watch = Watch()
        self.name = aside(align=RIGHT)
        self.title = Line()
        self.rows = Paragraph(size=12, muted=True)
        self.parameters = Items()
        top = row(heading(tr("Imported model")), self.name)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.title, self.rows, self.parameters, spacing=6, margins=(15, 9, 15, 4)))
        self.hide()
        self._store.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if not self._watch("run", run := self._store.state.imported_run):
            return
        self.setVisible(run is not None)
        if run is None:
            return
        parameters = [] if run.provenance is None else main_parameters(run.provenance)
        self.name.set_text("" if run.provenance is None else run.provenance.name)
        self.title.set_text(model_title(run))
        self.rows.set_text(rows_note(run))
        self.parameters.show_items(tr("Its settings"), "", [Item(*each) for each in parameters])
