"""The shipped translations."""

import re
from functools import cache

import polib
import pytest

from forestviz.text.catalogue import ENGLISH, LANGUAGES, catalogue_path
from forestviz.text.spacing import HAN
from tools.messages.checks import differences, gaps, translations
from tools.messages.extraction import ROOT, extract, modules, unseen_messages

TRANSLATED = sorted(LANGUAGES.keys() - {ENGLISH})


@cache
def catalogue(language):
    return polib.pofile(str(catalogue_path(language)), encoding="utf-8")


def chinese_texts():
    return [text for message in catalogue("zh") for text in translations(message)]


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_has_a_translation(language):
    """docs/languages.md says how to add those that are listed."""
    hidden = [f"Not a literal: {call}" for module in modules() for call in unseen_messages(module)]
    faults = [*hidden, *gaps(catalogue(language), extract())]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("language", TRANSLATED)
def test_translations_keep_their_places_and_forms(language):
    messages = catalogue(language).translated_entries()
    assert len(messages) > 2000
    assert [fault for message in messages for fault in differences(message)] == []
    n_forms = int(re.search(r"nplurals=(\d)", catalogue(language).metadata["Plural-Forms"])[1])
    assert {len(message.msgstr_plural) for message in messages if message.msgid_plural} == {n_forms}


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(rf"[{HAN}][,;:?!.]( |$|[{HAN}])", id="a narrow mark"),
        pytest.param(r"[，。；：？！、] | [。；：？！、]", id="a space beside a wide mark"),
        pytest.param(rf"[{HAN}][A-Za-z0-9]|[A-Za-z0-9][{HAN}]", id="no space beside a Latin word"),
        pytest.param(rf"[{HAN}] [{HAN}]", id="a space between words"),
    ],
)
def test_chinese_is_punctuated_as_chinese(fault):
    outside_formulas = (re.sub(r"\$[^$]+\$", "$", text) for text in chinese_texts())
    assert [text for text in outside_formulas if re.search(fault, text)] == []


def test_chinese_keeps_to_the_glossary():
    page = (ROOT / "docs/languages.md").read_text(encoding="utf-8")
    lines = re.findall(rf"^\| .+ \| ([{HAN}].*) \|(.*)\|$", page, re.MULTILINE)
    used, avoided = (re.findall(f"[{HAN}]+", " ".join(cells)) for cells in zip(*lines, strict=True))
    whole = "\n".join(chinese_texts())
    assert {"信息增益", "基尼指数", "袋外", "剪枝"} <= set(used)
    assert [term for term in used if term not in whole] == []
    assert [term for term in avoided if term in whole] == []
