"""Export lessons as slides and as a web page, and read the files with other programs."""

import json
import os
import re
import shutil
import subprocess
import sys
from base64 import b64decode, b64encode
from hashlib import sha256
from html.parser import HTMLParser
from io import BytesIO
from itertools import product

import pytest
from PIL import Image

from forestviz.analysis.lessons.answers import is_right, readings
from forestviz.analysis.lessons.figures import Value
from forestviz.cli import main
from forestviz.gui.files.lessons.export import export_lesson
from forestviz.resources import ASSETS

LESSON = r"""
title = "Days <b>& 天气"
markdown = true

[[step]]
title = "</h2><script>x</script>"
table = "weather_nominal"
held_out = 0
model = { learner = "tree", algorithm = "id3" }
panes = ["dots"]
text = '''
The root has *only* {impurity} bits, <img src=x> and $p_k$.

$$H = -\sum p \log p$$

![A "red" box](red.jpg)'''
action = "Look closely."
[step.question]
ask = "Which column is first?"
choices = ["windy", "outlook"]
answer = "{column}"
hint = "Read the root."
because = "It gains most."

[[step]]
panes = ["dots"]
build = true
text = "Build it."
[step.question]
ask = "What share is yes?"
answer = "{share yes}"
"""


def needs(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"{program} is not installed")


@pytest.fixture(autouse=True)
def has_font(monkeypatch):
    def pretend(has_one):
        monkeypatch.setattr("forestviz.gui.look.chinese_font.has_chinese_font", lambda: has_one)

    pretend(True)
    return pretend


@pytest.fixture
def lesson(tmp_path):
    (home := tmp_path / "home").mkdir()
    (exif := Image.Exif())[0x010F] = "A camera"
    Image.new("RGB", (2000, 100), "red").save(home / "red.jpg", exif=exif)
    (path := home / "days.toml").write_text(LESSON, encoding="utf-8")
    return path


def exported(lesson, suffix):
    out = lesson.with_suffix(suffix)
    assert main(["export", str(lesson), "-o", str(out)]) == 0
    return out


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, **options).stdout


def pages_of(pdf):
    return [" ".join(page.split()) for page in output_of("pdftotext", pdf, "-").split("\f")[:-1]]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]


@needs("pdftotext")
def test_slides_from_the_shell_without_a_display(lesson):
    lesson.write_text(LESSON.replace("天气", ""), encoding="utf-8")  # This computer may have no font for it.
    bare = {name: value for name, value in os.environ.items() if not re.search("DISPLAY|QT_QPA", name)}
    output_of(
        sys.executable, "-m", "forestviz", "export", lesson, "-o", out := lesson.with_suffix(".pdf"), env=bare
    )
    first, second, answers, tree = pages_of(out)
    assert "960 x 540 pts" in output_of("pdfinfo", out)
    for words in ("Step 1 of 2", "<script>", "The root has only 0.940 bits", "Look closely.", "B outlook"):
        assert words in first
    assert "gains most" not in first and "64%" not in second  # 9 of the 14 days.
    assert "B outlook It gains most." in answers and "64%" in answers
    assert "The algorithm's tree" in tree


@needs("pdftotext")
def test_a_long_text_goes_on_to_another_slide(qapp, lesson):
    paragraphs = [
        f"Paragraph {number} has a few more words in it than fit on a line." for number in range(30)
    ]
    lesson.write_text(
        LESSON.replace("The root has", "\n\n".join([*paragraphs, "The root has"])), encoding="utf-8"
    )
    pages = pages_of(exported(lesson, ".pdf"))
    assert len(pages) > 4 and all(sum(each in page for page in pages) == 1 for each in paragraphs)


def test_a_web_page_holds_all_it_needs_and_text_stays_text(qapp, lesson):
    page = Page(exported(lesson, ".html"))
    for words in ("Days <b>& 天气", "</h2><script>x</script>", "only 0.940 bits, <img src=x> and"):
        assert words in page.text
    assert page.all("script") == [{}] and not page.all("link") and not page.all("a")
    assert [each["aria-label"] for each in page.all("svg")] == ["p_k", r"H = -\sum p \log p"]
    assert all(each["src"].startswith("data:image/") for each in page.all("img"))
    own, panes, root, solution = (
        Image.open(BytesIO(b64decode(each["src"].partition(",")[2]))) for each in page.all("img")
    )
    assert own.size == (1600, 80) and not own.getexif()
    assert root.tobytes() != solution.tobytes()
    assert {(0, 114, 178), (230, 159, 0)} <= {colour for _, colour in panes.convert("RGB").getcolors(1 << 20)}


STUDENT = """<script>
const seen = [], all = (selector) => [...document.querySelectorAll(selector)];
const shown = (selector) => all(selector).find((each) => each.checkVisibility());
const note = (selector) => seen.push(shown(selector).innerText.split(/\\s+/).join(" ").trim());
for (const button of [".choice", ".link", ".choice + .choice"]) { shown(button).click(); note(".outcome"); }
document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
for (const typed of ["many", "9/14"]) {
  shown("form input").value = typed;
  shown("form button").click();
  note(".outcome");
}
shown("#back").click();
note(".place");
document.documentElement.innerText = JSON.stringify(seen);
</script>"""


