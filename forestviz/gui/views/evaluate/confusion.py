"""What each class is taken for, and each class's precision and recall."""

from forestviz.analysis.evaluation import Confusion, EvaluatedRows, confusion_of
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.scoring.rarity import shown_class
from forestviz.gui.control.controller import Controller
from forestviz.gui.parts.pane_job import PaneJob, evaluated_rows
from forestviz.gui.store.watch import Watch
from forestviz.gui.views.evaluate.matrix import Matrix, share_text
from forestviz.gui.widgets.controls import Segments
from forestviz.gui.widgets.figure import Figure
from forestviz.gui.widgets.grid import Grid, Title
from forestviz.gui.widgets.pane import FigureTitle, Pane
from forestviz.gui.widgets.table_figure import table_figure
from forestviz.gui.widgets.text import RIGHT
from forestviz.text.figures import count_text
from forestviz.text.language import tr
from forestviz.text.messages import selections
from forestviz.text.messages.roles import rows_of_role, rows_of_role_title
from forestviz.workers import Cancel


class ConfusionView(Pane):
    def __init__(self, controller: Controller) -> None:
        super().__init__(tr("Confusion"))
        self._controller = controller
        self._store = controller.store
        self._watch = Watch()
        self.confusion: Confusion | None = None
        self._chosen: RowSet | None = None
        self.matrix = Matrix()
        self.table = _ByClass()
        self.form = Segments({False: tr("Matrix"), True: tr("Classes")})
        self.job = PaneJob(self._store, self, evaluated_rows, _count, self._take)
        self.arrange((None, self.job, self.form), self.matrix, self.table)
        self.form.chosen.connect(self._show_form)
        self.matrix.chosen.connect(self._select)
        self.table.clicked.connect(
            lambda index: (
                self.confusion and controller.view.choose_class(self.confusion.evaluated.classes[index.row()])
            )
        )
        self._show_form(False)
        self._store.follow(self, self._refresh)

    def copy(self, controller: Controller) -> Pane:
        made = ConfusionView(controller)
        made._show_form(self.matrix.isHidden())
        return made

    def figure(self) -> Figure:
        if not (count := min(self.count_lines(), self.most_lines)):
            return super().figure()
        rows = [
            [self.table.cell_text(row, at) for at in range(len(self.table.names))] for row in range(count)
        ]
        return table_figure(self.table.names, rows, self.size())

    def count_lines(self) -> int:
        return 0 if self.confusion is None or self.table.isHidden() else len(self.confusion.matrix)

    def has_picture(self) -> bool:
        return self.confusion is not None

    def figure_title(self, target: str) -> FigureTitle:
        return FigureTitle(tr("True and predicted {target}", target=target))

    def _show_form(self, as_table: bool) -> None:
        self.form.show_value(as_table)
        self.matrix.setVisible(not as_table)
        self.table.setVisible(as_table)

    def _take(self, confusion: Confusion | None) -> None:
        self.confusion = self.matrix.confusion = confusion
        self.matrix.cell = None
        self._name_cells()
        self.table.show_confusion(confusion)

    def _name_cells(self) -> None:
        if self.confusion is not None:
            self.matrix.label = shown_class(self.confusion.evaluated.dataset, self._store.state.view.label)
        self.matrix.update()

    def _refresh(self) -> None:
        if self._watch("class", self._store.state.view.label):
            self._name_cells()
        if self._store.state.results.evaluated is None and self.confusion is not None:
            self._take(None)
        if self.matrix.cell is not None and self._store.state.request.selected_rows is not self._chosen:
            self.matrix.cell = None
            self.matrix.update()

    def _select(self, true: int, predicted: int) -> None:
        if (confusion := self.confusion) is not None:
            rows = confusion.evaluated.dataset.table_rows[confusion.rows_in(true, predicted)]
            classes = confusion.evaluated.classes
            name = selections.confusion_cell(classes[true], classes[predicted], confusion.evaluated.role)
            self._controller.selection.select_rows(RowSet(rows, name))
            self._chosen = self._store.state.request.selected_rows
            self.matrix.cell = true, predicted
            self.matrix.update()


def _count(evaluated: EvaluatedRows, cancel: Cancel) -> Confusion | None:
    return confusion_of(evaluated) if evaluated.classes else None


def _rows_title(confusion: Confusion) -> str:
    role = confusion.evaluated.role
    if confusion.evaluated.dataset.task.weight:
        return tr("Weighted {rows}", rows=rows_of_role(role))
    return rows_of_role_title(role)


class _ByClass(Grid):
    def __init__(self) -> None:
        super().__init__(tr("Scores by class"), 23)
        self._confusion: Confusion | None = None
        self.names: list[str] = []  # Of its columns.
        self.setSelectionMode(Grid.SelectionMode.NoSelection)

    def show_confusion(self, confusion: Confusion | None) -> None:
        self._confusion = confusion
        name = tr("Class") if confusion is None else _rows_title(confusion)
        self.names = [name, tr("Precision"), tr("Recall"), tr("F1"), tr("Rows")]
        titles = [Title(name), *(Title(text, RIGHT) for text in self.names[1:])]
        self.show_shape(0 if confusion is None else len(confusion.matrix), titles)
        self.stretch(0, {1: 76, 2: 58, 3: 52, 4: 62})

    def cell_text(self, row: int, column: int) -> str:
        each = self._confusion
        assert each is not None
        shares = (share_text(scores[row]) for scores in (each.precision, each.recall, each.f1))
        return (each.evaluated.classes[row], *shares, count_text(round(each.support[row], 1)))[column]
