"""The Explain page: the columns that drive the predictions, their effects, and rules that sum them up."""

from forestviz.gui.control.controller import Controller
from forestviz.gui.pages.page import Page
from forestviz.gui.parts.divider import halves
from forestviz.gui.views.explain.drivers import DriversView
from forestviz.gui.views.explain.effect import EffectView
from forestviz.gui.views.explain.interactions import InteractionsView
from forestviz.gui.views.explain.rules import RulesView
from forestviz.gui.widgets.boxes import ACROSS, DOWN


class ExplainPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.drivers = DriversView(controller)
        self.effect = EffectView(controller)
        self.rules = RulesView(controller)
        self.interactions = InteractionsView(controller)
        top = halves(controller, "explain top", ACROSS, self.drivers, self.effect, first=56)
        bottom = halves(controller, "explain bottom", ACROSS, self.rules, self.interactions, first=56)
        self.arrange(halves(controller, "explain", DOWN, top, bottom, first=56), controller.store)
        self.main = self.drivers.body
