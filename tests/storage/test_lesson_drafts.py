"""Capture views as steps, save them, and open them again."""

import random
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.ensemble import ExtraTreesClassifier

from forestviz.analysis.evaluation.decision_choice import DecisionChoice, decide
from forestviz.analysis.fit.dataset import prepare
from forestviz.analysis.fit.fitted_run import fitted_run
from forestviz.analysis.fit.run import run_fit
from forestviz.analysis.lessons.format import Lesson, Question, Step, read_lesson
from forestviz.analysis.lessons.markup import Words, filled, parse, plain, spans_of
from forestviz.analysis.lessons.step_setup import Models
from forestviz.analysis.rows.what_if import Case
from forestviz.analysis.rowset import RowSet
from forestviz.analysis.selection import Selection
from forestviz.analysis.surface.scenes import SurfaceChoice
from forestviz.analysis.view import Expansion, Listing, View
from forestviz.errors import DataError
from forestviz.learn.edits import Edit
from forestviz.learn.settings import DECLARED, Settings
from forestviz.learn.traits import TRAITS
from forestviz.resources import DATA, shipped_lessons
from forestviz.storage.fitted_models import align_with, read_fitted
from forestviz.storage.lessons.capturing import Capturer
from forestviz.storage.lessons.draft import Draft, DraftStep, add_picture, file_of, open_draft, save_draft
from forestviz.storage.lessons.steps import open_step
from forestviz.storage.lessons.texts import as_edited
from forestviz.storage.loading import read_source
from forestviz.table.formulas.columns import Formula
from forestviz.table.generators import Generated
from forestviz.table.schema import Kind
from forestviz.table.source import Source
from forestviz.workers import Cancel


@pytest.fixture
def work(tmp_path):
    (folder := tmp_path / "work").mkdir()
    return folder


@pytest.fixture
def home(tmp_path):
    (folder := tmp_path / "home").mkdir()
    return folder


def trained(source, task=None, learner="tree", **settings):
    task = task or source.usual_task()
    usual = Settings.defaults(learner, task.classify)
    return list(run_fit(prepare(source, task), replace(usual, **settings), Cancel()))[-1]


def saved(steps, home, work):
    save_draft(Draft("T", tuple(map(DraftStep, steps))), home / "lesson.toml", work)
    return home / "lesson.toml"


def assert_same_model(one, other):
    assert one.dataset.task == other.dataset.task
    assert one.settings == other.settings and one.decision == other.decision
    pd.testing.assert_frame_equal(one.dataset.source.frame, other.dataset.source.frame)
    np.testing.assert_array_equal(one.predictions(Cancel()), other.predictions(Cancel()))


def random_run(rng, source, task):
    learner = rng.choice(list(TRAITS))
    usual = Settings.defaults(learner, task.classify)
    names = sorted(usual.offered().keys() - {"n_jobs", "n_estimators", "log_target"})
    chosen = {
        name: rng.choice(values)
        for name in rng.sample(names, 4)
        if (values := [*sorted({*DECLARED[name].stops} - {"auto", None}), *DECLARED[name].words_for(usual)])
    }
    sizes = {} if usual.traits.is_single else {"n_estimators": rng.randint(2, 5)}
    return trained(source, task, learner, **chosen, **sizes)


