"""The key in a tree's corner, for colours other than the target's."""

from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import SCALE_NAMES
from forestviz.gui.views.tree.camera import FULL_SLOT
from forestviz.gui.views.tree.projection import Projection
from forestviz.gui.widgets.boxes import column, row
from forestviz.gui.widgets.controls import flat_button
from forestviz.gui.widgets.legend import ScaleBar
from forestviz.text.language import tr, trn


class CornerKey(QWidget):
    def __init__(self, canvas: QWidget) -> None:
        super().__init__()
        self.scale = ScaleBar()
        self.next_noise = flat_button(
            "", tr("Go to the next split that gains nothing on held-out rows, largest first")
        )
        self.next_noise.setObjectName("link")
        self.setLayout(column(self.scale, row(self.next_noise, None), spacing=0, margins=(0, 2, 4, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._top = row(self, None)
        canvas.setLayout(column(self._top, None))

    def show_key(
        self, projection: Projection | None, palette: Palette | None, n_noisy: int, has_scale: bool
    ) -> None:
        """It keeps clear of the root, and of the minimap that a zoom brings up on the right."""
        self.setVisible(palette is not None and palette.meaning in SCALE_NAMES)
        if palette is None or projection is None or self.isHidden():
            return
        self.scale.show_palette(palette, tr(SCALE_NAMES[palette.meaning]))
        self.next_noise.setVisible(n_noisy > 0)
        self.next_noise.setText(trn("{count} likely noise ›", "{count} likely noise ›", n_noisy))
        root, width, is_zoomed = (
            float(projection.xs[0]),
            projection.camera.view_width,
            projection.camera.zoom > 0,
        )
        goes_right = not is_zoomed and root < width / 2 - 1
        room = (width - root if goes_right else root) - FULL_SLOT / 2
        self.scale.setVisible(has_scale and (is_zoomed or room > self.scale.sizeHint().width() - 8))
        self._top.setDirection(
            QBoxLayout.Direction.RightToLeft if goes_right else QBoxLayout.Direction.LeftToRight
        )
