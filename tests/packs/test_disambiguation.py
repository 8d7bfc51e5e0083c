"""Disambiguation pages are left out of the index, however they are marked."""

import json

import pytest

from situated.knowledge.sources.reports import silently
from situated.knowledge.sources.wikipedia import open_articles
from situated.knowledge.sources.workers import Workers

MARKS = ["{{disambiguation}}", "{{Disambig|geo}}", "{{ dab }}", "{{hndis|Pan}}", "__DISAMBIG__"]
MARKS += ["{{Place name disambiguation}}", "{{disambiguation cleanup|date=May}}", "{{geodis}}"]
NOT_MARKS = ["{{disambiguation needed}}", "{{italic disambiguation}}", "<!-- {{disambig}} -->"]
NOT_MARKS += ["{{about|pots|other uses|Pan (disambiguation)}}", "<nowiki>{{dab}}</nowiki>"]


def tally_of(path):
    source = open_articles(path, Workers(), silently)
    list(source.batches)
    return source.report.tally


@pytest.mark.parametrize("mark", MARKS + NOT_MARKS)
def test_a_template_marks_a_page(samples, write, mark):
    pages = [samples.page("Pot", "A deep vessel."), samples.page("Pan", f"A flat vessel. {mark}")]
    tally = tally_of(write("wiki.xml", b"".join(samples.dump(pages))))
    assert (tally.kept, tally.skipped["disambiguation"]) == ((1, 1) if mark in MARKS else (2, 0))


def test_an_extract_is_known_by_its_opening_line(write):
    texts = ["Pan may refer to:\nA pot", "Pan can mean:", "A pan is a pot. It may mean: dinner."]
    lines = "\n".join(json.dumps({"title": "Pan", "text": text}) for text in texts)
    tally = tally_of(write("wiki.jsonl", lines))
    assert (tally.kept, tally.skipped["disambiguation"]) == (1, 2)
