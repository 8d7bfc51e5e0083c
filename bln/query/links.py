"""A network's fragments as edges that a person can read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...knowledge import AT_LOCATION, HAS_PROPERTY, IS_A, Basis, Support, Thing, constant, entry_of
from ..model.facts import LIKELY, Attribute, is_own_place
from ..structure.situation import Situation
from .inquiry import basis_of
from .posterior import ordinary, posterior_of_each


class Link(NamedTuple):
    """An edge from one atom to another, each a (relation, concept)."""

    parent: tuple[str, str]
    child: tuple[str, str]
    strength: float
    basis: str
    support: Support

    def __str__(self) -> str:
        return " -> ".join(
            f"{r}(x,{constant(concept)})" for r, concept in (self.parent, self.child)
        )


def links_of(situation: Situation) -> list[Link]:
    structure, model = situation.setting.structure, situation.model
    links = [
        Link((IS_A, kind.name), (IS_A, parent.name), 1.0, str(Basis.STATED), Support())
        for kind, parents in structure.parents.items()
        for parent in parents
    ]
    likely = {kind: list(attributes) for kind, attributes in structure.likely.items()}
    for attribute, tallies in situation.experience.tallies.items():
        for seen in tallies:
            likely.setdefault(seen.thing, []).append(attribute)
    for kind, own in likely.items():
        attributes, (individual, [mixture]) = list(dict.fromkeys(own)), ordinary(model, [kind])
        carrier = max(mixture, key=lambda value: (value == kind, mixture[value]))
        strengths = strengths_of(situation, [kind], attributes)[0].tolist()
        for attribute, strength in zip(attributes, strengths, strict=True):
            if strength >= LIKELY:
                basis = str(basis_of(model, individual, carrier, attribute))
                support = support_of(situation, kind, attribute)
                links.append(Link((IS_A, kind.name), attribute, strength, basis, support))
    for place, holder, strength in structure.holders:
        edge = (AT_LOCATION, place), (AT_LOCATION, holder)
        links.append(Link(*edge, strength, str(Basis.INHERITED), Support()))
    return links


def strengths_of(
    situation: Situation, kinds: Sequence[Thing], attributes: Sequence[Attribute]
) -> np.ndarray:
    """The probability of each attribute [column] for an ordinary thing of each kind [row]."""
    individual, mixtures = ordinary(situation.model, kinds)
    targets = [individual.definitions.formula(attribute) for attribute in attributes]
    return posterior_of_each(situation.model, individual, mixtures, targets)[0]


def support_of(situation: Situation, kind: Thing, attribute: Attribute) -> Support:
    """The source facts and features behind one kind's attribute."""
    knowledge, (relation, concept) = situation.knowledge, attribute
    if is_own_place(concept) or knowledge.stored is not None:
        return Support()
    if relation != HAS_PROPERTY or not situation.model.is_measured(concept):
        return knowledge.support(kind, attribute)
    entry = entry_of(kind, knowledge.pack)
    source = "catalogue" if kind.is_catalogued else "estimated"
    if situation.model.is_material(concept):
        made_of = ", ".join(f"{name} {share:.2g}" for name, share in entry.materials.items())
        return Support((f"{source}: {kind.name} is made of: {made_of}",) if made_of else ())
    if entry.size_cm is None or entry.mass_g is None:
        return Support()
    meaning = knowledge.pack.catalogue.properties[concept].means
    measures = f"{source}: {kind.name} is about {entry.size_cm:.3g} cm and {entry.mass_g:,.0f} g"
    return Support((measures, f"catalogue: {concept} means {meaning}"))
