"""Play, step and scrub through a tree's splits or an ensemble's trees."""

from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from forestviz.analysis.tree.dot_tree import is_small
from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.store.state import State
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import Segments, flat_button, toggle_button
from forestviz.gui.widgets.sliders import JumpSlider
from forestviz.gui.widgets.text import RIGHT, Line, tip
from forestviz.text.descriptions.metrics import role_score, table_text
from forestviz.text.language import tr, tr_as, trn

_SIGNS: dict[str, list[list[tuple[float, float]]]] = {
    "play": [[(-3, -5), (6, 0), (-3, 5)]],
    "pause": [[(-4, -5), (-1, -5), (-1, 5), (-4, 5)], [(1, -5), (4, -5), (4, 5), (1, 5)]],
    "on": [[(-4, -4), (2, 0), (-4, 4)], [(2.4, -4), (4, -4), (4, 4), (2.4, 4)]],
    "back": [[(4, -4), (-2, 0), (4, 4)], [(-2.4, -4), (-4, -4), (-4, 4), (-2.4, 4)]],
}


class _Sign(QToolButton):
    def __init__(self, sign: str, explanation: str) -> None:
        super().__init__()
        self.sign = sign
        self.setToolTip(tip(explanation))
        self.setAccessibleName(explanation)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedSize(24, 22)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(12, 11)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.INK if self.isEnabled() else theme.FAINT)
            for corners in _SIGNS[self.sign]:
                painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))


class Timeline(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._store = controller.store
        self.player = controller.player
        self.back = _Sign("back", tr("One step back (comma key)"))
        self.on = _Sign("on", tr("One step forward (full stop key)"))
        self.play = _Sign("play", tr("Watch the model learn, or pause (P)"))
        self.track = JumpSlider(Qt.Orientation.Horizontal)
        self.label = Line(size=12, align=RIGHT)
        self.track.setAccessibleName(tr("Timeline"))
        self.track.setPageStep(1)
        self.label.setMaximumWidth(222)  # Its width must not follow its text, or the slider would twitch.
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.unit = Segments({False: tr_as("not their number", "Trees"), True: tr("Splits")})
        self.unit.setToolTip(tip(tr("Step tree by tree, or split by split within the selected tree")))
        self.done = flat_button(tr("Done"), tr("Leave the timeline, and show the whole model"))
        policy = self.done.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # So that the slider does not shrink under the mouse.
        self.done.setSizePolicy(policy)
        self.dots = toggle_button(
            tr("Dots"), tr("Draw the rows as numbered dots in the tree, beside their table")
        )
        box = row(
            row(self.back, self.play, self.on, spacing=0),
            self.track,
            self.label,
            self.unit,
            self.done,
            self.dots,
        )
        box.setStretch(1, 1)
        box.setStretch(2, 2)
        self.setLayout(box)
        self.play.clicked.connect(self.player.toggle)
        self.back.clicked.connect(lambda: self.player.step(-1))
        self.on.clicked.connect(lambda: self.player.step(1))
        self.track.valueChanged.connect(self._scrub)
        self.unit.chosen.connect(controller.timeline.step_by_split)
        self.done.clicked.connect(controller.timeline.leave)
        self.dots.clicked.connect(controller.view.show_dots)
        self._store.follow(self, self._refresh)

    def _scrub(self, place: int) -> None:
        if (steps := self._store.state.steps) is not None:
            self.player.pause()
            self._controller.timeline.go_to_step(steps.first + place)

    def _refresh(self) -> None:
        state = self._store.state
        self.setEnabled((steps := state.steps) is not None)
        self.done.setVisible(state.is_on_timeline)
        self.unit.setVisible(
            state.results.full_run is not None and not state.results.full_run.model.is_single_tree
        )
        self.unit.show_value(state.view.by_split)
        self.dots.setVisible(_offers_dots(state))
        self.dots.setChecked(state.view.show_dots)
        if steps is None:
            return
        self.play.sign = "pause" if state.status.playing else "play"
        self.play.update()
        with QSignalBlocker(self.track):
            self.track.setMaximum(steps.last - steps.first)
            self.track.setValue(steps.at - steps.first)
        self.label.set_text(step_text(state))


def _offers_dots(state: State) -> bool:
    """They can always be turned off, unless a lesson has chosen the panes."""
    run = state.results.full_run
    return not state.layout.panes and run is not None and (state.view.show_dots or is_small(run.dataset))


def step_text(state: State) -> str:
    steps, run = state.steps, state.shown.run
    assert steps is not None and run is not None
    score, role = state.score_for(run), run.curves.fairest_role
    if state.steps_by_split:
        whole = trn("{count} split", "{count} splits", steps.last)
        part = trn("{done} of {count} split", "{done} of {count} splits", steps.last, done=f"{steps.at:,}")
    elif run.is_boosted:
        whole = trn("{count} round", "{count} rounds", steps.last)
        part = trn("{done} of {count} round", "{done} of {count} rounds", steps.last, done=f"{steps.at:,}")
    else:
        whole = trn("{count} tree", "{count} trees", steps.last)
        part = trn("{done} of {count} tree", "{done} of {count} trees", steps.last, done=f"{steps.at:,}")
    progress = whole if steps.at == steps.last else part
    if state.steps_by_split and not run.model.is_single_tree:
        return progress
    value = table_text(score, run.curves.score[role])
    result = tr("{score} {value}", score=role_score(role, score), value=value)
    return f"{progress} · {result}"