@needs("chromium")
def test_a_student_answers_in_a_browser(qapp, lesson, tmp_path):
    """The page lets only its own script run, so the student's is added to those that it names."""
    page = exported(lesson, ".html")
    own = b64encode(
        sha256(STUDENT.removeprefix("<script>").removesuffix("</script>").encode()).digest()
    ).decode()
    text = page.read_text(encoding="utf-8").replace("script-src", f"script-src 'sha256-{own}'")
    page.write_text(text + STUDENT, encoding="utf-8")
    options = (
        "--headless",
        "--no-sandbox",
        "--disable-background-networking",
        f"--user-data-dir={tmp_path / 'user'}",
    )
    dom = output_of("chromium", *options, "--dump-dom", page.as_uri(), timeout=60)
    assert json.loads(dom[dom.index("[") : dom.rindex("]") + 1]) == [
        "That is not right. Show a hint",
        "That is not right. Read the root.",
        "That is right. It gains most.",
        "That is not right. Type a number, such as 0.25, 25% or 1/4.",
        "That is right.",
        "Step 1 of 2",
    ]


@needs("node")
def test_the_page_judges_answers_as_the_window_does():
    typed = "0.25|.25|0,25|25%|25|1/4|1÷4|２５％|0。25| 1 250 |1,250|1.25|1250|−3|-3.0|2.5e-1|0.26|0.2|"
    typed += "1/0|1/2/2|0x10|1_0|inf|nan|%|/|Straße|STRASSE|是"
    answers = [
        Value("25%", 0.2504),
        Value("0.25", 0.25),
        Value("1,250", 1250),
        Value("−3", -3),
        Value("straße"),
        Value("是"),
    ]
    cases = list(product(typed.split("|"), answers, (0, 0.01)))
    keys = [
        (
            text,
            {
                "text": each.text,
                "numbers": [] if each.number is None else [each.number, readings(each.text)[0]],
                "within": within,
            },
        )
        for text, each, within in cases
    ]
    script = (ASSETS / "lesson.js").read_text(encoding="utf-8")
    script += f"console.log(JSON.stringify({json.dumps(keys)}.map((each) => isRight(...each))))"
    verdicts = json.loads(output_of("node", input=script))
    assert verdicts == [is_right(*each) for each in cases] and 30 < sum(verdicts) < 100


def test_the_menu_exports_and_leaves_the_window_as_it_was(open_window, lesson):
    app = open_window(lesson)
    app.window.controller.settings.change("max_depth", 1)
    app.click(app.window.lesson.question.choices.buttons[0])
    before, doings = app.state, set()
    app.window.store.changed.connect(lambda: doings.add(app.state.status.io_activity))
    app.choose(app.window.menus.lessons, "Export as a &web page")
    app.name_file(out := lesson.with_name("days"))
    assert "Drawing step 2 of 2…" in doings and app.state.status.announcement == f"Saved {out}.html"
    assert len(Page(out.with_suffix(".html")).all("form")) == 2
    for part in ("request", "results", "view", "layout"):
        assert getattr(app.state, part) is getattr(before, part)


def test_a_dark_window_exports_the_same_pages(open_window, lesson):
    lesson.write_text(
        'title = "T"\n[[step]]\ntext = ""\ntable = "iris"\npanes = ["surface"]\n'
        'model = { learner = "tree" }\npinned = { learner = "tree", max_depth = 1 }'
    )
    light, app = exported(lesson, ".html").read_bytes(), open_window(lesson)
    app.choose(app.window.menus.looks, "&Dark")
    export_lesson(app.window.controller, app.state.layout.lesson.lesson, out := lesson.with_name("dark.html"))
    app.settle().choose(app.window.menus.looks, "&Light")
    assert out.read_bytes() == light


def test_cancelling_keeps_the_earlier_file(open_window, lesson):
    app = open_window(lesson)
    (out := lesson.with_suffix(".pdf")).write_text("earlier")
    export_lesson(app.window.controller, app.state.layout.lesson.lesson, out)
    app.qtbot.waitUntil(lambda: "step 2" in app.state.status.io_activity, timeout=60_000)
    app.click(app.window.status.cancel)
    assert out.read_text() == "earlier" and len(list(out.parent.iterdir())) == 3
    assert not app.state.status.io_activity and not app.state.status.error


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("$p_k$", r"$\frac{1}$", "frac"),
        ('"windy", "outlook"', '"windy", "humidity"', "none of the question's answers is right"),
        ('"weather_nominal"', '"gone.csv"', "gone.csv"),
    ],
)
def test_a_step_that_cannot_be_shown_is_named(qapp, lesson, capsys, old, new, cause):
    lesson.write_text(LESSON.replace(old, new), encoding="utf-8")
    out = lesson.with_suffix(".pdf")
    assert main(["export", str(lesson), "-o", str(out)]) == 1
    assert re.search(f"(?i)step 1.*{cause}", capsys.readouterr().err) and not out.exists()


def test_a_page_in_chinese_needs_a_font(qapp, lesson, has_font, capsys):
    command = ["export", str(lesson), "-o", str(out := lesson.with_suffix(".html")), "--language", "zh"]
    has_font(False)
    assert main(command) == 1
    assert "Noto Sans CJK" in capsys.readouterr().err and not out.exists()
    has_font(True)
    assert main(command) == 0
    assert (page := Page(out)).all("html") == [{"lang": "zh-CN"}] and "Next" not in page.text


def test_a_lesson_is_no_model(lesson, capsys):
    assert main(["export", str(lesson), "-o", str(lesson.with_suffix(".sql"))]) == 1
    assert ".html .pdf" in capsys.readouterr().err
