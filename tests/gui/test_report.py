import re

import pytest

import forestviz as fv
from forestviz.gui.files import report_pdf
from forestviz.gui.files.headless import write_project_report
from forestviz.gui.look import theme
from forestviz.resources import DATA
from forestviz.storage.project import Project, save_project
from forestviz.storage.report import Report
from tests.gui.exported import lines_of, report_lines
from tests.tables import mixed_table, run_on

pytestmark = pytest.mark.usefixtures("few_trees")


def line_with(lines, start):
    return next(line for line in lines if line.startswith(start))


def test_it_opens_with_findings_and_has_the_decision_and_the_comparisons(open_window, tmp_path):
    app = open_window(DATA / "titanic.csv", "survived", page="evaluate")
    controller = app.window.controller
    controller.pinning.pin()
    app.set("max_depth", "4")
    controller.deciding.set_cost("survived", 3)
    app.improve("sweep")
    controller.view.sweep("max_features")
    app.settle().click(app.improve("search").start)
    app.choose(app.window.menus.export, "&Report")
    app.name_file(tmp_path / "report.html")

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.findall("<h2>(.*?)</h2>", page) == ["Findings", "Figures", "Comparisons", "Details"]
    assert page.index("Checks") < page.index("<img") and "<details" not in page
    lines = lines_of(page)
    assert f"Its cost per row is {app.window.score.error.text}," in line_with(lines, "On 329 test rows")
    assert "a false alarm costs 1" in line_with(lines, "A missed “survived” costs 3")
    size, _, lowest, highest = lines[lines.index("sex") + 1 :][:4]
    assert re.fullmatch(r"−[\d.]+ for “male”", lowest) and re.fullmatch(r"\+[\d.]+ for “female”", highest)
    assert size == app.turn_to("explain").drivers.lines.texts[0]
    assert "Maximum depth" in line_with(lines, "From the pinned model")
    assert {"Models that were trained", "The search for a better model"} <= set(lines)
    assert "by “Columns tried per split”" in page


def test_a_leak_is_flagged_beside_the_scores_and_numbers_are_grouped(open_window):
    table = mixed_table(0, False)
    table["y"] = 50_000 + 10_000 * table["y"]
    lines = report_lines(open_window(table.assign(later=table["y"] * 2), "y", page="data").state)
    assert "failed. Read “Checks”" in lines[lines.index("RMSE") - 1]
    assert lines[lines.index("Checks") + 1 :][:2] == [
        "!",
        line_with(lines, "“later” alone predicts the target"),
    ]
    assert re.search(r"its mean is \d+,\d{3},", line_with(lines, "The model predicts"))
    assert re.search(r"On 60 test rows, the ranges contained it [\d.]+%", line_with(lines, "Each prediction"))


def test_a_saved_project_gives_a_pdf_of_text_and_leaves_no_trace(qapp, tmp_path, state_folder):
    run = run_on(mixed_table(0, False, 80), fv.DecisionTreeRegressor(max_depth=2))
    save_project(project := tmp_path / "model.forestviz", Project(run.recipe, run))
    write_project_report(project, tmp_path / "report.pdf")
    pdf = (tmp_path / "report.pdf").read_bytes()
    assert pdf.count(b"/Type /Page\n") > 3 and b"/ToUnicode" in pdf
    assert pdf.count(b"/Subtype /Image") > 6
    assert not state_folder.exists()
    with pytest.raises(fv.DataError, match=r"must end in \.html or \.pdf"):
        write_project_report(project, tmp_path / "report.doc")
    with pytest.raises(fv.DataError, match="nowhere"):
        write_project_report(project, tmp_path / "nowhere" / "report.html")
    save_project(project, Project(run.recipe))
    with pytest.raises(fv.DataError, match="train"):
        write_project_report(project, tmp_path / "report.html")


def test_pages_lose_nothing_cut_no_line_and_end_in_no_heading(qapp):
    report = Report("Title")
    for number in range(25):
        report.heading(f"Heading {number}", 3)
        report.table(["Name", "Value"], [["word " * 40, "1"]] * (30 if number == 9 else number % 4 + 1))
    with theme.for_figure():
        document = report_pdf.document_of(report)
    pages = list(report_pdf.pages_of(document, 700))
    assert all(titles.height() + body.height() <= 700 for titles, body in pages)
    assert any(titles.height() for titles, _ in pages)
    assert sum(body.height() for _, body in pages) == pytest.approx(document.size().height())
    block = document.begin()
    while block.isValid():
        box = document.documentLayout().blockBoundingRect(block)
        if block.blockFormat().headingLevel():
            box.setHeight(box.height() + 40)
        if block.text():
            assert any(body.top() <= box.top() and box.bottom() <= body.bottom() for _, body in pages)
        block = block.next()
