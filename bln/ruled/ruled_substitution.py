"""Holding substitutes to a network's rules, which are firmer than the signals that rank them."""

from collections.abc import Iterable

import numpy as np

from ...common.arguments import tuple_of
from ...knowledge import Basis, list_of_names
from ..asking.beliefs import given_each
from ..asking.naming import thing_named
from ..state.knowing import LIKELY
from ..state.situation import Situation
from ..state.tables import Attribute
from ..tasks import substitution
from ..tasks.locating import locate
from ..tasks.requirements import read_requirements
from ..tasks.substitution import Substitute
from .ruled_beliefs import rests_on_rules


def substitutes(
    situation: Situation,
    missing: str,
    purpose: str | None,
    among: Iterable[str] | None,
    require: str | Iterable[str],
    min_probability: float,
) -> list[Substitute]:
    """Nothing is offered for a use that rules forbid it. A named object has its own rules too."""
    among = None if among is None else list_of_names(among)
    require = (
        require if isinstance(require, str) else tuple_of(require, str, "requirements as text")
    )
    found = substitution.substitutes(situation, missing, purpose, among, require, min_probability)
    job, rules = substitution.job_of(situation, missing, purpose), situation.experience.rules
    if any(use in rule.attributes for rule in rules for use in job.uses):
        # A rule may speak for a thing that the signals do not.
        found = substitution.substitutes(situation, missing, purpose, among, require, 0)
    if not found:
        return []

    claims = read_requirements(situation, require)
    wanted = {c.subject: c.value for c in claims if isinstance(c.subject, Attribute)}
    attributes, uses = [*job.uses, *wanted], len(job.uses)
    things = [thing_named(situation, substitute.name) for substitute in found]
    unruled = given_each(situation.without_rules, things, job.uses).probabilities @ job.weights
    ruled = given_each(situation, things, attributes).probabilities
    ids = {key for rule in rules for key in rule.objects}
    kept = []
    for substitute, thing, before, own in zip(found, things, unruled, ruled, strict=True):
        if (name := substitute.name).casefold() in ids:
            own = given_each(situation, [thing], attributes, name=name).probabilities[0]
        substitute = _moved(substitute, before, own[:uses] @ job.weights)
        meets = (own[uses:] > LIKELY).tolist() == list(wanted.values())
        if meets and own[:uses].any() and substitute.probability >= min_probability:
            if name.casefold() in ids:
                places = locate(situation, thing, name=name)[:-1]
                substitute = substitute._replace(place=places[0].name if places else None)
            kept.append(substitute)
    return sorted(kept, key=lambda substitute: (-substitute.probability, substitute.name))


def _moved(substitute: Substitute, before: np.ndarray, after: np.ndarray) -> Substitute:
    """A fitness that rules have raised is a floor to its probability; one they lowered, a cap."""
    if not rests_on_rules(before, after):
        return substitute
    bound = max if after > before else min
    return substitute._replace(
        probability=bound(substitute.probability, float(after)),
        reasons=(f"fit for the use, by your rules: {after:.2f}", *substitute.reasons[1:]),
        basis=str(Basis.STATED),
    )
