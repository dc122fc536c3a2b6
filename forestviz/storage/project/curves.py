"""The error curves in a project: the model's own, and those that the list of runs remembers."""

from forestviz.analysis.fit.curves import ROLES, Curves
from forestviz.analysis.fit.dataset import TABLE, TRAINING
from forestviz.analysis.scoring.scores import N_COLUMNS, widened
from forestviz.kernels.structs import Array
from forestviz.storage.project.archive import Folder, Pieces, require


def pack_curves(curves: Curves, arrays: Pieces) -> None:
    arrays["curves/steps"] = [curves.steps]
    for name in ("whole", "score", "own"):
        for role, losses in getattr(curves, name).items():
            arrays[f"curves/{name}/{role}"] = [losses]


def unpack_curves(folder: Folder) -> Curves:
    steps = folder.read("curves/steps", "i")
    whole, score, own = (
        {role: _read_table(part, role, shape) for role in ROLES if role in part}
        for part, shape in (
            (folder / "curves/whole", (len(steps),)),
            (folder / "curves/score", ()),
            (folder / "curves/own", (len(steps),)),
        )
    )
    curves = Curves(steps, whole, score, own)
    require(len(steps) and steps.min() > 0, "curves")
    require(curves.roles[-1] in (TRAINING, TABLE) and score.keys() == whole.keys(), "curves")
    return curves


def _read_table(folder: Folder, name: str, shape: tuple[int, ...]) -> Array:
    """A file may hold fewer scores than there are. The others are worked out from the trees when wanted."""
    table = folder.read(name, "f", (*shape, None))
    require(0 < table.shape[-1] <= N_COLUMNS, "curves")
    return widened(table)
