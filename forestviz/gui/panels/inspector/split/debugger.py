"""Why the selected node has its split, and the buttons that give it another."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QPushButton, QWidget

from forestviz.analysis.audit import Audit, TreeReplay
from forestviz.analysis.audit.held_out import reality_of
from forestviz.analysis.audit.node_report import NodeReport, begin_report, complete_report
from forestviz.analysis.audit.resampling import N_RESAMPLES
from forestviz.analysis.audit.verdicts import Reality
from forestviz.analysis.lessons.format import InspectorPart
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.panels.inspector.split.candidates import Candidates, Figure
from forestviz.gui.panels.inspector.split.editor import SplitEditor
from forestviz.gui.store.state import Layout
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import boxed, column, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.text import Line, Paragraph, tip
from forestviz.text.descriptions.history import no_audit
from forestviz.text.descriptions.numbers import LEAST_SQUARED_GAIN
from forestviz.text.language import tr, translatable, trn
from forestviz.text.messages.audit import gain_name, reality_sentence
from forestviz.text.messages.roles import role_rows
from forestviz.text.spacing import run_together
from forestviz.workers import Cancel

_REALITY = translatable(
    "A real split also has a gain on rows that were not used to choose it. The best of several columns can "
    "look good by luck. This verdict takes that into account, so it can be stricter than the number in the "
    "list."
)
_PARTS: dict[Figure, InspectorPart] = {
    Figure.RATIO: "ratio",
    Figure.HELD_OUT: "held_out",
    Figure.WINS: "wins",
}


class Debugger(QWidget):
    """`buttons` is for the inspector to keep in sight."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._watch = Watch()
        self._auditing, self._deepening = (controller.store.new_runner("detail") for _ in range(2))
        self._routed: RoutedTree | None = None
        self.report: NodeReport | None = None
        self.sentence = Paragraph("callout")
        self.candidates = Candidates()
        self.reality = Line(size=12)
        self.reality.setToolTip(tip(tr(_REALITY)))
        self.more = flat_button("")
        self.note = Paragraph(size=11, muted=True)
        self.more.setCheckable(True)
        self.split_editor = SplitEditor(controller.store)
        table = column(self.candidates, row(self.more, None), self.note, spacing=2)
        self.setLayout(column(self.sentence, self.reality, table, self.split_editor, spacing=6))
        self.use = QPushButton(tr("Use this split"))
        self.prune = QPushButton(tr("Make a leaf"))
        self.use.setToolTip(tip(tr("Put this split into the tree, and grow the branches below it again")))
        self.buttons = boxed(row(self.use, self.prune))
        for button in (self.use, self.prune):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        self.candidates.chosen.connect(self._choose)
        self.candidates.entered.connect(self.use.click)
        self.more.toggled.connect(self._draw)
        self.split_editor.changed.connect(self._show_buttons)
        self.use.clicked.connect(self._use)
        self.prune.clicked.connect(self._prune)
        for part in (self.reality, self.split_editor, self.more):
            part.hide()
        controller.store.changed.connect(self._refresh)

    def _refresh(self) -> None:
        state = self._controller.store.state
        if self._watch("shown", state.view.candidate, state.layout.inspector_parts) and self._is_about_node():
            self._draw()
        self._show_buttons()

    def _is_about_node(self) -> bool:
        return self.report is not None and self.report.rows.node == self._controller.store.state.node

    def show_node(self, routed: RoutedTree, node: int) -> None:
        if self._watch("node", routed, node, self._controller.store.state.layout.is_dark):
            self._deepening.cancel()
            for button in (self.use, self.prune):  # Only a tree that we grew can be edited.
                button.setHidden(routed.history is None)
            if not routed.can_replay:
                self._show_no_audit()
            else:
                self._auditing.submit(partial(_begin, routed, node), partial(self._take, routed))

    def _show_no_audit(self) -> None:
        self._auditing.cancel()
        self.report = None
        self.sentence.set_text(no_audit())
        self.note.set_text("")
        for part in (self.reality, self.candidates, self.more, self.split_editor):
            part.hide()
        self._show_buttons()

    def _take(self, routed: RoutedTree, report: NodeReport) -> None:
        self._routed = routed
        self._take_more(report)
        self._deepening.submit(partial(complete_report, report), self._take_more)

    def _take_more(self, report: NodeReport) -> None:
        self.report = report
        self._draw()

    def _choose(self, feature: int) -> None:
        if self.report is not None:
            audit = self.report.audit
            chosen = next(each for each in audit.candidates if each.feature == feature)
            self._controller.view.choose_candidate(None if chosen is audit.used else chosen.column)

    def _draw(self) -> None:
        if (report := self.report) is None or (routed := self._routed) is None:
            return
        audit, state = report.audit, self._controller.store.state
        layout, chosen = state.layout, _chosen_feature(audit, state.view.candidate)
        has_choice = (
            any(each.split is not None for each in audit.candidates)
            and routed.summary(report.rows.node).deviation > 0
        )
        can_split = has_choice and any(each.feature == chosen and each.split for each in audit.candidates)
        self.sentence.set_text(audit.sentence if layout.inspects("reason") or not has_choice else "")
        self.reality.setVisible(audit.used is not None and layout.inspects("held_out"))
        self.reality.set_text(*_reality(report))
        is_listed = has_choice and layout.inspects("candidates", *_PARTS.values())
        self.candidates.setVisible(is_listed)
        self.candidates.show_report(report, chosen, self.more.isChecked(), _figures(layout, audit))
        n_hidden = len(audit.candidates) - len(self.candidates.places)
        self.more.setText(
            tr("Show fewer")
            if self.more.isChecked()
            else trn("Show {count} more column", "Show {count} more columns", n_hidden)
        )
        self.more.setVisible(is_listed and (n_hidden > 0 or self.more.isChecked()))
        self.note.set_text(_note(report, layout) if is_listed else "")
        is_studied = can_split and layout.inspects("gain_curve", "arithmetic", "edit")
        feature = chosen if is_studied else None
        self.split_editor.show_column(report, feature, tree_palette(routed), routed.weight_unit)

    def _is_current(self) -> bool:
        state, report = self._controller.store.state, self.report
        if report is None or state.shown.routed is None or state.is_stale:
            return False
        return (self._routed, report.rows.node, state.shown.routed.settings) == (
            state.shown.routed.whole,
            state.node,
            state.request.settings,
        )

    def _show_buttons(self) -> None:
        self.use.setEnabled(self._is_current() and self.split_editor.edit is not None)
        if (report := self.report) is None or not isinstance(report.rows.replay, TreeReplay):
            self.prune.setEnabled(False)
            return
        replay, node = report.rows.replay, report.rows.node
        self.prune.setText(tr("Remove edit") if report.audit.is_forced else tr("Make a leaf"))
        is_split = replay.is_kept(node) and not replay.tree.is_leaf(node)
        self.prune.setEnabled(self._is_current() and (report.audit.is_forced or is_split))

    def _keep_focus(self) -> None:
        """An edit disables the buttons, which would throw the focus far off."""
        if self.use.hasFocus() or self.prune.hasFocus():
            self.candidates.setFocus()

    def _use(self) -> None:
        self._keep_focus()
        may_edit = self._controller.store.state.layout.inspects("edit")
        if may_edit and (edit := self.split_editor.edit) is not None:
            self._controller.settings.add_edit(edit)

    def _prune(self) -> None:
        if (report := self.report) is None or not isinstance(replay := report.rows.replay, TreeReplay):
            return
        self._keep_focus()
        edit = replay.edit(report.rows.node)
        if report.audit.is_forced:
            self._controller.settings.remove_edits([edit])
        else:
            self._controller.settings.add_edit(edit)


