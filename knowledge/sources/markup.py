"""Wikitext to the words that a reader of the article sees."""

import re
from operator import itemgetter

import mwparserfromhell

# Citations, templates, tables and pictures are half of a page and none of its prose. The parser
# would spend most of its time on them, and it keeps the text of citations and of picture options.
_NOTES = re.compile(
    r"<!--.*?(?:-->|\Z)|<(ref|math|gallery|timeline)(?:\s[^<>]*)?(?<!/)>.{0,20000}?</\1\s*>",
    re.DOTALL | re.IGNORECASE,
)
_INNERMOST_TEMPLATE = re.compile(r"\{\{[^{}]*\}\}")
_TABLE = re.compile(r"\n\{\|.{0,200000}?\n\|\}", re.DOTALL)
_PICTURE_OR_CATEGORY = re.compile(
    r"\[\[(?:file|image|category):[^\[\]]*(?:\[\[[^\[\]]*\]\][^\[\]]*)*\]\]", re.IGNORECASE
)
# The two commonest marks, for each of which the parser would build several objects.
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|{}<]*\|)?([^\[\]|{}<]*)\]\]")
_BULLET = re.compile(r"\n[*#:;]+")
_BARE_ADDRESS = re.compile(r"https?://\S+")
_TEMPLATE_DEPTH = 3
# Not {{disambiguation needed}} or {{italic disambiguation}}, which ordinary articles carry.
_DISAMBIGUATION_MARK = re.compile(
    r"__DISAMBIG__|\{\{\s*(?:template:)?(?!italic)"
    r"(?:(?:[\w -]{1,60}[ _])?disambig(?:uation)?(?:[ _-](?:cleanup|page))?"
    r"|disamb|dab|(?:hn|geo|number|math|road|school)d(?:is|ab))\s*[|}]",
    re.IGNORECASE,
)
_NOT_RENDERED = re.compile(r"<!--.*?(?:-->|\Z)|<nowiki>.*?(?:</nowiki>|\Z)", re.DOTALL)


def is_disambiguation(wikitext: str) -> bool:
    return bool(_DISAMBIGUATION_MARK.search(_NOT_RENDERED.sub(" ", wikitext)))


def prose_of(wikitext: str) -> str:
    text = _NOTES.sub(" ", wikitext)
    for _ in range(_TEMPLATE_DEPTH):
        text = _INNERMOST_TEMPLATE.sub(" ", text)
    text = _PICTURE_OR_CATEGORY.sub(" ", _TABLE.sub("\n", text))
    text = _PLAIN_LINK.sub(itemgetter(1), _BULLET.sub("\n", text))
    # Bold and italics are only apostrophes, which no word keeps, and are slow to pair up.
    text = mwparserfromhell.parse(text, skip_style_tags=True).strip_code()
    return _BARE_ADDRESS.sub(" ", text)
