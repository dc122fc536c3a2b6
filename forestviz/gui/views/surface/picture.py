"""What a surface pane shows. It is made off the window's thread."""

from dataclasses import dataclass

from forestviz.analysis.fit.run import Run
from forestviz.analysis.ranges import Range
from forestviz.analysis.surface.reading import hidden_class, other_columns_matter
from forestviz.analysis.surface.scenes import Scene, SurfaceGrid, predict_scene
from forestviz.analysis.tree.routed_tree import RoutedTree
from forestviz.analysis.tree.timeline import with_tree
from forestviz.analysis.tree.tree_inputs import TreeInputs, inputs_of
from forestviz.gui.look.colours import Palette
from forestviz.gui.look.palettes import ProbabilityPalette, surface_palette, surface_pixels
from forestviz.gui.parts.compared import compared_name
from forestviz.gui.store.state import State
from forestviz.kernels.structs import Array
from forestviz.text.descriptions.models import tree_name
from forestviz.text.descriptions.notes import joined
from forestviz.text.language import tr, trn
from forestviz.text.phrases import quoted
from forestviz.workers import Cancel

CLASS_STRENGTH = 0.32  # Pale enough for points to stand out.


@dataclass(frozen=True, eq=False)
class Picture:
    run: Run
    surface_grid: SurfaceGrid
    palette: Palette
    pixels: Array
    inputs: TreeInputs | None
    other_columns_matter: bool


def keeps_zoom(before: Scene, scene: Scene) -> bool:
    """Rows that are generated anew may lie elsewhere. Painted ones are where the user is looking."""
    is_regenerated = scene.dataset.source.generated not in (None, before.dataset.source.generated)
    return _axes_of(before) == _axes_of(scene) and not is_regenerated


def _axes_of(scene: Scene) -> tuple[object, ...]:
    schema = scene.dataset.schema
    return scene.dataset.source.family, schema[scene.x], None if scene.y is None else schema[scene.y]


def make_picture(
    run: Run,
    scene: Scene,
    subject: str,
    routed: RoutedTree | None,
    ranges: tuple[Range, Range] | None,
    size: tuple[int, int],
    cancel: Cancel,
) -> Picture:
    """`routed` is given when the subject is its tree."""
    shown, index = (run, 0) if routed is None else (with_tree(run, routed.index, routed.kept), routed.index)
    surface_grid = predict_scene(shown, scene, subject, index, ranges or scene.usual_ranges(), size, cancel)
    palette = surface_palette(run, surface_grid, hidden_class(run, scene, cancel))
    return Picture(
        run,
        surface_grid,
        palette,
        surface_pixels(surface_grid, palette, CLASS_STRENGTH),
        inputs_of(routed) if routed else None,
        subject == "model" and other_columns_matter(run, scene, cancel),
    )


def advice_on(picture: Picture) -> str:
    """Why the colours may not match the points."""
    if isinstance(palette := picture.palette, ProbabilityPalette):
        name = quoted(picture.run.dataset.classes[palette.label])
        shading = tr("Shading: the probability of {name}.", name=name)
        return joined(shading, tr("Other columns also matter.") if picture.other_columns_matter else "")
    if picture.other_columns_matter:
        return tr("Points may not match, because other columns also matter.")
    return ""


def title_of(picture: Picture, state: State, name: str, of_tree: bool) -> str:
    model = picture.run.model
    if of_tree or (picture.inputs is not None and state.layout.has_audience and not name):
        tree = tree_name(model, picture.surface_grid.tree)
        return tr("{tree}, on the residuals", tree=tree) if model.is_additive else tree
    if state.results.pinned is not None:
        return compared_name(state, picture.run) or name or tr("Now")
    if picture.surface_grid.subject == "disagreement" and state.layout.has_audience:
        return tr("Where the trees disagree")
    if state.view.n_rounds is None or model.is_single_tree:
        return tr("Predictions") if state.layout.is_plain else tr("Surface")
    n_trees = len(model.trees)
    if model.is_additive:
        return trn("Sum of {count} tree", "Sum of {count} trees", n_trees)
    if model.classes:
        return trn("Vote of {count} tree", "Vote of {count} trees", n_trees)
    if model.combiner.adds_up:
        return trn("Mean of {count} tree", "Mean of {count} trees", n_trees)
    return trn("Median of {count} tree", "Median of {count} trees", n_trees)
