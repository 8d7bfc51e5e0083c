"""States, and the properties that follow from a kind and its material."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ....knowledge import HAS_PROPERTY, logistic, logit
from ....knowledge.catalogue import Catalogue
from ....knowledge.catalogue.rows import Shares
from ..facts import LIKELY, Attribute
from .rows import FAINT_GUESS, LEAST_LISTED, Rows

# A state that a row does not list, and one that is not said of such things at all.
_RARE_STATE, _ODD_STATE = 0.004, 1e-4
_USUAL_CONDITION, _SURE = 0.95, 0.95
_NOT_OF_MATERIAL = 1e-5
# How far a material moves a property that a row lists, as a share of its own log odds.
_MATERIAL_TILT = 0.25


def property_of(rows: Rows, name: str) -> np.ndarray:
    """A property's CPF: from the thing's row, else from its material, else from the scorer."""
    attribute, declared = Attribute(HAS_PROPERTY, name), rows.catalogue.properties[name]
    if is_unheard_of(rows, name):
        return _where_unlisted(rows, name, np.zeros(len(rows.shares)))
    strengths = rows.strength(attribute)
    is_listed = rows.by_kind(name in entry.properties for entry in rows.entries) > 0
    if declared.sort in ("state", "condition"):
        strengths = np.where(is_listed, strengths, _where_unlisted(rows, name, strengths))
    elif declared.of:
        allows = rows.by_material(allows_form(rows.catalogue, m, name) for m in rows.materials)
        strengths = strengths * np.where(rows.is_unlisted, allows, 1)
    if not (given := of_materials(rows.catalogue, name)):
        return strengths
    of_material = rows.by_material(given.get(material, 0.0) for material in rows.materials)
    if is_listed.any():
        strengths = np.where(is_listed, _tilted(rows, strengths, of_material), strengths)
    if declared.sort != "physical":
        return np.where(is_listed, strengths, np.maximum(strengths, of_material))
    # Shift each material's log odds by the gap between the kind's score and its materials' mean.
    scored = rows.scored(attribute)[0][rows.kind_of_row]
    shifted = logistic(logit(of_material) + logit(scored) - logit(rows.usual_mean(of_material)))
    follows_material = rows.is_unlisted | (~is_listed & (scored < LEAST_LISTED))
    of_kind = np.where(is_listed, strengths, shifted)
    return np.where(follows_material, np.maximum(of_material, _NOT_OF_MATERIAL), of_kind)


def is_unheard_of(rows: Rows, name: str) -> bool:
    """A state that none of the rows lists. Most are, and they need no scoring."""
    properties = rows.catalogue.properties
    if name in rows.properties_listed or name not in properties:
        return False
    return properties[name].sort == "state" and rows.knowledge.is_starter and not rows.uncatalogued


@lru_cache(maxsize=1024)
def of_materials(catalogue: Catalogue, name: str) -> dict[str, float]:
    """The materials that say something of a property, and what they say."""
    materials = catalogue.materials.values()
    return {row.name: row.properties[name] for row in materials if name in row.properties}


def allows_form(catalogue: Catalogue, material: str, name: str) -> float:
    """How likely a thing is to keep a form or a hazard in a material: rubber takes no edge."""
    declared = catalogue.properties[name]
    if not declared.of or declared.sort not in ("form", "hazard"):
        return 1.0
    chance = max(of_materials(catalogue, needed).get(material, 0.0) for needed in declared.of)
    return min(max(chance, LEAST_LISTED) / LIKELY, 1) ** 2


def _tilted(rows: Rows, listed: np.ndarray, of_material: np.ndarray) -> np.ndarray:
    """A listed probability, adjusted by material unless the row is sure and lists that material."""
    lead = logit(of_material) - rows.usual_mean(logit(of_material))
    is_sure = (np.maximum(listed, 1 - listed) >= _SURE) & ~rows.is_unlisted
    weight = np.where(rows.is_unlisted, 1, _MATERIAL_TILT)
    return np.where(is_sure, listed, logistic(logit(listed) + weight * lead))


def _where_unlisted(rows: Rows, name: str, guesses: np.ndarray) -> np.ndarray:
    """Defaults: a state is rare. A condition such as fresh is usual, as is cooked unless raw."""
    declared = rows.catalogue.properties[name]
    if declared.sort == "condition" and declared.of:
        guesses = np.maximum(guesses, _USUAL_CONDITION)
    elif declared.sort == "state":
        guesses = np.where(guesses > FAINT_GUESS, guesses, _RARE_STATE)
        for opposite in (cause.properties[0] for cause in declared.unless):
            if opposite in rows.properties_listed and declared.of:
                guesses = np.where(rows.usually(opposite), _USUAL_CONDITION, guesses)
    return np.where(_has_any(rows, declared.of), guesses, _ODD_STATE) if declared.of else guesses


def _has_any(rows: Rows, names: Sequence[str]) -> np.ndarray | bool:
    """Whether each row's kind or material may well have one of some properties."""
    if rows.properties_listed.isdisjoint(names):
        return False

    def has(properties: Shares) -> bool:
        return any(properties.get(name, 0) > FAINT_GUESS for name in names)

    materials = rows.catalogue.materials
    of_material = rows.by_material(bool(m) and has(materials[m].properties) for m in rows.materials)
    return of_material + rows.by_kind(has(entry.properties) for entry in rows.entries) > 0
