"""The titles and credits of the sample tables, and the titles of the generated ones."""

from collections.abc import Sequence

from forestviz.text.language import tr, translatable

_UCI = "UCI Machine Learning Repository (CC BY 4.0)"
_SAMPLE_TITLES = {
    "penguins": translatable("Penguins"),
    "iris": translatable("Iris flowers"),
    "wine": translatable("Wine cultivars"),
    "breast_cancer": translatable("Breast cancer"),
    "titanic": translatable("Titanic passengers"),
    "weather_nominal": translatable("Weather, in categories"),
    "weather_numeric": translatable("Weather, in numbers"),
    "auto_mpg": translatable("Car fuel use (regression)"),
    "concrete": translatable("Concrete strength (regression)"),
}
_SAMPLE_CREDITS = {
    "penguins": translatable(
        "Kristen Gorman and Palmer Station LTER; packaged by Horst, Hill and Gorman (CC0)"
    ),
    "iris": translatable("R. A. Fisher (1936), measured by E. Anderson; {uci}"),
    "wine": translatable("S. Aeberhard and M. Forina; {uci}"),
    "breast_cancer": translatable("W. Wolberg, O. Mangasarian and N. Street; {uci}"),
    "titanic": translatable(
        "Thomas Cason and Frank Harrell. Data obtained from http://hbiostat.org/data "
        "courtesy of the Vanderbilt University Department of Biostatistics."
    ),
    "weather_nominal": translatable("J. R. Quinlan (1986)"),
    "weather_numeric": translatable("J. R. Quinlan (1993)"),
    "auto_mpg": translatable("StatLib and R. Quinlan; {uci}"),
    "concrete": translatable("I-Cheng Yeh (1998); {uci}"),
}
_SHAPE_TITLES = {
    "moons": translatable("Moons"),
    "circles": translatable("Circles"),
    "spirals": translatable("Spirals"),
    "xor": translatable("XOR"),
    "blobs": translatable("Blobs"),
    "diagonal": translatable("Diagonal boundary"),
    "sine": translatable("Noisy sine"),
    "friedman": translatable("Friedman 1"),
    "noise": translatable("Pure noise"),
    "plane": translatable("Painted classes"),
    "curve": translatable("Painted curve"),
}


def sample_title(name: str) -> str:
    return tr(_SAMPLE_TITLES[name])


def sample_credit(name: str) -> str:
    return tr(_SAMPLE_CREDITS[name], uci=_UCI)


def shape_title(name: str) -> str:
    return tr(_SHAPE_TITLES[name])


def no_such_shape(name: str, names: Sequence[str]) -> str:
    return tr("There is no shape “{name}”. There are: {names}.", name=name, names=", ".join(names))
