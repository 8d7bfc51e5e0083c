"""Binding variables to the entities in play."""

import math
from collections.abc import Iterator
from itertools import product

from .checker import Domains, Template
from .declarations import Entities
from .formulas import Atom

Binding = dict[str, str]


def substitute(atom: Atom, binding: Binding) -> Atom:
    return Atom(atom.function, tuple([binding.get(name, name) for name in atom.arguments]))


class Universe:
    """The entities of one grounding, once all are known."""

    def __init__(self, entities: Entities) -> None:
        self._entities = entities
        self._members: dict[str, tuple[str, ...]] = {}

    def count(self, domains: Domains) -> int:
        """How many bindings the variables have, without making any."""
        return math.prod(map(len, self._ranges(domains)))

    def bindings(self, domains: Domains, outer: Binding) -> Iterator[Binding]:
        """`outer`, extended in every way to the variables of `domains`."""
        for names in product(*self._ranges(domains)):
            yield outer | dict(zip(domains, names, strict=True))

    def match(self, template: Template, atom: Atom) -> Binding | None:
        """The binding that turns the template's child into `atom`, whose constants it shares."""
        binding: Binding = {}
        for variable, name in zip(template.child.arguments, atom.arguments, strict=True):
            if variable in template.bound and binding.setdefault(variable, name) != name:
                return None
        # A parent can narrow a variable to a subtype of what the child takes.
        if self._entities.supertypes:
            for variable, domain in template.bound.items():
                if isinstance(domain, str) and not self._entities.has(domain, binding[variable]):
                    return None
        return binding

    def _ranges(self, domains: Domains) -> Iterator[tuple[str, ...]]:
        for domain in domains.values():
            if isinstance(domain, str) and domain not in self._members:
                self._members[domain] = self._entities.members(domain)
            yield self._members[domain] if isinstance(domain, str) else domain
