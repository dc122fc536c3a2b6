"""The key to the target's colours, under the page while no lesson's panel holds one."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from forestviz.gui.look import theme
from forestviz.gui.look.colours import Palette
from forestviz.gui.store import Store
from forestviz.gui.store.watch import Watch
from forestviz.gui.widgets.boxes import row
from forestviz.gui.widgets.legend import Legend, ScaleBar, target_keys

_MOST_CLASSES = 16  # More would crowd out the page.


class ColourKey(QWidget):
    def __init__(self, store: Store, is_always_shown: bool = False) -> None:
        super().__init__()
        self._store = store
        self._watch = Watch()
        self._is_always_shown = is_always_shown
        self.legend = Legend(theme.LEAST_PRESENTED, theme.INK)
        self.scale = ScaleBar()
        box = row(self.legend, self.scale, None, spacing=0, margins=(14, 0, 8, 0))
        box.setStretch(0, 1)
        self.setLayout(box)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()
        store.changed.connect(self.refresh)

    def refresh(self) -> None:
        layout, run = self._store.state.layout, self._store.state.shown.run
        in_panel = layout.show_settings and (layout.lesson is not None or not layout.presenting)
        is_wanted = self._is_always_shown or (layout.has_audience and not in_panel)
        self.setVisible(is_wanted and run is not None)
        if is_wanted and run is not None and self._watch("colours", run.dataset, layout.is_dark):
            palette, target = Palette.of(run.dataset), run.dataset.task.target
            self.legend.show_keys(target_keys(target, palette, _MOST_CLASSES))
            self.scale.show_palette(palette, target)
