"""The sample tables that come with the program."""

from pathlib import Path
from typing import NamedTuple

from forestviz.resources import DATA
from forestviz.text.messages.samples import sample_credit, sample_title


class SampleTable(NamedTuple):
    name: str

    @property
    def path(self) -> Path:
        return DATA / f"{self.name}.csv"

    @property
    def title(self) -> str:
        return sample_title(self.name)

    @property
    def credit(self) -> str:
        return sample_credit(self.name)


SAMPLES = (
    SampleTable("penguins"),
    SampleTable("iris"),
    SampleTable("wine"),
    SampleTable("breast_cancer"),
    SampleTable("titanic"),
    SampleTable("weather_nominal"),
    SampleTable("weather_numeric"),
    SampleTable("auto_mpg"),
    SampleTable("concrete"),
)
