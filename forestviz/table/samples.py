"""The sample tables that come with the program."""

from pathlib import Path
from typing import NamedTuple

from forestviz.resources import DATA

_UCI = "UCI Machine Learning Repository (CC BY 4.0)"


class SampleTable(NamedTuple):
    name: str
    title: str
    credit: str

    @property
    def path(self) -> Path:
        return DATA / f"{self.name}.csv"


SAMPLES = (
    SampleTable(
        "penguins",
        "Penguins",
        "Kristen Gorman and Palmer Station LTER; packaged by Horst, Hill and Gorman (CC0)",
    ),
    SampleTable("iris", "Iris flowers", f"R. A. Fisher (1936), measured by E. Anderson; {_UCI}"),
    SampleTable("wine", "Wine cultivars", f"S. Aeberhard and M. Forina; {_UCI}"),
    SampleTable("breast_cancer", "Breast cancer", f"W. Wolberg, O. Mangasarian and N. Street; {_UCI}"),
    SampleTable(
        "titanic",
        "Titanic passengers",
        "Thomas Cason and Frank Harrell. Data obtained from http://hbiostat.org/data "
        "courtesy of the Vanderbilt University Department of Biostatistics.",
    ),
    SampleTable("weather_nominal", "Weather, in categories", "J. R. Quinlan (1986)"),
    SampleTable("weather_numeric", "Weather, in numbers", "J. R. Quinlan (1993)"),
    SampleTable("auto_mpg", "Car fuel use (regression)", f"StatLib and R. Quinlan; {_UCI}"),
    SampleTable("concrete", "Concrete strength (regression)", f"I-Cheng Yeh (1998); {_UCI}"),
)
