"""What a form must know of a table that it is given piece by piece, to treat it as it would the whole."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from forestviz.table.profile import Profile, Tally


@dataclass(eq=False)
class WholeTable:
    n_rows: int
    read_column: Callable[[str], pd.Series]  # This goes through the whole file.
    rows: range = range(0)  # Those of the current piece. Any further rows of its frame are not counted.
    # For each column of percentages, by its profile and position, once it is known.
    is_rescaled: dict[tuple[Profile, int], bool] = field(default_factory=dict)
    _tallies: dict[Profile, Tally] = field(default_factory=dict)

    def tally_for(self, profile: Profile) -> Tally:
        if profile not in self._tallies:
            self._tallies[profile] = Tally(self.n_rows, len(profile.schema))
        return self._tallies[profile]