def _begin(routed: RoutedTree, node: int, cancel: Cancel) -> NodeReport:
    return begin_report(routed.replay(), node, cancel)


def _chosen_feature(audit: Audit, column: str | None) -> int | None:
    named = (each for each in audit.candidates if each.column == column) if column else iter(())
    useful = (each for each in audit.candidates if each.split and each.gain > 0)
    chosen = next(named, None) or audit.used or next(useful, None)
    return None if chosen is None else chosen.feature


def _figures(layout: Layout, audit: Audit) -> set[Figure]:
    """The one that decides is always among them."""
    asked = {figure for figure, part in _PARTS.items() if layout.inspects(part)}
    return asked | {Figure.GAIN, Figure.RATIO if audit.by_ratio else Figure.GAIN}


def _reality(report: NodeReport) -> tuple[str, QColor]:
    if (share := report.real_share) is None:
        return tr("Checking it on other rows…"), theme.MUTED
    reality = reality_of(report.audit.rows, share)
    colours = {Reality.REAL: theme.INK, Reality.WEAK: theme.WARNING, Reality.NOISE: theme.DANGER}
    return reality_sentence(reality), colours.get(reality, theme.MUTED)


def _note(report: NodeReport, layout: Layout) -> str:
    rows, resamples = report.audit.rows, report.resamples
    if layout.inspector_parts is not None:  # A lesson need not have taught cross-validation.
        held_out = tr("“Held out” is the gain on rows that were not used to choose the split.")
    elif rows.held_role is None:
        held_out = tr("“Held out” is the cross-validated gain. Each fold chooses the column's split again.")
    else:
        held_out = tr(
            "“Held out” is the gain on {rows}.", rows=role_rows(rows.held_role, len(rows.held_rows))
        )
    wins = trn(
        "“Wins” is how often the column is the best in {count} resample of these rows.",
        "“Wins” is how often the column is the best in {count} resamples of these rows.",
        N_RESAMPLES if resamples is None else resamples.n_done,
    )
    limits = () if resamples is None else resamples.limits
    has_squares = any(each.gain >= LEAST_SQUARED_GAIN for each in report.audit.candidates)
    return run_together(
        [
            tr("{score}.", score=gain_name(rows.replay.impurity)),
            *([tr("A large gain is written as a square: 2,000² is 4,000,000.")] if has_squares else []),
            *map(str, rows.replay.notes),
            *([held_out] if layout.inspects("held_out") else []),
            *([wins, *map(str, limits)] if layout.inspects("wins") else []),
        ]
    )
