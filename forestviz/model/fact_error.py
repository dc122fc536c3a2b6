"""An error whose message can be kept, as the reason why an edit has no effect."""

from forestviz.errors import SettingError
from forestviz.text.facts import Fact


class FactError(SettingError):
    def __init__(self, fact: Fact) -> None:
        super().__init__(str(fact))
        self.fact = fact