def random_view(rng, run):
    def maybe(value):
        return rng.choice([None, value])

    names, n_rounds = run.dataset.schema.names, maybe(rng.randint(1, run.n_rounds))
    selection = Selection(
        tree=rng.randrange((n_rounds or run.n_rounds) * run.model.trees_per_round),
        path=rng.choice([(), (0,), (1, 0)]),
        row=maybe(rng.randrange(10)),
        focus=rng.choice(["node", "row", "model"]),
        what_if=rng.choice([(), ((names[0], ""),)]),
        case=rng.choice([None, None, Case.typical(run.dataset)]),
    )
    axes = rng.choice([tuple(rng.sample(names, 2)), (rng.choice(names), None)])
    return View(
        page=rng.choice(["data", "model", "forest", "explain", "evaluate"]),
        selection=selection,
        expansion=Expansion(rng.randrange(4), rng.choice([(), (((0,), True),)])),
        surface=SurfaceChoice(rng.choice(["model", "tree"]), rng.choice(["typical", "average"]), axes),
        listing=rng.choice([Listing(), Listing("wrong", "", names[0], True)]),
        show_noise=rng.random() < 0.3,
        show_pruned=rng.random() < 0.3,
        show_dots=rng.random() < 0.3,
        formula=maybe("gain"),
        candidate=maybe(names[0]),
        curve=rng.choice(["threshold", "roc"]),
        n_rounds=n_rounds,
        n_splits=maybe(rng.randrange(3)),
        by_split=run.model.is_single_tree or rng.random() < 0.5,
    )


@pytest.mark.parametrize("seed", range(6))
def test_captured_steps_open_with_the_same_models_and_views(seed, tmp_path, home, work):
    rng, capturer, shown = random.Random(seed), Capturer(work), []
    own_file = shutil.copy(DATA / "auto_mpg.csv", tmp_path / "my cars.csv")
    sources = [
        read_source(DATA / "penguins.csv"),
        read_source(own_file).with_kind("cylinders", Kind.CATEGORY),
        Source.made(Generated("moons", 60, seed=seed)),
    ]
    for source in rng.choices(sources, k=6):
        task = source.usual_task()
        features = [name for name in source.traits if task.role_of(name) == "feature"]
        ignored = task.ignored | set(rng.sample(features, rng.choice([0, len(features) - 2])))
        task = replace(task, ignored=ignored, held_out=rng.choice([task.held_out, 0.0, 0.4]))
        run = random_run(rng, source, task)
        shown.append((Models(run, rng.choice([None, random_run(rng, source, task)])), random_view(rng, run)))
    path = saved([capturer.capture(*each, Cancel()) for each in shown], home, work)
    shutil.rmtree(work)
    own_file.unlink()

    assert not list(home.glob("*.forestviz"))
    for number, (models, view) in enumerate(shown):
        opened = open_step(path, number, Cancel())
        assert_same_model(opened.run, models.run)
        assert (opened.pinned is None) == (models.pinned is None)
        if models.pinned is not None:
            assert_same_model(opened.pinned, models.pinned)
        by_split = opened.view.by_split or models.run.model.is_single_tree
        assert vars(replace(opened.view, by_split=by_split)) == vars(view)


def _with_costs(source):
    run = trained(source, learner="forest", n_estimators=5)
    choice = DecisionChoice(run.dataset.task.target, ((run.model.classes[0], 9.0),))
    decided = decide(run, choice.asked_for(run.dataset), Cancel())
    return Models(decided if hasattr(decided, "model") else list(decided)[-1], None)


def _imported(source):
    frame = source.frame
    fitted = read_fitted(ExtraTreesClassifier(3, random_state=0).fit(frame.iloc[:, :-1], frame.iloc[:, -1]))
    return Models(fitted_run(fitted, align_with(fitted, source, frame.columns[-1]), Cancel()), None)


def _with_task(source, **changes):
    return trained(source, replace(source.usual_task(), **changes))


BEYOND_TOML = {
    "painted rows": lambda s: Models(trained(replace(s, frame=s.frame.iloc[:-9])), None),
    "a frame": lambda s: Models(trained(Source.of("frame", s.frame)), None),
    "import choices": lambda s: Models(trained(read_source(s.origin.file, {"missing": ("5.1",)})), None),
    "a formula": lambda s: Models(
        trained(s.with_formulas([Formula("two", "sepal_width * 2")]), s.usual_task()), None
    ),
    "rows left out": lambda s: Models(_with_task(s, left_out=(1, 2)), None),
    "weights": lambda s: Models(_with_task(s, weight="sepal_width"), None),
    "edits": lambda s: Models(trained(s, edits=(Edit(0, (), "sepal_width"),)), None),
    "a pin on other columns": lambda s: Models(trained(s), _with_task(s, ignored=frozenset({"petal_width"}))),
    "selected rows": lambda s: Models(trained(s), None, RowSet(np.array([3, 4]), None)),
    "costs": _with_costs,
    "an imported model": _imported,
}


