"""What a surface pane shows. It is made off the window's thread."""

from dataclasses import dataclass

from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range
from forestviz.analysis.surface.scenes import Painting, Scene, paint_scene
from forestviz.analysis.tree.flow import Flow
from forestviz.analysis.tree.seen import Seen, as_seen
from forestviz.analysis.tree.timeline import with_tree
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import painting_palette
from forestviz.gui.store.state import State
from forestviz.gui.wording.models import tree_name
from forestviz.kernels.records import Array
from forestviz.learn.workers import Cancel
from forestviz.table.wording import plural


@dataclass(frozen=True, eq=False)
class Picture:
    run: Run
    painting: Painting
    palette: Palette
    pixels: Array
    seen: Seen | None


def keeps_zoom(before: Scene, scene: Scene) -> bool:
    """Rows that are generated anew may lie elsewhere. Painted ones are where the user is looking."""
    is_regenerated = scene.problem.source.generated not in (None, before.problem.source.generated)
    return _axes_of(before) == _axes_of(scene) and not is_regenerated


def _axes_of(scene: Scene) -> tuple[object, ...]:
    schema = scene.problem.schema
    return scene.problem.source.family, schema[scene.x], None if scene.y is None else schema[scene.y]


def make_picture(
    run: Run,
    scene: Scene,
    subject: str,
    flow: Flow | None,
    ranges: tuple[Range, Range] | None,
    size: tuple[int, int],
    cancel: Cancel,
) -> Picture:
    """`flow` is given when the subject is its tree."""
    shown, index = (run, 0) if flow is None else (with_tree(run, flow.index, flow.kept), flow.index)
    painting = paint_scene(shown, scene, subject, index, ranges or scene.usual_ranges(), size, cancel)
    palette = painting_palette(run, painting)
    return Picture(
        run, painting, palette, palette.render(painting.values, 0.32), as_seen(flow) if flow else None
    )


def title_of(picture: Picture, state: State, name: str, of_tree: bool) -> str:
    model = picture.run.model
    if of_tree:
        return tree_name(model, picture.painting.tree) + ", on the residuals" * (
            model.settings.learner == "gradient"
        )
    if state.pinned is not None:
        return name or "Now"
    if state.n_rounds is None or model.settings.learner == "tree":
        return "Surface"
    mean = "Mean" if model.adds_up else "Median"
    whole = "Sum" if model.settings.learner == "gradient" else "Vote" if model.classes else mean
    return f"{whole} of {plural(len(model.trees), 'tree')}"
