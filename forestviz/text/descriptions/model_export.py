"""What an exported model holds, and how it is used."""

from forestviz.analysis.explain.rules import Rules
from forestviz.analysis.fit.run import Run
from forestviz.text.descriptions.models import model_title
from forestviz.text.descriptions.rules import fidelity_text
from forestviz.text.language import tr


def format_names() -> dict[str, str]:
    return {".sql": tr("SQL"), ".py": tr("Python"), ".onnx": tr("ONNX")}


def what_it_holds(run: Run, rules: Rules | None) -> str:
    if rules is not None:
        return fidelity_text(rules, run.dataset)
    model, target = model_title(run), run.dataset.task.target
    if run.decision.thresholds:
        return tr(
            "{model}. It predicts “{target}”, with your decision threshold.", model=model, target=target
        )
    return tr("{model}. It predicts “{target}”.", model=model, target=target)


def size_text(n_bytes: int) -> str:
    if n_bytes < 1_000_000:
        return tr("The file has {size:,} kB.", size=-(-n_bytes // 1000))
    return tr("The file has {size:,.1f} MB.", size=n_bytes / 1e6)


def how_to_use(suffix: str) -> str:
    if suffix == ".sql":
        return tr(
            "Run this query on a table that has the same columns as yours. Write dates as 2024-03-25, "
            "and numbers without units or thousands marks."
        )
    if suffix == ".py":
        return tr("Import this module, and call predict with a dict for one row. It needs no other package.")
    return tr(
        "Load this file in ONNX Runtime, from any language. Each column is an input of shape (rows, 1). "
        "Text is given as strings, and numbers as 64-bit floats. A date is the seconds since 1970. "
        "A missing value is an empty string or NaN."
    )
