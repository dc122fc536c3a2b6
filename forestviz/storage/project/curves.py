"""The error curves in a project: the model's own, and those that the list of runs remembers."""

from forestviz.analysis.fit.curves import ROLES, TRAINING, Curves
from forestviz.storage.project.archive import Folder, Pieces, require


def pack_curves(curves: Curves, arrays: Pieces) -> None:
    arrays["curves/steps"] = [curves.steps]
    for name in ("whole", "score", "own"):
        for role, losses in getattr(curves, name).items():
            arrays[f"curves/{name}/{role}"] = [losses]


def unpack_curves(folder: Folder) -> Curves:
    steps = folder.read("curves/steps", "i")
    whole, score, own = (
        {role: part.read(role, "f", shape) for role in ROLES if role in part}
        for part, shape in (
            (folder / "curves/whole", (len(steps), 2)),
            (folder / "curves/score", (2,)),
            (folder / "curves/own", (len(steps), 2)),
        )
    )
    curves = Curves(steps, whole, score, own)
    require(len(steps) and steps.min() > 0, "curves")
    require(TRAINING in curves.roles and score.keys() == whole.keys(), "curves")
    return curves
