"""Find a model's columns among those of a table."""

import re
from collections.abc import Iterable

_SPACE = re.compile(r"\s")


def match_names(model_names: Iterable[str], table_names: Iterable[str]) -> dict[str, str]:
    """From a model's name to the table's, for those that are found. LightGBM writes a space as "_"."""
    table_names = list(table_names)
    spellings = {_SPACE.sub("_", name): name for name in table_names} | {name: name for name in table_names}
    return {name: spellings[name] for name in model_names if name in spellings}
