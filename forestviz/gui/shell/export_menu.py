"""The Export menu."""

from functools import partial

from PySide6.QtWidgets import QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.files.animation import ask_for_animation
from forestviz.gui.files.exports import Exports, reasons_tip
from forestviz.gui.files.model_export import ask_for_model_export
from forestviz.gui.files.report import ask_for_report
from forestviz.gui.pages.stack import Pages
from forestviz.gui.shell.commands import Commands, Menu, has_many_trees, has_model, has_table
from forestviz.gui.widgets.text import literal, tip
from forestviz.text.language import tr


class ExportMenu(Menu):
    def __init__(
        self, commands: Commands, controller: Controller, exports: Exports, pages: Pages, parent: QWidget
    ) -> None:
        super().__init__(tr("E&xport"), parent)
        self._exports = exports
        self._pages = pages
        self.setToolTipsVisible(True)
        add = partial(commands.add, self)
        add(tr("&Report…"), partial(ask_for_report, controller, exports, pages), when=has_model)
        self.panes = self.submenu(tr("A pa&ne of this page"))
        add(tr("Playback as a &GIF…"), partial(ask_for_animation, controller, exports), when=has_model)
        self.addSeparator()
        add(tr("&All rows, with predictions…"), exports.save_rows, when=has_table)
        add(
            tr("&Selected rows…"),
            exports.save_selected_rows,
            when=lambda state: state.request.selected_rows or state.node,
        )
        reasons = add(
            tr("&With each row's reasons"),
            self._toggle_reasons,
            when=has_model,
            ticked=lambda _: exports.adds_reasons,
        )
        reasons.setToolTip(tip(reasons_tip()))
        self.addSeparator()
        add(
            tr("The &model as SQL, Python or ONNX…"),
            partial(ask_for_model_export, controller, exports),
            when=has_model,
        )
        add(tr("This &tree as rules or DOT…"), partial(exports.save_trees, False), when=has_model)
        add(tr("&Every tree as rules or DOT…"), partial(exports.save_trees, True), listed=has_many_trees)
        add(tr("Copy as &Python"), exports.copy_script, "Ctrl+Shift+C", has_model)
        self.aboutToShow.connect(self._list_panes)

    def _toggle_reasons(self) -> None:
        self._exports.adds_reasons = not self._exports.adds_reasons

    def _list_panes(self) -> None:
        for earlier in self.panes.findChildren(Menu):
            earlier.deleteLater()
        self.panes.clear()
        for pane in self._pages.current.panes:
            if pane.isVisible() and pane.export_button.isVisible():
                self._exports.fill_menu(self.panes.submenu(literal(pane.title.text)), pane)
        self.panes.setEnabled(not self.panes.isEmpty())
