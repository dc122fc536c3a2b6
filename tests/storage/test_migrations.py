import json
import zipfile
from pathlib import Path

import pytest

from forestviz.storage.project.migrations import to_format_4


@pytest.mark.parametrize(("by_impurity", "measure"), [(True, "impurity"), (False, None)])
def test_an_earlier_choice_of_impurity_is_kept(by_impurity, measure):
    with zipfile.ZipFile(
        min((Path(__file__).parent / "fixtures" / "format-3").glob("*.forestviz"))
    ) as archive:
        document = json.loads(
            archive.read(next(name for name in archive.namelist() if name.endswith(".json")))
        )
    document["view"]["by_impurity"] = by_impurity
    view = json.loads(to_format_4(json.dumps(document).encode()))["view"]
    assert (view.get("importance"), view.get("by_impurity")) == (measure, None)
