"""What an export would hold, without the dialogs and the files."""

import html
import re
from xml.etree import ElementTree

from forestviz.analysis.overview.findings import findings_of
from forestviz.gui.files.figure_size import FigureSize
from forestviz.gui.files.pane_figure import export_figure
from forestviz.storage.report_content import Contents, build_report
from forestviz.workers import Cancel

USUAL = FigureSize()


def exported(app, pane, render, size=USUAL):
    """What `render` makes of the pane's figure."""
    results = []
    export_figure(app.window.controller, pane, size, lambda made: results.append(render(made.figure)))
    app.settle()
    return results[0]


def exported_svg(app, pane, size=USUAL):
    return exported(app, pane, lambda figure: figure.encoded(".svg"), size)


def texts_in(svg):
    return [each.text or "" for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def lines_of(markup):
    return [html.unescape(line) for line in re.sub(r"<[^>]*>", "\n", markup).splitlines() if line]


def report_lines(state):
    """Its words, without the figures."""
    results = state.results
    findings = findings_of(results.full_run, state.view.score, None, results.pinned, Cancel())
    return lines_of(build_report(Contents(findings, past_runs=results.past_runs), Cancel()).body())
