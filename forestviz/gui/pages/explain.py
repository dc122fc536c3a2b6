"""The Explain page: the columns that drive the predictions, their effects, and rules that sum them up."""

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.page import Page
from forestviz.gui.parts.divider import halves
from forestviz.gui.views.explain.drivers import DriversView
from forestviz.gui.views.explain.effect import EffectView
from forestviz.gui.widgets.boxes import ACROSS


class ExplainPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.drivers = DriversView(controller)
        self.effect = EffectView(controller)
        self.arrange(halves(controller, "explain top", ACROSS, self.drivers, self.effect), controller.store)
        self.main = self.drivers.bars
