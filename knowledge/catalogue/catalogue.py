"""The catalogue's tables, and how their rows are read."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

from .cells import ADDS, NONE, NOT, TermReader, bound_of, number_of, shares_of, terms_of
from .rows import Cause, Entry, Exposure, HarmRule, Material, Need, PlaceRow, Property, Shares, Use
from .table import IN_CONTEXT, Line, Table, key_of

SHIPPED = Path(__file__).parent / "tables"

ABOVE = "^"
ROLES = ("tool", "supply", "appliance", "ingredient", "broad")
PLACE_SORTS = ("environment", "room", "furniture", "container")

# The probability of an item that gives none.
_STATED, _MADE_FOR, _ALSO, _KEPT, _LEFT = 0.99, 0.99, 0.85, 0.92, 0.6

_STANDS_IN, _AS_ITS_KIND_DOES, _LIKE_IN_SIZE = 0.85, 0.85, 2.2

# Plastic and metal keep water out, but a device that is made of them does not.
_OF_DEVICES = {"waterproof": 0.05}
_NO_ENTRY = Entry("", (), (), None, False, {}, None, None, {}, {}, {}, {}, {}, {}, {}, {}, {}, ())


class Catalogue:
    """The tables in some folders. A later folder's rows add to an earlier one's, or replace them.

    Rows never change and are parsed on first use, so threads can share a catalogue.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self.kinds_above = _closure(lambda name: self.things[name].kinds)
        self.uses_above = _closure(lambda name: self.uses[name].broader)
        self.materials_above = _closure(lambda name: self.materials[name].kinds)
        self.places_above = _closure(lambda name: self.places[name].kinds)
        self.exposures_implied = _closure(lambda name: self.exposures[name].implies)

    @staticmethod
    @cache
    def shipped() -> "Catalogue":
        return Catalogue([SHIPPED])

    @cached_property
    def things(self) -> Table[Entry]:
        return Table("thing", self._files("things/*.txt"), self._entry)

    @cached_property
    def uses(self) -> Table[Use]:
        return Table("use", self._files("uses/*.txt"), self._use)

    @cached_property
    def stand_ins(self) -> Table[Shares]:
        return Table("use", self._files("stand_ins/*.txt"), self._stand_ins)

    @cached_property
    def materials(self) -> Table[Material]:
        return Table("material", self._files("materials.txt"), self._material)

    @cached_property
    def places(self) -> Table[PlaceRow]:
        return Table("place", self._files("places.txt"), self._place)

    @cached_property
    def properties(self) -> Table[Property]:
        return Table("property", self._files("properties.txt"), self._property)

    @cached_property
    def exposures(self) -> Table[Exposure]:
        return Table("exposure", self._files("exposures.txt"), self._exposure)

    @cached_property
    def harms(self) -> Table[HarmRule]:
        return Table("harm", self._files("harms.txt"), self._harm)

    def property_named(self, spelling: str) -> tuple[str, bool] | None:
        """The property that a word names, and False if it names its opposite, as "dry" does."""
        return self._property_of.get(key_of(spelling))

    def kinds_below(self, name: str) -> list[str]:
        """A thing or a category, and then every kind of it."""
        found = {name: None}
        waiting = [name]
        while waiting:
            new = [kind for kind in self._subkinds.get(waiting.pop(), ()) if kind not in found]
            found.update(dict.fromkeys(new))
            waiting += new
        return list(found)

    def sense_of(self, name: str) -> tuple[str | None, bool]:
        """A thing's `sense` and `has_own_sense`, mostly without parsing its row."""
        if cell := self.things.lines[name].cell("sense"):
            return cell.removeprefix(ABOVE), not cell.startswith(ABOVE)
        return self.things[name].sense, False

    @cached_property
    def thing_with_sense(self) -> dict[str, str]:
        """By WordNet sense, the thing whose own sense it is."""
        cells = ((line.cell("sense"), name) for name, line in self.things.lines.items())
        return {cell: name for cell, name in cells if cell and not cell.startswith(ABOVE)}

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word in a name of a thing, a material or a property."""
        lines = [*self.things.lines.values(), *self.materials.lines.values()]
        names = [line.text.partition("|")[0] for line in lines]
        names += [name for row in self.properties.values() for name in (*row.names, *row.opposites)]
        return frozenset(re.findall(r"[\w']+", " ".join(names)))

    def _files(self, pattern: str) -> list[Path]:
        return [path for folder in self._folders for path in sorted(folder.glob(pattern))]

    @cached_property
    def _property_of(self) -> dict[str, tuple[str, bool]]:
        return {
            key_of(spelling): (row.name, value)
            for row in self.properties.values()
            for spellings, value in ((row.names, True), (row.opposites, False))
            for spelling in spellings
        }

    @cached_property
    def _subkinds(self) -> dict[str, list[str]]:
        """Read from the second cell alone, since parsing every row would slow a cold start."""
        by_cell: dict[str, list[str]] = {}
        for name, line in self.things.lines.items():
            by_cell.setdefault(line.text.split("|", 2)[1], []).append(name)
        subkinds: dict[str, list[str]] = {}
        for cell, names in by_cell.items():
            for kind in terms_of(cell.strip()):
                subkinds.setdefault(self.things.find(kind) or kind, []).extend(names)
        return subkinds

    def _entry(self, line: Line) -> Entry:
        cells = _Cells(line.cells())
        kinds = _declared(self.things, cells["kind"])
        parent = self.things[kinds[0]] if kinds else _NO_ENTRY
        uses, places = _reader(self.uses), _reader(self.places)
        qualities = cells["properties"]
        if parent.is_category and qualities and not qualities.startswith((ADDS, NONE)):
            qualities = ADDS + qualities  # A category's properties are always inherited.
        own = shares_of(qualities, self._declared_property, _STATED, parent.qualities)
        hazards = shares_of(cells["hazards"], self._declared_property, _STATED, parent.hazards)
        size_cm = number_of(cells["cm"], parent.size_cm)
        also = shares_of(cells["also"], uses, _ALSO, parent.own_also)
        stands_in = _passed_down(parent, size_cm, hazards) | self._stands_in(line.names[0])
        is_device = own.get("electrical", 0) > 0.5
        return Entry(
            name=line.names[0],
            names=tuple(name for name in line.names if not name.startswith(IN_CONTEXT)),
            kinds=kinds,
            sense=cells["sense"].removeprefix(ABOVE) or parent.sense,
            has_own_sense=bool(cells["sense"]) and not cells["sense"].startswith(ABOVE),
            materials=shares_of(cells["materials"], _reader(self.materials), 1, parent.materials),
            size_cm=size_cm,
            mass_g=number_of(cells["g"], parent.mass_g),
            qualities=own,
            hazards=hazards,
            properties={**(_OF_DEVICES if is_device else {}), **own, **hazards},
            made_for=shares_of(cells["made for"], uses, _MADE_FOR, parent.made_for),
            also={**also, **{use: p for use, p in stands_in.items() if use not in also}},
            kept=shares_of(cells["kept"], places, _KEPT, parent.kept),
            left=shares_of(cells["left"], places, _LEFT, parent.left),
            places_if={} if cells["if"] == NONE else {**parent.places_if, **self._if(cells["if"])},
            exposes=shares_of(cells["exposes"], _reader(self.exposures), 1, parent.exposes),
            like=_declared(self.things, cells["like"]),
            own_also=also,
        )

    def _stands_in(self, name: str) -> dict[str, float]:
        uses = self._named_as_stand_in.get(name, ())
        return {self.uses.declared(use): self.stand_ins[use][name] for use in uses}

    @cached_property
    def _named_as_stand_in(self) -> dict[str, list[str]]:
        """Read without parsing, as for `_subkinds`. The table has things by their first names."""
        found: dict[str, list[str]] = {}
        for use, line in self.stand_ins.lines.items():
            for item in line.text.partition("|")[2].split(","):
                found.setdefault(item.partition(" .")[0].strip(), []).append(use)
        return found

    def _stand_ins(self, line: Line) -> Shares:
        use = self.uses[self.uses.declared(line.names[0])]
        if any("critical" in self.exposures_implied(name) for name in use.involves):
            raise ValueError("nothing may stand in for a critical use")
        cell = line.cells()["things"]
        shares = shares_of(cell, _reader(self.things), _STANDS_IN)
        if strays := {item.partition(" .")[0] for item in terms_of(cell)} - shares.keys():
            raise ValueError(f"give '{min(strays)}' by the first name of its row")
        return shares

    def _if(self, cell: str) -> dict[str, Shares]:
        by_state = {}
        for part in filter(str.strip, cell.removeprefix(ADDS).split(";")):
            spelling, _, places = part.partition(":")
            state, value = self._declared_property(spelling.strip())
            if not value or self.properties[state].sort != "state":
                raise ValueError(f"'{spelling.strip()}' is not a state")
            by_state[state] = shares_of(places.strip(), _reader(self.places), _KEPT)
        return by_state

    def _use(self, line: Line) -> Use:
        cells = _Cells(line.cells())
        if cells["role"] not in ROLES:
            raise ValueError(f"the role must be one of {', '.join(ROLES)}, not '{cells['role']}'")
        return Use(
            name=line.names[0],
            names=tuple(line.names),
            broader=_declared(self.uses, cells["broader"]),
            role=cells["role"],
            needs=tuple(
                tuple(self._need(option.strip()) for option in need.split("/"))
                for need in terms_of(cells["needs"])
            ),
            involves=_declared(self.exposures, cells["involves"]),
            unless=tuple(map(self._need, terms_of(cells["unless"]))),
        )

    def _need(self, item: str) -> Need:
        if (bound := bound_of(item)) is not None:
            return bound
        spelling, is_wanted = item.removeprefix(NOT), not item.startswith(NOT)
        if self.property_named(spelling) is None and (material := self.materials.find(spelling)):
            return Need(material, is_wanted)
        term, value = self._declared_property(spelling)
        return Need(term, value == is_wanted)

    def _material(self, line: Line) -> Material:
        cells = _Cells(line.cells())
        kinds = _declared(self.materials, cells["kind"])
        parent = self.materials[kinds[0]] if kinds else Material("", (), (), 1.0, {})
        return Material(
            name=line.names[0],
            names=tuple(line.names),
            kinds=kinds,
            density=number_of(cells["density"]) or parent.density,
            properties=shares_of(
                cells["properties"], self._declared_property, _STATED, parent.properties
            ),
        )

    def _place(self, line: Line) -> PlaceRow:
        cells = _Cells(line.cells())
        if cells["sort"] not in PLACE_SORTS:
            raise ValueError(f"the sort must be one of {', '.join(PLACE_SORTS)}")
        return PlaceRow(
            name=line.names[0],
            names=tuple(line.names),
            sort=cells["sort"],
            kinds=_declared(self.places, cells["kind"]),
            within=shares_of(cells["within"], _reader(self.places), 1),
            inner_cm=number_of(cells["cm"]),
        )

    def _property(self, line: Line) -> Property:
        cells = _Cells(line.cells())
        return Property(
            name=line.names[0],
            names=tuple(line.names),
            sort=cells["sort"],
            opposites=tuple(terms_of(cells["opposite"])),
            whenever=self._causes(cells["whenever"]),
            unless=self._causes(cells["unless"]),
            means=bound_of(cells["means"]),
            of=_declared(self.properties, cells["of"]),
            impairs=min(number_of(cells["impairs"]) or 0, 1),
        )

    def _causes(self, cell: str) -> tuple[Cause, ...]:
        return tuple(
            Cause(_declared(self.properties, term.replace("&", ",")), chance)
            for term, chance in shares_of(cell, lambda spelling: (spelling, True), 1).items()
        )

    def _exposure(self, line: Line) -> Exposure:
        cells = _Cells(line.cells())
        implies = _declared(self.exposures, cells["implies"])
        return Exposure(line.names[0], tuple(terms_of(cells["words"])), implies, cells["means"])

    def _harm(self, line: Line) -> HarmRule:
        cells = _Cells(line.cells())
        exposures = tuple(
            _declared(self.exposures, one.replace("/", ",")) for one in terms_of(cells["exposures"])
        )
        chance, reason = min(number_of(cells["chance"]) or 1, 1), cells["reason"]
        return HarmRule(
            line.names[0], exposures, cells["formula"], chance, cells["confirm"], reason
        )

    def _declared_property(self, spelling: str) -> tuple[str, bool]:
        if (found := self.property_named(spelling)) is None:
            raise ValueError(f"'{spelling}' is not a declared property")
        return found


class _Cells(dict[str, str]):
    """A column that a table lacks is empty."""

    def __missing__(self, column: str) -> str:
        return ""


def _passed_down(parent: Entry, size_cm: float | None, hazards: Shares) -> dict[str, float]:
    """The stand-in uses that a row inherits: none if it differs in size or adds a hazard."""
    if not size_cm or not parent.size_cm or not hazards.keys() <= parent.hazards.keys():
        return {}
    if max(size_cm / parent.size_cm, parent.size_cm / size_cm) > _LIKE_IN_SIZE:
        return {}
    return {
        use: _AS_ITS_KIND_DOES * p for use, p in parent.also.items() if use not in parent.own_also
    }


def _reader(table: Table) -> TermReader:
    return lambda spelling: (table.declared(spelling), True)


def _declared(table: Table, cell: str) -> tuple[str, ...]:
    return tuple(map(table.declared, terms_of(cell)))


def _closure(parents_of: Callable[[str], Iterable[str]]) -> Callable[[str], tuple[str, ...]]:
    """A function from a row to itself and every row above it, the nearest first."""

    @cache
    def above(name: str) -> tuple[str, ...]:
        found = [name]
        for row in found:
            found += [parent for parent in parents_of(row) if parent not in found]
        return tuple(found)

    return above
