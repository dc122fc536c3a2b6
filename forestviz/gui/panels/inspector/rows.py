"""The selected rows: who they are, and how the model does on them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from forestviz.analysis.rows.cohort import Cohort
from forestviz.analysis.scoring.scores import Score
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.items import Item, Items, class_items
from forestviz.gui.widgets.text import Line, Paragraph
from forestviz.text.descriptions.metrics import table_text
from forestviz.text.descriptions.numbers import miss_text, target_number
from forestviz.text.descriptions.rows import row_name, target_text
from forestviz.text.language import tr, trn
from forestviz.text.messages.roles import role_rows
from forestviz.text.messages.tree_rows import mean_of_other_rows


class RowsPage(QWidget):
    export_asked = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.title = Line(size=16, bold=True)
        self.gist = Paragraph("callout")
        self.targets = Items()
        self.errors = Items()
        self.worst = Items()
        self.traits = Items()
        self.worst.row_chosen.connect(controller.selection.select_row)
        self.list_button = QPushButton(tr("List"))
        self.export = QPushButton(tr("Export…"))
        self.clear = QPushButton(tr("Clear"))
        self.leave_out = flat_button(
            tr("Leave these rows out"),
            tr(
                "No model will learn from these rows or be scored on them. You can put them back in the Edit "
                "menu."
            ),
        )
        self.leave_out.setObjectName("link")
        self.leave_out.clicked.connect(controller.table.leave_out)
        self.footer = boxed(row(self.list_button, self.export, self.clear))
        self.setLayout(
            column(
                self.title,
                self.gist,
                row(self.leave_out, None),
                self.targets,
                self.errors,
                self.worst,
                self.traits,
                spacing=11,
            )
        )
        self.list_button.clicked.connect(lambda: controller.view.list_rows(showing="selected", filter=""))
        self.export.clicked.connect(self.export_asked)
        self.clear.clicked.connect(lambda: controller.selection.select_rows(None))

    def show_cohort(self, cohort: Cohort, score: Score) -> None:
        dataset, n_rows, palette = cohort.dataset, len(cohort.chosen.rows), Palette.of(cohort.dataset)
        self.title.set_text(trn("{count} row", "{count} rows", n_rows))
        self.gist.set_text(_gist(str(cohort.chosen.name or ""), n_rows / len(dataset.source.frame)))
        if dataset.classes:
            self.targets.show_items(tr("Classes"), tr("Rows"), class_items(cohort.class_counts, palette))
        else:
            means = {
                tr("Mean here"): cohort.mean,
                mean_of_other_rows(cohort.others_role): cohort.mean_elsewhere,
            }
            items = [
                Item(text, target_number(dataset, mean), palette.colour(mean))
                for text, mean in means.items()
                if mean == mean
            ]
            self.targets.show_items(tr("Target"), "", items)
        errors = [
            Item(role_rows(role, count), table_text(score, table))
            for role, (count, table) in cohort.scores.items()
        ]
        self.errors.show_items(tr("The model here"), score.name, errors)
        worst = [
            Item(
                row_name(dataset, at),
                tr("predicts {answer}", answer=target_text(dataset, said))
                if dataset.classes
                else miss_text(said - dataset.targets[at]),
                palette.colour(dataset.targets[at]),
                row=int(dataset.table_rows[at]),
                ink=theme.DANGER if dataset.classes and said != dataset.targets[at] else theme.INK,
            )
            for at, said in cohort.worst
        ]
        self.worst.show_items(tr("Worst first"), tr("Click one to follow it"), worst)
        self.traits.show_items(
            tr("How these rows differ"),
            tr("from {rows}", rows=cohort.others_name),
            [
                Item(name, tr("{here} vs {elsewhere}", here=here, elsewhere=elsewhere))
                for name, here, elsewhere in cohort.traits
            ],
        )


def _gist(name: str, share: float) -> str:
    if share < 0.005:
        return tr("Under 1% of the table: {name}.", name=name) if name else tr("Under 1% of the table.")
    if name:
        return tr("{share} of the table: {name}.", share=f"{share:.0%}", name=name)
    return tr("{share} of the table.", share=f"{share:.0%}")
