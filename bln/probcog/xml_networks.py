"""Networks in XML: XMLBIF, and ProbCog's extension of PMML."""

from collections.abc import Mapping
from typing import NoReturn
from xml.etree.ElementTree import Element, SubElement, TreeBuilder, tostring
from xml.parsers import expat

import numpy as np

from ...common.errors import FileError
from ...common.files import PathLike, atomic_write
from ...common.limits import MAX_NESTING, check_limit
from ..template import ModelError, ParseError
from .variables import (
    Floats,
    Variable,
    child_fastest,
    located,
    observed_state,
    read_numbers,
    unknown_format,
)


class XmlNetwork:
    """A file's `variables`. It can be written again with other tables, and all else as it was."""

    def __init__(self, text: str, source: str) -> None:
        self.source = source
        self.variables: list[Variable] = []
        self._lines: dict[Element, int] = {}
        self._tables: list[Element] = []
        self._root = self._parse(text)
        # Version 0.2 has PROBABILITY for DEFINITION, and its files often state no version.
        version = self._root.get("VERSION", "0.2" if _within(self._root, "probability") else "0.3")
        self._child_slowest = _tag(self._root) != "pmml" and version.startswith(("0.1", "0.2"))
        if _tag(self._root) == "pmml":
            self._read_pmml()
        else:
            self._read_xmlbif()
        if not self.variables:
            raise unknown_format(source)

    def write(self, path: PathLike, tables: Mapping[int, Floats]) -> None:
        """`tables` replaces the numbers of some variables, by their place in `variables`."""
        for at, table in tables.items():
            ordered = np.moveaxis(table, -1, 0) if self._child_slowest else table
            self._tables[at].text = " ".join(map(repr, ordered.ravel().tolist()))
        with atomic_write(path) as stream:
            stream.write(tostring(self._root, "UTF-8", xml_declaration=True) + b"\n")

    def _parse(self, text: str) -> Element:
        """ElementTree's own parser would expand entities, and does not tell an element's line."""
        parser, tree = expat.ParserCreate(), TreeBuilder()
        open_tags: list[str] = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            open_tags.append(tag)
            check_limit(f"levels of nesting in {self.source}", len(open_tags), MAX_NESTING)
            self._lines[tree.start(tag, attributes)] = parser.CurrentLineNumber

        def refuse_entity(name: str, *_: object) -> NoReturn:
            raise FileError(
                f"{self.source}, line {parser.CurrentLineNumber}: XML entities are not expanded: "
                f"write out the text of '{name}'"
            )

        parser.buffer_text = True
        parser.StartElementHandler = start
        parser.EndElementHandler = lambda _: tree.end(open_tags.pop())
        parser.CharacterDataHandler = tree.data
        parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
        try:
            # JavaBayes begins XMLBIF 0.2 with a declaration in capitals, which is not valid XML.
            parser.Parse(text.replace("<?XML VERSION", "<?xml version", 1), True)
        except expat.ExpatError as error:
            line, column = error.lineno, error.offset + 1
            place = f"{self.source}, line {line}, column {column}"
            message = f"syntax error in {place}: {expat.ErrorString(error.code)}"
            raise ParseError(message, line, column) from None
        return tree.close()

    def _read_xmlbif(self) -> None:
        nodes = _within(self._root, "variable")
        places = self._places(nodes, [_text(_first(node, "name")) for node in nodes])
        definitions: dict[int, Element] = {}
        for definition in _within(self._root, "definition", "probability"):
            with located(self.source, self._lines[definition]):
                name = _text(_first(definition, "for"))
                if definitions.setdefault(_place(places, name), definition) is not definition:
                    raise ModelError(f"{name} has two definitions")
        for (name, at), node in zip(places.items(), nodes, strict=True):
            definition = definitions.get(at, Element("DEFINITION"))
            if at not in definitions:
                SubElement(definition, "FOR").text = name
                (_within(self._root, "network") or [self._root])[0].append(definition)
            states = tuple(map(_text, _within(node, "outcome", "value")))
            with located(self.source, self._lines.get(definition)):
                self._tables.append(_first(definition, "TABLE"))
                numbers = read_numbers(_text(self._tables[-1]))
                variable = Variable(
                    name,
                    states,
                    tuple(_place(places, _text(given)) for given in _within(definition, "given")),
                    child_fastest(numbers, len(states)) if self._child_slowest else numbers,
                    self._lines.get(definition, self._lines[node]),
                    node.get("TYPE", "").lower() == "decision",
                    observed_state(map(_text, _within(node, "property"))),
                )
            self.variables.append(variable)

    def _read_pmml(self) -> None:
        nodes = _within(self._root, "datafield")
        places = self._places(nodes, [node.get("id", "").strip() for node in nodes])
        for node in nodes:
            with located(self.source, self._lines[node]):
                definition = _first(_first(node, "Extension"), "X-Definition")
                self._tables.append(_first(definition, "X-Table"))
                variable = Variable(
                    node.get("name", "").strip(),
                    tuple(value.get("value", "") for value in _within(node, "value")),
                    tuple(_place(places, _text(given)) for given in _within(node, "x-given")),
                    read_numbers(_text(self._tables[-1])),
                    self._lines[node],
                    "decision" in map(_text, _within(node, "x-nodetype")),
                )
            self.variables.append(variable)

    def _places(self, nodes: list[Element], keys: list[str]) -> dict[str, int]:
        places: dict[str, int] = {}
        for at, key in enumerate(keys):
            if not key or places.setdefault(key, at) != at:
                raise ModelError(
                    f"{self.source}, line {self._lines[nodes[at]]}: each variable needs "
                    f"a name (in PMML, an id) of its own, and this one has '{key}'"
                )
        return places


def _place(places: Mapping[str, int], key: str) -> int:
    if key not in places:
        raise ModelError(f"the file has no variable '{key}'")
    return places[key]


def _tag(element: Element) -> str:
    return element.tag.rpartition(":")[2].lower()


def _within(element: Element, *tags: str) -> list[Element]:
    return [inner for inner in element.iter() if _tag(inner) in tags]


def _first(element: Element, tag: str) -> Element:
    """The first such element within. One that is missing is added, empty."""
    found = _within(element, tag.lower())
    return found[0] if found else SubElement(element, tag)


def _text(element: Element) -> str:
    return (element.text or "").strip()
