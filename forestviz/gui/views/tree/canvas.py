"""The widget that a tree is drawn on, and its mouse and keys."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent, QSinglePointEvent, QWheelEvent

from forestviz.analysis.ranges import Range
from forestviz.analysis.tree.layout import Layout
from forestviz.gui.look import theme
from forestviz.gui.look.palettes import tree_palette
from forestviz.gui.views.tree.branches import draw_branches, draw_trace
from forestviz.gui.views.tree.camera import Camera, magnification
from forestviz.gui.views.tree.cards import NAME_MARGIN, draw_nodes, widest_name
from forestviz.gui.views.tree.minimap import Minimap
from forestviz.gui.views.tree.overlay import Overlay
from forestviz.gui.views.tree.projection import Projection
from forestviz.gui.widgets.text import CENTRE, PaintedWidget, draw_text
from forestviz.text.descriptions.models import node_answer
from forestviz.text.descriptions.nodes import full_condition
from forestviz.text.descriptions.rows import class_lines
from forestviz.text.language import tr, trn
from forestviz.text.messages.tree_rows import weight_in_unit

_DRAG_PIXELS = 4
_FEW_BRANCHES = 5  # A split with more is wide, and its labels may need to stand upright.
_ZOOM_STEP = 1.35


class Canvas(PaintedWidget):
    node_chosen = Signal(int)
    collapse_toggled = Signal(int)
    resized = Signal()
    moved = Signal()  # Of the camera.

    def __init__(self) -> None:
        super().__init__()
        self.projection: Projection | None = None
        self.limits: Range = (1.0, 1.0)  # Of the magnification.
        self.magnification = 1.0  # The widget's pixels for each of the projection's.
        self.hint = ""
        self.selected, self.traced = 0, set[int]()  # Node ids.
        self.found_feature: int | None = None
        self.overlay = Overlay()
        self._hovered: int | None = None
        self._grip: tuple[QPointF, QPointF] | None = None  # The pixel pressed, and the place under it.
        self._has_dragged = False
        self.minimap = Minimap(self)
        self.minimap.pointed.connect(self._centre_on)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Tree"))
        self.setMinimumSize(200, 120)

    # The camera

    def show_layout(self, layout: Layout, keep: int | None = None) -> None:
        """`keep` is a node of the same tree that should stay where it is."""
        old = self.projection
        self.magnification = self._magnification_for(layout)
        room = self._room()
        has_wide_split = bool(np.bincount(layout.parents[1:], minlength=1).max() > _FEW_BRANCHES)
        camera = replace(old.camera if old else Camera(), has_wide_split=has_wide_split).framing(
            room.width(), room.height(), layout.width, layout.depth
        )
        if (
            old is not None
            and keep is not None
            and min(old.layout.positions[keep], layout.positions[keep]) >= 0
        ):
            before, after = old.layout.positions[keep], layout.positions[keep]
            camera = replace(camera, zoom=0).readable() if before in old.detailed else camera
            place = QPointF(layout.xs[after], layout.depths[after])
            camera = camera.holding(place, QPointF(old.xs[before], min(old.ys[before], room.height() - 150)))
        self._hovered = None
        self._look(camera, layout)

    def _magnification_for(self, layout: Layout) -> float:
        if self.limits[1] == 1:
            return 1.0
        slot = widest_name(layout) + NAME_MARGIN
        return magnification(self.width(), self.height(), layout.width, layout.depth, slot, self.limits)

    def _room(self) -> QRectF:
        return QRectF(0, 0, self.width() / self.magnification, self.height() / self.magnification)

    def _pixel(self, event: QSinglePointEvent) -> QPointF:
        return event.position() / self.magnification

    def _look(self, camera: Camera, layout: Layout) -> None:
        self.projection = Projection.of(layout, camera)
        self.minimap.show_projection(self.projection)
        self.update()
        self.moved.emit()

    def fit(self) -> None:
        if self.projection is not None:
            self._look(replace(self.projection.camera, zoom=0).centred(0, 0), self.projection.layout)

    def zoom(self, factor: float, pixel: QPointF) -> None:
        if self.projection is not None:
            self._look(self.projection.camera.zoomed(factor, pixel), self.projection.layout)

    def _centre_on(self, place: QPointF) -> None:
        if self.projection is not None:
            self._look(self.projection.camera.centred(place.x(), place.y()), self.projection.layout)

    def bring_into_view(self, node: int, readably: bool) -> None:
        if (projection := self.projection) is None or (place := projection.layout.positions[node]) < 0:
            return
        camera = (
            projection.camera.readable()
            if readably and place not in projection.detailed
            else projection.camera
        )
        if camera != projection.camera or not self._room().adjusted(30, 0, -30, -50).contains(
            projection.xs[place], projection.ys[place]
        ):
            self._look(
                camera.centred(projection.layout.xs[place], projection.layout.depths[place]),
                projection.layout,
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.minimap.move(self.width() - self.minimap.width() - 4, 4)
        if self.projection is not None:
            self.show_layout(self.projection.layout)
        self.resized.emit()

    # Drawing

    def draw(self, painter: QPainter) -> None:
        if (projection := self.projection) is None:
            draw_text(painter, QRectF(self.rect()), self.hint, theme.font(), theme.MUTED, CENTRE)
            return
        painter.scale(self.magnification, self.magnification)
        layout, palette = projection.layout, tree_palette(projection.layout.routed)
        traced = [int(place) for place in layout.positions[list(self.traced)] if place >= 0]
        edges = dict.fromkeys(traced, QPen(theme.INK, 1.6))
        draw_branches(painter, projection, palette, self.overlay)
        draw_trace(painter, projection, traced)
        if self.found_feature is not None:
            self._draw_finds(painter, projection)
        if layout.positions[self.selected] >= 0:
            edges[int(layout.positions[self.selected])] = QPen(theme.ACCENT, 2)
        draw_nodes(painter, projection, palette, edges, self._hovered, self.overlay)

    def _draw_finds(self, painter: QPainter, projection: Projection) -> None:
        routed, nodes = projection.layout.routed, projection.layout.nodes
        is_found = (routed.tree.feature(nodes) == self.found_feature) & (routed.sizes[nodes] > 1)
        found = projection.seen(np.flatnonzero(is_found))
        _, distinct = np.unique(
            projection.xs[found] // 3 * 4096 + projection.ys[found] // 3, return_index=True
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.HIGHLIGHT)
        for place in found[distinct].tolist():
            dot = QRectF(projection.xs[place], projection.ys[place], 0, 0)
            halo = 4 if place in projection.detailed else 2.5
            painter.drawRoundedRect(
                projection.detailed.get(place, (0, dot))[1].adjusted(-halo, -halo, halo, halo), 9, 9
            )

    def tip_at(self, point: QPoint) -> str:
        if (
            self.projection is None
            or (hit := self.projection.hit(QPointF(point) / self.magnification)) is None
        ):
            return ""
        routed, node = self.projection.layout.routed, int(self.projection.layout.nodes[hit[0]])
        if hit[1]:
            return tr("Unfold") if self.projection.layout.is_collapsed[hit[0]] else tr("Fold")
        summary = routed.summary(node)
        lines = [
            full_condition(routed, node) if node else tr("All rows"),
            weight_in_unit(routed.weight_unit, summary.weight),
        ]
        lines += class_lines(routed.tree.classes, summary.class_weights)
        lines.append(
            tr("Leaf: {answer}", answer=node_answer(routed, node))
            if routed.tree.is_leaf(node)
            else tr("Splits on {column}", column=routed.column_name(node))
        )
        if self.overlay.counts is not None:
            lines.append(trn("{count} selected row", "{count} selected rows", self.overlay.counts[node]))
        if (share := self.overlay.share(node)) is not None:
            lines.append(
                tr("{share} of its gain remains on held-out rows", share=f"{share:.0%}")
                if share > 0
                else tr("None of its gain remains on held-out rows")
            )
        if routed.is_pruned[node]:
            lines.append(tr("Pruned away"))
        return "\n".join(lines)

    # Mouse and keys

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(_ZOOM_STEP ** (event.angleDelta().y() / 120), self._pixel(event))
        if self.projection is not None and (sideways := event.angleDelta().x()):
            camera = self.projection.camera
            self._centre_on(QPointF(camera.x - sideways / camera.slot, camera.depth))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.projection is not None:
            self._grip = (self._pixel(event), self.projection.camera.to_layout(self._pixel(event)))
            self._has_dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (projection := self.projection) is None:
            return
        if self._grip is not None:
            self._has_dragged |= (self._pixel(event) - self._grip[0]).manhattanLength() > _DRAG_PIXELS
            if self._has_dragged:
                self.setCursor(Qt.CursorShape.ClosedHandCursor)
                self._look(projection.camera.holding(self._grip[1], self._pixel(event)), projection.layout)
            return
        hit = projection.hit(self._pixel(event))
        self.setCursor(Qt.CursorShape.PointingHandCursor if hit else Qt.CursorShape.ArrowCursor)
        if (hovered := hit[0] if hit else None) != self._hovered:
            self._hovered = hovered
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click, self._grip = self._grip is not None and not self._has_dragged, None
        self.unsetCursor()
        if was_click and self.projection is not None and (hit := self.projection.hit(self._pixel(event))):
            (self.collapse_toggled if hit[1] else self.node_chosen).emit(
                int(self.projection.layout.nodes[hit[0]])
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        hit = self.projection.hit(self._pixel(event)) if self.projection else None
        if self.projection is None or hit is None or hit[0] not in self.projection.detailed:
            self.zoom(3, self._pixel(event))
        elif not hit[1]:
            self.collapse_toggled.emit(int(self.projection.layout.nodes[hit[0]]))

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.projection is None:
            return
        layout, routed, key = self.projection.layout, self.projection.layout.routed, event.key()
        place = layout.positions[self.selected]
        beside = place + {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(key), 0)
        if beside != place:
            if (
                place >= 0
                and 0 <= beside < len(layout.nodes)
                and layout.depths[beside] == layout.depths[place]
            ):
                self.node_chosen.emit(int(layout.nodes[beside]))
        elif key == Qt.Key.Key_Up:
            self.node_chosen.emit(max(int(routed.parents[self.selected]), 0))
        elif key == Qt.Key.Key_Down:
            self.node_chosen.emit(next(iter(routed.tree.children(self.selected)), self.selected))
        elif key == Qt.Key.Key_Home:
            self.node_chosen.emit(0)
        elif key in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.collapse_toggled.emit(self.selected)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            pixel = QPointF(self.projection.xs[place], self.projection.ys[place])
            self.zoom(1 / _ZOOM_STEP if key == Qt.Key.Key_Minus else _ZOOM_STEP, pixel)
        elif key == Qt.Key.Key_0:
            self.fit()
        else:
            super().keyPressEvent(event)
