"""What things are used for, and how their material and state bear on that."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ....knowledge import USED_FOR, Basis, listed
from ....knowledge.catalogue import Catalogue, Entry, Need
from ..facts import LIKELY
from .properties import allows_form, of_materials
from .rows import LEAST_LISTED, Rows

_FIRMLY_LISTED, _AS_ITS_HEAD = 0.74, 0.8
_IMPROVISED, _IMPROVISED_IF_GUESSED = 0.82, 0.6
_UNFIT_MATERIAL = 0.002
_MADE_FOR, _DOUBT_OF_MAKER = 0.93, 0.02
# The chance that a state spoils a job if it sends the thing to a bin, or spoils its own jobs.
_IF_THROWN_OUT, _IF_OWN_JOB_SPOILT = 0.85, 0.8


def listed_use(rows: Rows, use: str) -> np.ndarray:
    """The scorer is asked only of things with no row, and where a pack has users' own facts."""
    strengths = np.zeros(len(rows.kinds))
    asked = []
    for at, kind in enumerate(rows.kinds):
        head = rows.catalogue.things.get(kind.entry)
        # A modified supply does not inherit its head's uses: "pond water" is not water.
        if head is not None and (kind.is_catalogued or not is_used_up(head, rows.catalogue)):
            share = 1.0 if kind.is_catalogued else _AS_ITS_HEAD
            strengths[at] = share * _shares_listed(rows.catalogue, kind.entry).get(use, 0.0)
        if not kind.entry or not rows.knowledge.is_starter:
            asked.append(at)
    guesses, bases = rows.knowledge.score([rows.kinds[at] for at in asked], USED_FOR, [use])
    for at, guess, basis in zip(asked, guesses[:, 0], bases[:, 0], strict=True):
        if basis == Basis.STATED or not rows.kinds[at].entry:
            strengths[at] = guess
    strengths = strengths[rows.kind_of_row]
    return with_material(rows, use, strengths)


def with_material(rows: Rows, concept: str, strengths: np.ndarray) -> np.ndarray:
    """A use's strengths, times how well each material serves beside its kind's best."""
    catalogue, fitness = rows.catalogue, np.ones(len(rows.shares))
    if concept in catalogue.uses and catalogue.uses[concept].needs:
        fits = rows.by_material(_fitness(catalogue, concept, name) for name in rows.materials)
        best = np.maximum.reduceat(fits * ~rows.is_unlisted, rows.first_rows)
        fitness = np.minimum(fits / best[rows.kind_of_row], 1)
    for row in np.flatnonzero(rows.is_unlisted & (strengths > LEAST_LISTED)).tolist():
        entry = rows.entries[rows.kind_of_row[row]]
        material = rows.materials[rows.material_of_row[row]]
        fitness[row] = min(fitness[row], _fitness_in(catalogue, entry, concept, material))
    return strengths * fitness


def as_made(rows: Rows, concept: str, strengths: np.ndarray) -> np.ndarray:
    """The same, but a thing does what it is made for in any material that it is made in."""
    is_made_for = (strengths > _MADE_FOR) & ~rows.is_unlisted
    fitted = with_material(rows, concept, strengths)
    return np.where(is_made_for, strengths + _DOUBT_OF_MAKER * (fitted - strengths), fitted)


def impairs(rows: Rows, state: str, is_declared: bool) -> np.ndarray:
    """A use that the catalogue lacks is spoilt by what spoils the thing's own uses."""
    catalogue = rows.catalogue
    chances = np.full(len(rows.shares), catalogue.properties[state].impairs)
    if state in rows.moving_states:
        is_thrown_out = rows.by_kind(_is_thrown_out(e, state, catalogue) for e in rows.entries)
        chances = np.maximum(chances, _IF_THROWN_OUT * is_thrown_out)
    if not is_declared:
        is_spoilt = rows.by_kind(
            any(Need(state, True) in catalogue.uses[use].unless for use in entry.made_for)
            for entry in rows.entries
        )
        chances = np.maximum(chances, _IF_OWN_JOB_SPOILT * is_spoilt)
    return chances * ~rows.usually(state)


def improvises(rows: Rows) -> np.ndarray:
    """Food and living things are never taken as tools."""
    return rows.by_kind(
        0.0
        if any(entry.properties.get(name, 0) > LIKELY for name in ("edible", "alive"))
        else (_IMPROVISED if kind.is_catalogued else _IMPROVISED_IF_GUESSED)
        for kind, entry in zip(rows.kinds, rows.entries, strict=True)
    )


def is_used_up(entry: Entry, catalogue: Catalogue) -> bool:
    """A supply, or whatever is thrown out when it is empty and is no container."""
    roles = (catalogue.uses[use].role for use in entry.made_for)
    is_spent = "cavity" not in entry.properties and _is_thrown_out(entry, "empty", catalogue)
    return is_spent or next(roles, None) in ("supply", "ingredient")


@lru_cache(maxsize=20_000)
def uses_listed(catalogue: Catalogue, name: str) -> frozenset[str]:
    """The uses that a row firmly lists, and those above them."""
    entry = catalogue.things[name]
    listed = (
        use for use, share in {**entry.also, **entry.made_for}.items() if share > _FIRMLY_LISTED
    )
    return frozenset(above for use in listed for above in catalogue.uses_above(use))


@lru_cache(maxsize=20_000)
def _shares_listed(catalogue: Catalogue, name: str) -> Mapping[str, float]:
    return listed(catalogue.things[name], USED_FOR, catalogue)


def _is_thrown_out(entry: Entry, state: str, catalogue: Catalogue) -> bool:
    places = list(entry.places_if.get(state, ()))[:1]
    return any("bin" in catalogue.places_above(place) for place in places)


@lru_cache(maxsize=20_000)
def _fitness(catalogue: Catalogue, use: str, material: str) -> float:
    """The chance that a material meets those needs of a use that depend on nothing else."""
    fitness = 1.0
    for options in catalogue.uses[use].needs if material else ():
        chances = []
        for term, value in options:
            if isinstance(term, str) and term not in catalogue.properties:
                chances.append(float((term in catalogue.materials_above(material)) == value))
            elif isinstance(term, str) and catalogue.properties[term].sort == "physical":
                chance = of_materials(catalogue, term).get(material, 0.0)
                chances.append(chance if value else 1 - chance)
            else:
                chances.append(1.0)
        # A product is assumed to use a grade of its material that suits its job.
        fitness *= min(max(*chances, _UNFIT_MATERIAL) / LIKELY, 1)
    return fitness


def _fitness_in(catalogue: Catalogue, entry: Entry, concept: str, material: str) -> float:
    """In an unlisted material, a kind keeps a broad use if it can still do one of its cases."""
    own = [use for use in (*entry.made_for, *entry.also) if concept in catalogue.uses_above(use)]
    ratios = [
        _fitness(catalogue, use, material)
        / max((_fitness(catalogue, use, usual) for usual in entry.materials), default=1)
        for use in own or list(entry.made_for)[:1]
    ]
    forms = (
        allows_form(catalogue, material, name) for name, p in entry.properties.items() if p > LIKELY
    )
    return min(max(ratios, default=1.0), 1.0, *forms)
