"""Finding faulty rows: undeclared terms, names given twice, and contradictions."""

from collections.abc import Callable, Iterator
from typing import Any

from .catalogue import Catalogue
from .rows import Entry, Use
from .table import IN_CONTEXT, CatalogueError, Line, Table, key_of

_LIKELY = 0.5
# Mass over the cube of the longest side, in g/cm³: from a length of thread to a cube of lead.
_LEAST_FILL, _MOST_FILL = 1e-9, 12.0
_EXCLUSIVE = [
    ("edible", "toxic"),
    ("drinkable", "toxic"),
    ("food safe", "toxic"),
    ("food safe", "unhygienic"),
    ("rigid", "flexible"),
    ("hard", "soft"),
    ("hot", "frozen"),
    ("bears person", "unstable"),
]


def faults_of(catalogue: Catalogue) -> list[str]:
    """A message for each fault, which begins with its file and line."""
    return row_faults(catalogue) or list(_unused(catalogue))


def row_faults(catalogue: Catalogue) -> list[str]:
    """As `faults_of`, but a use that no thing lists is allowed."""
    tables: list[tuple[Table, Callable[[Catalogue, Any], Iterator[str]] | None]] = [
        (catalogue.properties, None),
        (catalogue.exposures, None),
        (catalogue.materials, None),
        (catalogue.places, None),
        (catalogue.harms, None),
        (catalogue.uses, _use_faults),
        (catalogue.stand_ins, None),
        (catalogue.things, _thing_faults),
    ]
    faults: list[str] = []
    for table, contradictions in tables:
        faults += _repeated_names(table)
        for name, line in table.lines.items():
            try:
                row = table[name]
                if contradictions is not None:
                    faults += [f"{line.where}: {fault}" for fault in contradictions(catalogue, row)]
            except CatalogueError as error:
                faults.append(str(error))
    return list(dict.fromkeys(faults))


def _repeated_names(table: Table) -> Iterator[str]:
    """Only a row in another folder may repeat a name: that is how users replace one of ours."""
    first: dict[tuple[str, object], Line] = {}
    for line in table.all_lines:
        for name in line.names:
            earlier = first.setdefault((key_of(name), line.path.parent), line)
            if earlier is not line and not name.startswith(IN_CONTEXT):
                yield f"{line.where}: '{name}' also names the {table.noun} at {earlier.where}"
                yield f"{earlier.where}: '{name}' also names the {table.noun} at {line.where}"


def _use_faults(catalogue: Catalogue, use: Use) -> Iterator[str]:
    if any(use.name in catalogue.uses_above(broader) for broader in use.broader):
        yield f"'{use.name}' is a case of itself"
    exposures = {e for involved in use.involves for e in catalogue.exposures_implied(involved)}
    if use.needs and "critical" in exposures:
        yield "a critical use cannot be improvised, so it must have no needs"


def _thing_faults(catalogue: Catalogue, thing: Entry) -> Iterator[str]:
    stated = {name for name, share in thing.properties.items() if share > _LIKELY}
    for first, second in _EXCLUSIVE:
        if first in stated and second in stated:
            yield f"{thing.name} is both {first} and {second}"
    if any(thing.name in catalogue.kinds_above(kind) for kind in thing.kinds):
        yield f"'{thing.name}' is a kind of itself"
    if thing.size_cm is None:
        return
    if not thing.kinds:
        yield f"{thing.name} needs a kind"
    if abs(sum(thing.materials.values()) - 1) > 0.06:
        yield f"the shares of the materials of {thing.name} must sum to 1"
    is_metal = any("metal" in catalogue.materials_above(name) for name in thing.materials)
    if is_metal and "microwave safe" in stated:
        yield f"{thing.name} may be metal, and is said to be microwave safe"
    if thing.mass_g is None:
        yield f"{thing.name} needs a mass"
    elif not _LEAST_FILL <= thing.mass_g / thing.size_cm**3 <= _MOST_FILL:
        yield f"{thing.mass_g:g} g is absurd for {thing.name}, at {thing.size_cm:g} cm"


def _unused(catalogue: Catalogue) -> Iterator[str]:
    listed = {use for thing in catalogue.things.values() for use in (*thing.made_for, *thing.also)}
    had = {above for use in listed for above in catalogue.uses_above(use)}
    for name, line in catalogue.uses.lines.items():
        if name not in had:
            yield f"{line.where}: nothing has the use '{name}'"