@pytest.mark.parametrize("what", BEYOND_TOML)
def test_what_toml_cannot_hold_goes_into_one_project(what, home, work):
    source, capturer = read_source(DATA / "iris.csv"), Capturer(work)
    models, usual = BEYOND_TOML[what](source), Models(trained(source, max_depth=2), None)
    shown = [(usual, "model"), (models, "data"), (models, "explain"), (usual, "forest")]
    path = saved([capturer.capture(each, View(page), Cancel()) for each, page in shown], home, work)
    shutil.rmtree(work)

    assert len(list(home.glob("*.forestviz"))) == 1
    for number, (each, page) in enumerate(shown):
        opened = open_step(path, number, Cancel())
        assert_same_model(opened.run, each.run)
        assert opened.view.page == page
        assert getattr(opened.pinned, "settings", None) == getattr(each.pinned, "settings", None)
        assert list(getattr(opened.rows, "rows", ())) == list(getattr(each.rows, "rows", ()))


def test_a_table_that_has_changed_on_disk_is_kept_as_it_was_shown(tmp_path, home, work):
    file = shutil.copy(DATA / "iris.csv", tmp_path / "own.csv")
    run = trained(read_source(file))
    file.write_text(file.read_text().replace("5.1", "5.2"))
    path = saved([Capturer(work).capture(Models(run, None), View(), Cancel())], home, work)
    assert_same_model(open_step(path, 0, Cancel()).run, run)


def test_a_step_states_only_what_differs_from_the_defaults(home, work):
    run = trained(
        read_source(DATA / "iris.csv"), learner="forest", n_estimators=3, max_features=1.0, n_jobs=1
    )
    step = Capturer(work).capture(Models(run, None), View(surface=SurfaceChoice(axes=run.axes)), Cancel())
    first, second = tomllib.loads(saved([step, step], home, work).read_text())["step"]
    model = {"learner": "forest", "n_estimators": 3, "max_features": 1.0}
    assert first == {"table": "iris", "target": "species", "model": model, "axes": [*run.axes], "text": ""}
    assert second == {"text": ""}


def test_other_files_beside_the_lesson_are_never_replaced(tmp_path, home, work):
    (home / "own.csv").write_text("theirs")
    (home / "a-tree.png").write_text("theirs")
    Image.new("RGB", (4, 4)).save(tmp_path / "a tree.png")
    run = trained(read_source(shutil.copy(DATA / "iris.csv", tmp_path / "own.csv")))
    step = Capturer(work).capture(Models(run, None), View(), Cancel())
    step = msgspec.structs.replace(step, text=f"![A tree]({add_picture(tmp_path / 'a tree.png', work)})")
    for _ in range(2):
        lesson = read_lesson(saved([step], home, work))
    assert (lesson.steps[0].table, lesson.steps[0].text) == ("own-2.csv", "![A tree](a-tree-2.png)")
    assert (home / "own.csv").read_text() == (home / "a-tree.png").read_text() == "theirs"
    assert len(list(home.iterdir())) == 5


@pytest.mark.parametrize(("text", "cause"), [("{nonsense}", "nonsense"), ("![a](gone.png)", "gone.png")])
def test_a_lesson_that_would_not_open_is_not_written(text, cause, home, work):
    before = saved([Step("fine", table="iris")], home, work).read_text()
    with pytest.raises(DataError, match=cause):
        saved([Step(text, table="iris")], home, work)
    assert (home / "lesson.toml").read_text() == before


