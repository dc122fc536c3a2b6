"""Play, step and scrub through a tree's splits or an ensemble's trees."""

from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from forestviz.gui.control.controller import Controller
from forestviz.gui.look import theme
from forestviz.gui.store.state import State
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.controls import Segments, flat_button
from forestviz.gui.widgets.sliders import Track
from forestviz.gui.widgets.text import RIGHT, Line, tip
from forestviz.text.descriptions.metrics import table_text
from forestviz.text.phrases import plural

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
        self.back = _Sign("back", "A step back (comma)")
        self.on = _Sign("on", "A step on (full stop)")
        self.play = _Sign("play", "Watch the model learn, or pause (P)")
        self.track = Track(Qt.Orientation.Horizontal)
        self.label = Line(size=12, align=RIGHT)
        self.track.setAccessibleName("Timeline")
        self.track.setPageStep(1)
        self.label.setMaximumWidth(222)  # Its width must not follow its text, or the slider would twitch.
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.unit = Segments({False: "Trees", True: "Splits"})
        self.unit.setToolTip(tip("Step tree by tree, or split by split within the selected tree"))
        self.done = flat_button("Done", "Leave the timeline, and show the whole model")
        policy = self.done.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # So that the slider does not shrink under the mouse.
        self.done.setSizePolicy(policy)
        box = row(row(self.back, self.play, self.on, spacing=0), self.track, self.label, self.unit, self.done)
        box.setStretch(1, 1)
        box.setStretch(2, 2)
        self.setLayout(box)
        self.play.clicked.connect(self.player.toggle)
        self.back.clicked.connect(lambda: self.player.step(-1))
        self.on.clicked.connect(lambda: self.player.step(1))
        self.track.valueChanged.connect(self._scrub)
        self.unit.chosen.connect(controller.timeline.step_by_split)
        self.done.clicked.connect(controller.timeline.leave)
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
        if steps is None:
            return
        self.play.sign = "pause" if state.status.playing else "play"
        self.play.update()
        with QSignalBlocker(self.track):
            self.track.setMaximum(steps.last - steps.first)
            self.track.setValue(steps.at - steps.first)
        self.label.set_text(step_text(state))


def step_text(state: State) -> str:
    steps, run = state.steps, state.shown.run
    assert steps is not None and run is not None
    score, role = state.score_for(run), run.curves.fairest_role
    noun = "split" if state.steps_by_split else "round" if run.is_boosted else "tree"
    text = (
        plural(steps.last, noun) if steps.at == steps.last else f"{steps.at:,} of {plural(steps.last, noun)}"
    )
    has_score = run.model.is_single_tree or not state.steps_by_split
    return f"{text} · {role} {score.noun} {table_text(score, run.curves.score[role])}" if has_score else text