OLD_FILE = """\
# For week 3.
title = "Old"

# The first.
[[step]]
table = { shape = "xor" }  # The usual size.
model = { learner = "tree", max_depth = 1 }
text = "2 * 3 * 4 costs $a$."

# The second.
[[step]]
text = "Deeper."
page = "model"
[step.question]
ask = "Why?"  # Hard.
answer = "1"

# The third.
[[step]]
table = "../shared.csv"
text = "Another table."
"""


def as_shown(old):
    """A file without `markdown` shows these without asking."""
    extras = ("score", "edits", "comparison", "timeline")
    return tuple(msgspec.structs.replace(step, extras=extras) for step in old.steps)


def test_an_edited_file_keeps_its_comments_and_its_meaning(tmp_path, home, work):
    shutil.copy(DATA / "iris.csv", tmp_path / "shared.csv")
    (path := home / "old.toml").write_text(OLD_FILE)
    old, draft = read_lesson(path), open_draft(path, work)
    draft = draft.with_step(1, msgspec.structs.replace(draft.steps[1].step, title="New"))
    save_draft(draft.with_step_moved(1, 0), path, work)

    text, new = path.read_text(), read_lesson(path)
    comments = [line.partition("# ")[2] for line in text.splitlines() if "# " in line]
    assert comments == ["For week 3.", "The second.", "Hard.", "The first.", "The usual size.", "The third."]
    assert new.steps[0] == msgspec.structs.replace(as_shown(old)[1], title="New")
    assert plain(parse(new.steps[1].text, new.markdown)) == "2 * 3 * 4 costs $a$."
    assert new.steps[2] == as_shown(old)[2]
    assert list(home.iterdir()) == [path]


def test_steps_in_an_inline_array_can_be_edited_too(home, work):
    (path := home / "old.toml").write_text('title = "T"\nstep = [{table = "iris", text = "a"}, {text = "b"}]')
    old = read_lesson(path)
    save_draft(open_draft(path, work), path, work)
    assert read_lesson(path).steps == as_shown(old)


@pytest.mark.parametrize("path", shipped_lessons(), ids=lambda path: path.stem)
def test_shipped_steps_mean_the_same_in_any_order(path, home, work):
    draft = open_draft(path, work)
    steps = random.Random(0).sample(draft.steps, len(draft.steps))
    save_draft(msgspec.structs.replace(draft, steps=tuple(steps)), home / "copy.toml", work)
    for copy, each in zip(read_lesson(home / "copy.toml").steps, steps, strict=True):
        if (file := file_of(each.step)) is not None:
            assert (home / copy.table).read_bytes() == Path(file).read_bytes()
            copy = msgspec.structs.replace(copy, table=file)
        assert copy == each.step


def random_texts(n):
    rng = random.Random(0)
    pieces = [
        *"*$\\![]()'\"#-+._ \n\t\r\x00\x1b",
        "1",
        "a",
        "树",
        "\n\n",
        "'''",
        '"""',
        "$$",
        "{leaves}",
        "[[step]]",
    ]
    return ["".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(n)]


def test_any_text_reads_back_as_it_was_typed(home, work):
    texts = [text.replace("![", "") for text in random_texts(200)]
    steps = tuple(Step("", action=text, table="iris", question=Question(f"{text}?", "1")) for text in texts)
    assert read_lesson(saved(steps, home, work)).steps == steps


def test_plain_text_says_the_same_once_it_is_markdown():
    for text in random_texts(2000):
        text = text.replace("\x00", "")
        marked = parse(as_edited(Step(text), Lesson(Path("old.toml"), "", ())).text, markdown=True)
        before, after = (
            filled(each, lambda figure: figure.name, False) for each in (parse(text, False), marked)
        )
        assert all(span == Words(span.text) for span in spans_of(after)), text
        assert plain(after) == plain(before), text
